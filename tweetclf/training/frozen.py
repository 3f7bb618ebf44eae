"""Computing what a model's frozen layers give once, for all epochs, folds and seeds."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor, nn

from tweetclf.models.base import Batch, Classifier
from tweetclf.text.tokens import Tokens

log = logging.getLogger(__name__)

_MOST_BYTES = 2_000_000_000
_BATCH_TOKENS = 1024

States = dict[bytes, Tensor]  # By a text's ids.
_latest: dict[str, States] = {}  # For the next fold or job of this process.


class _Reached(Exception):
    """The last frozen layer has run, and the rest of the model need not."""


class ReuseFrozen(pl.Callback):
    """While the model is fitted, its frozen layers hand on stored outputs.

    All texts are computed beforehand and in a fixed order, so a resumed run gets the same numbers.
    """

    def on_fit_start(self, trainer: pl.Trainer, model: Any) -> None:
        self._states: States = {}
        # A GPU computes them faster than it could be sent them.
        if not model.fixed_layers() or trainer.world_size > 1 or model.device.type != "cpu":
            return
        data = trainer.datamodule  # type: ignore[attr-defined]
        texts = sorted(
            {*_keys(data.train.tokens), *_keys(data.val.tokens)}, key=lambda k: (len(k), k)
        )
        with torch.no_grad(), trainer.precision_plugin.forward_context():
            self._states = _states(model, texts, trainer.precision)
        for layer in model.fixed_layers() if self._states else ():
            layer.forward = self._stored

    def on_train_batch_start(self, _trainer: Any, _model: Any, batch: Batch, *_: Any) -> None:
        self._batch = batch

    on_validation_batch_start = on_train_batch_start  # type: ignore[assignment]

    def on_fit_end(self, _trainer: Any, model: Any) -> None:
        for layer in model.fixed_layers() if self._states else ():
            del layer.forward

    def _stored(self, *_: Any, **__: Any) -> Tensor:
        rows = zip(self._batch.ids.numpy(), self._batch.mask.sum(dim=1).tolist(), strict=True)
        states = [self._states[ids[:length].tobytes()] for ids, length in rows]
        return nn.utils.rnn.pad_sequence(states, batch_first=True)


def _keys(tokens: Tokens) -> Iterator[bytes]:
    for start, length in zip(tokens.starts.tolist(), tokens.lengths.tolist(), strict=True):
        yield tokens.ids[start : start + length].tobytes()


def _states(model: Classifier, texts: list[bytes], precision: str) -> States:
    """Empty if they would take too much memory, or are not one vector for each token."""
    probe, length = _lower(model, texts[-1:]), len(texts[-1]) // 8
    if not isinstance(probe, Tensor) or probe.shape[:-1] != (1, length):
        return {}
    if sum(map(len, texts)) // 8 * probe[0, 0].nbytes > _MOST_BYTES:
        return {}
    # One text's output stands for the weights that made it.
    digest = hashlib.sha256(
        b"|".join([probe.float().numpy().tobytes(), precision.encode(), *texts])
    ).hexdigest()
    if digest not in _latest:
        _latest.clear()
        log.info(f"Running the frozen layers once over {len(texts):,} texts")
        states: States = {}
        for size, group in groupby(texts, len):
            alike, step = list(group), max(_BATCH_TOKENS * 8 // size, 1)
            for start in range(0, len(alike), step):
                batch = alike[start : start + step]
                states.update(zip(batch, _lower(model, batch), strict=True))
        _latest[digest] = states
    return _latest[digest]


def _lower(model: Classifier, texts: list[bytes]) -> Any:
    """`texts` are of one length."""
    found = []

    def stop(_layer: Any, _inputs: Any, output: Any) -> None:
        found.append(output)
        raise _Reached

    ids = torch.tensor(np.frombuffer(b"".join(texts), np.int64).reshape(len(texts), -1))
    with model.fixed_layers()[-1].register_forward_hook(stop), suppress(_Reached):
        model(ids, torch.ones_like(ids))
    return found[0] if found else None
