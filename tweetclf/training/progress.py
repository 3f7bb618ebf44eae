"""Each epoch's progress, and a line of scores at its end."""

import sys
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.callbacks import ProgressBar

from tweetclf.progress import Bar
from tweetclf.training.scoring import Scorer


class Progress(ProgressBar):
    def __init__(self, scorer: Scorer) -> None:
        super().__init__()
        self.scorer = scorer
        self.shown = dict.fromkeys(["train_loss", "val_loss", "val_accuracy", scorer.watched])
        self.enabled = True
        self._bar: Bar | None = None

    def disable(self) -> None:
        self.enabled = False

    def on_train_batch_start(
        self, trainer: pl.Trainer, _model: Any, _batch: Any, index: int
    ) -> None:
        # Not at the epoch's start, which a resumed run may be past.
        if self._bar is None and self.enabled:
            self._title = f"Epoch {trainer.current_epoch + 1}/{trainer.max_epochs}"
            self._bar = Bar(self._title, self.total_train_batches, "batches", index, delay=0)

    def on_train_batch_end(self, *_: Any) -> None:
        if self._bar:
            self._bar.advance()

    def on_train_epoch_end(self, *_: Any) -> None:
        if self._bar:
            self._bar.close()
            self._bar, point = None, self.scorer.history[-1]
            scores = [f"{name} {point[name]:.3f}" for name in self.shown if name in point]
            print("  ".join([self._title, *scores]), file=sys.stderr, flush=True)

    def on_exception(self, *_: Any) -> None:
        if self._bar:
            self._bar.close()
