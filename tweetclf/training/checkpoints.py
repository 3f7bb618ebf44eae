"""Keeping the best weights, and enough state to resume to the very same result."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import Checkpoint
from pytorch_lightning.plugins.io import TorchCheckpointIO

from tweetclf.atomic import staged
from tweetclf.errors import loading
from tweetclf.runs.folder import Checkpoints
from tweetclf.training.scoring import Scorer

SECONDS_BETWEEN_SAVES = 120


class Keeper(Checkpoint):
    """Lightning's ModelCheckpoint would forget the best score if the folder moved."""

    def __init__(self, files: Checkpoints, scorer: Scorer, keep_last: bool) -> None:
        self.files, self.scorer, self.keep_last = files, scorer, keep_last

    def on_train_start(self, *_: Any) -> None:
        self._saved = time.monotonic()

    def on_validation_end(self, trainer: pl.Trainer, _model: Any) -> None:
        if not trainer.sanity_checking and self.scorer.best() is self.scorer.history[-1]:
            trainer.save_checkpoint(self.files.best, weights_only=True)

    def on_train_batch_end(self, trainer: pl.Trainer, *arguments: Any) -> None:
        done, every = arguments[-1] + 1, trainer.val_check_batch or 1
        # Only where no gradient is half summed and no validation is due.
        if (
            done % trainer.accumulate_grad_batches == 0
            and done % every
            and not trainer.is_last_batch
        ):
            due = time.monotonic() - self._saved > SECONDS_BETWEEN_SAVES
            # Processes must agree, and asking them costs a wait, so they are asked now and then.
            if trainer.world_size > 1:
                due = trainer.global_step % 20 == 0 and trainer.strategy.broadcast(due)
            if due:
                self._save_last(trainer)

    def on_train_epoch_end(self, trainer: pl.Trainer, _model: Any) -> None:
        if self.keep_last or not self.scorer.is_validated():
            trainer.save_checkpoint(self.files.best, weights_only=True)
        # A checkpoint does not hold the decision to stop, so a resumed run must reach it again.
        if not trainer.should_stop:
            self._save_last(trainer)

    def _save_last(self, trainer: pl.Trainer) -> None:
        trainer.save_checkpoint(self.files.last, weights_only=False)
        self._saved = time.monotonic()


class StepSeeds(pl.Callback):
    """Seeds each step's dropout anew, so that resuming needs no random state."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def on_train_batch_start(
        self, trainer: pl.Trainer, model: pl.LightningModule, _batch: Any, index: int
    ) -> None:
        place = [self.seed, trainer.global_rank, trainer.current_epoch, index]
        seed = int(np.random.SeedSequence(place).generate_state(1)[0])
        if model.device.type == "cpu":
            torch.default_generator.manual_seed(seed)
        else:
            torch.get_device_module(model.device).manual_seed(seed)


class AtomicCheckpointIO(TorchCheckpointIO):
    """Lightning drafts in the system's temporary folder, from where a move may not be atomic."""

    def save_checkpoint(self, checkpoint: Any, path: Any, storage_options: Any = None) -> None:
        with staged(Path(path)) as draft, draft.open("wb") as file:
            torch.save(checkpoint, file)

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        return read_checkpoint(Path(path))


def read_checkpoint(path: Path) -> dict[str, Any]:
    """Tensors and plain values alone: nothing in the file is run."""
    with loading(path, f"Copy it again, or delete {path.parent} and train anew."):
        return dict(torch.load(path, map_location="cpu", weights_only=True))
