"""A progress bar in a terminal, and plain lines in a log file."""

import sys
import time
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.callbacks import ProgressBar
from tqdm import tqdm

from tweetclf.training.scoring import Scorer

_SECONDS_BETWEEN_LINES = 60


class Progress(ProgressBar):
    def __init__(self, scorer: Scorer) -> None:
        super().__init__()
        self.scorer = scorer
        self.shown = dict.fromkeys(["train_loss", "val_loss", "val_accuracy", scorer.watched])
        self.enabled = True
        self._bar: Any = None
        self._last_line = 0.0

    def disable(self) -> None:
        self.enabled = False

    def on_train_batch_start(
        self, trainer: pl.Trainer, _model: Any, _batch: Any, index: int
    ) -> None:
        if self._bar is None:  # Not at the epoch's start, which a resumed run may be past.
            self._title = f"Epoch {trainer.current_epoch + 1}/{trainer.max_epochs}"
            self._last_line = time.monotonic()
            self._bar = tqdm(
                desc=self._title,
                initial=index,
                total=self.total_train_batches,
                unit="batch",
                leave=False,
                disable=None if self.enabled else True,
            )

    def on_train_batch_end(self, *arguments: Any) -> None:
        self._bar.update()
        if self._bar.disable and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._say(f"batch {arguments[-1] + 1:,} of {self.total_train_batches:,}")

    def on_train_epoch_end(self, *_: Any) -> None:
        self._bar.close()
        self._bar = None
        point = self.scorer.history[-1]
        self._say("  ".join(f"{name} {point[name]:.3f}" for name in self.shown if name in point))

    def on_exception(self, *_: Any) -> None:
        if self._bar is not None:
            self._bar.close()

    def _say(self, text: str) -> None:
        self._last_line = time.monotonic()
        if self.enabled:
            print(f"{self._title}  {text}", file=sys.stderr, flush=True)
