"""The one DataModule that feeds every neural model."""

import hashlib
import logging
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch.utils.data import DataLoader, Dataset

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.errors import UserError
from tweetclf.models.base import Batch
from tweetclf.ranges import Count
from tweetclf.tasks.base import Task
from tweetclf.tasks.lesson import Lesson
from tweetclf.text.tokens import Tokens
from tweetclf.text.words import encoder
from tweetclf.training.batches import SimilarLengths
from tweetclf.vectors.vocabulary import LEAST_COUNT, VocabularySource

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examples(Dataset[Batch]):
    tokens: Tokens
    aims: Array
    weights: Floats

    def __getitem__(self, rows: Ints) -> Batch:
        arrays = *self.tokens.pad(rows), self.aims[rows], self.weights[rows], rows
        return Batch(*map(torch.from_numpy, arrays))


class TweetDataModule(pl.LightningDataModule):
    """Tokenises one fold's cleaned texts once, and pads each batch as it is drawn."""

    def __init__(
        self,
        task: Task,
        train: Lesson,
        val: Lesson,
        vocabulary: VocabularySource,
        batch_size: Count,
        max_length: Count,
        seed: int,
    ) -> None:
        super().__init__()
        self.task, self.batch_size, self.seed = task, batch_size, seed
        self.vocabulary = vocabulary(train.texts)
        lessons = train, val
        tokens = self._tokenize([each.texts for each in lessons], max_length)
        self.train, self.val = (
            Examples(own, *lesson.aims(task, own))
            for lesson, own in zip(lessons, tokens, strict=True)
        )

    def _tokenize(self, texts: list[list[str]], max_length: int) -> list[Tokens]:
        tokenizer, limit = self.vocabulary.tokenizer, self.vocabulary.token_limit or max_length
        if max_length > limit:
            log.info(f"data.max_length={max_length} is lowered to the encoder's limit of {limit}")
        # A limit that the start and end marks fill would leave no room for the text.
        max_length = max(min(max_length, limit), tokenizer.num_special_tokens_to_add(False) + 1)
        tokenizer.enable_truncation(max_length)
        tokens = list(map(encoder(tokenizer, self.task.per_token), texts))
        if cut := sum(each.cut for each in tokens):
            log.info(f"Cut {cut:,} text(s) to {max_length} tokens (data.max_length)")
        return tokens

    def model_arguments(self) -> dict[str, torch.Tensor]:
        """A word model's vectors, and the rows of them that training may change."""
        if self.vocabulary.table is None:
            return {}
        counts = np.bincount(self.train.tokens.ids)
        counts[0] = 0  # Unknown words stay zeros.
        tuned = np.flatnonzero((counts >= LEAST_COUNT) & (not self.vocabulary.frozen))
        return {"table": torch.from_numpy(self.vocabulary.table), "tuned": torch.from_numpy(tuned)}

    def state_dict(self) -> dict[str, Any]:
        return {"digest": self._digest}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        if state["digest"] != self._digest:
            raise UserError("The vectors have changed since this run began. Give another out=.")

    @cached_property
    def _digest(self) -> str:
        tokens = self.train.tokens
        digest = hashlib.sha256(tokens.take(np.arange(len(tokens))).ids.data)
        if self.vocabulary.table is not None:
            digest.update(self.vocabulary.table.tobytes())
        return digest.hexdigest()

    def train_dataloader(self) -> DataLoader[Batch]:
        return self._loader(self.train, self.seed)

    def val_dataloader(self) -> Any:
        return self._loader(self.val, seed=None) if len(self.val.tokens) else []

    def _loader(self, examples: Examples, seed: int | None) -> DataLoader[Batch]:
        share = (self.trainer.global_rank, self.trainer.world_size) if self.trainer else (0, 1)
        sampler = SimilarLengths(examples.tokens.lengths, self.batch_size, seed, *share)
        if self.trainer and examples is self.train:
            progress = self.trainer.fit_loop.epoch_loop.batch_progress
            sampler.already_done = lambda: progress.current.ready
        return DataLoader(examples, sampler=sampler, batch_size=None, collate_fn=_as_is)

    def transfer_batch_to_device(self, batch: Batch, device: torch.device, _index: int) -> Batch:
        return batch if device.type == "cpu" else Batch(*(part.to(device) for part in batch))


def _as_is(batch: Any) -> Any:
    return batch
