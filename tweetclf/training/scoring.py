"""Scoring the validation rows during training, and keeping the curves."""

import math
from typing import Any

import numpy as np
import pandas as pd
import pytorch_lightning as pl
import torch

from tweetclf.errors import UserError
from tweetclf.models.base import Batch
from tweetclf.runs.folder import RunFolder
from tweetclf.tasks.single_label import METRICS, Ints, SingleLabel


class Scorer(pl.Callback):
    """Scores all validation rows at once: a mean over batches would give a wrong F1."""

    def __init__(self, task: SingleLabel, val_targets: Ints, run: RunFolder) -> None:
        self.task, self.val_targets, self.run = task, val_targets, run
        self.history: list[dict[str, float]] = []
        self._losses: list[torch.Tensor] = []
        self._outputs: list[tuple[Any, Any]] = []

    def on_train_batch_end(self, trainer: pl.Trainer, _model: Any, outputs: Any, *_: Any) -> None:
        self._losses.append(outputs["loss"] * trainer.accumulate_grad_batches)

    def on_validation_batch_end(
        self, _trainer: pl.Trainer, _model: Any, logits: Any, batch: Batch, *_: Any
    ) -> None:
        self._outputs.append((batch.rows.cpu().numpy(), logits.float().cpu().numpy()))

    def on_validation_epoch_end(self, trainer: pl.Trainer, model: pl.LightningModule) -> None:
        outputs, self._outputs = _from_all_processes(self._outputs), []
        if trainer.sanity_checking:
            return
        rows, logits = map(np.concatenate, zip(*outputs, strict=True))
        rows, first = np.unique(rows, return_index=True)  # Processes may repeat a batch.
        scores = self.task.score(self.val_targets[rows], self.task.probabilities(logits[first]))
        self._record(trainer, model, {f"val_{name}": scores[name] for name in METRICS})

    def on_train_epoch_end(self, trainer: pl.Trainer, model: pl.LightningModule) -> None:
        if self._losses:  # No validation has recorded these steps.
            self._record(trainer, model, {})

    def _record(
        self, trainer: pl.Trainer, model: pl.LightningModule, scores: dict[str, float]
    ) -> None:
        losses, self._losses = _from_all_processes([torch.stack(self._losses).mean().item()]), []
        point = {"epoch": trainer.current_epoch + 1, "train_loss": float(np.mean(losses)), **scores}
        if not all(map(math.isfinite, point.values())):
            raise UserError(f"The loss is not finite in epoch {point['epoch']}. Lower model.lr=.")
        model.log_dict(scores, logger=False)  # For early stopping and the checkpoint.
        for logger in trainer.loggers:
            logger.log_metrics(point, step=trainer.global_step)
        self.history.append({"step": trainer.global_step, **point})
        if trainer.is_global_zero:
            self.run.write_history(pd.DataFrame(self.history))


def _from_all_processes(items: list[Any]) -> list[Any]:
    if not (torch.distributed.is_available() and torch.distributed.is_initialized()):
        return items
    shares: list[Any] = [None] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(shares, items)
    return [item for share in shares for item in share]
