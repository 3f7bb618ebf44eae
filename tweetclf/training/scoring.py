"""Scoring the validation rows during training, and keeping the curves."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch

from tweetclf.arrays import Floats, Ints
from tweetclf.errors import Diverged
from tweetclf.models.base import Batch
from tweetclf.tasks.base import Decision, Task, sign
from tweetclf.tasks.lesson import Lesson
from tweetclf.text.tokens import Tokens
from tweetclf.training.quiet import quieten

Point = dict[str, float]


@dataclass(frozen=True)
class Judge:
    """Scores all validation rows at once: a mean over batches would give a wrong F1."""

    task: Task
    lesson: Lesson
    tokens: Tokens
    metric: str
    decision: Decision

    def __call__(self, batches: list[tuple[Ints, Floats]]) -> Point:
        logits = self.tokens.collect(batches, self.task.outputs)
        if not np.isfinite(logits).all():
            return {self.metric: math.nan}
        raw = self.task.predict([logits], self.tokens, self.lesson.texts)
        rows = np.unique(np.concatenate([rows for rows, _ in batches]))  # Some may come twice.
        return self.task.assess(self.lesson.targets[rows], raw[rows], self.metric, self.decision)


class Scorer(pl.Callback):
    def __init__(self, judge: Judge, prefix: str, on_point: Callable[[list[Point]], None]) -> None:
        """`prefix` goes before logged names. `on_point` is given the history each time it grows."""
        self.judge, self.prefix, self.on_point = judge, prefix, on_point
        self.metric, self.watched = judge.metric, f"val_{judge.metric}"
        self.history: list[Point] = []
        # One running sum: a small tensor kept from each step would fragment the heap by gigabytes.
        self._loss, self._steps = torch.zeros(()), 0
        self._outputs: list[tuple[Any, Any]] = []

    def __setstate__(self, state: dict[str, Any]) -> None:
        quieten()  # A spawned worker runs nothing of ours sooner.
        self.__dict__.update(state)

    def state_dict(self) -> dict[str, Any]:
        return {"history": self.history, "losses": [self._loss], "steps": self._steps}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.history, losses = state["history"], state["losses"]  # Format 1 has each step's.
        self._loss, self._steps = sum(losses, torch.zeros(())), state.get("steps", len(losses))

    def is_validated(self) -> bool:
        return any(self.watched in point for point in self.history)

    def best(self) -> Point:
        """The first point with the best score, or the latest if none has a score."""
        scored = [point for point in self.history if self.watched in point]
        better = sign(self.metric)
        return max(scored, key=lambda point: better * point[self.watched], default=self.history[-1])

    def on_train_start(self, trainer: pl.Trainer, model: pl.LightningModule) -> None:
        self._loss = self._loss.to(model.device)
        for point in self.history:  # A resumed run's logger starts empty.
            self._log(trainer, point)

    def on_train_batch_end(self, trainer: pl.Trainer, _model: Any, outputs: Any, *_: Any) -> None:
        self._loss = self._loss + outputs["loss"] * trainer.accumulate_grad_batches
        self._steps += 1

    def on_validation_batch_end(
        self, _trainer: pl.Trainer, _model: Any, logits: Any, batch: Batch, *_: Any
    ) -> None:
        self._outputs.append((batch.rows.cpu().numpy(), logits.float().cpu().numpy().copy()))

    def on_validation_epoch_end(self, trainer: pl.Trainer, model: pl.LightningModule) -> None:
        outputs, self._outputs = _from_all_processes(self._outputs), []
        if trainer.sanity_checking or not self._steps:
            return
        scores = self.judge(outputs)
        self._record(trainer, {f"val_{name}": score for name, score in scores.items()})
        model.log(self.watched, scores[self.metric], logger=False)  # For early stopping.

    def on_train_epoch_end(self, trainer: pl.Trainer, _model: Any) -> None:
        if self._steps:  # No validation has recorded these steps.
            self._record(trainer, {})

    def _record(self, trainer: pl.Trainer, scores: Point) -> None:
        losses = _from_all_processes([self._loss.item() / self._steps])
        self._loss, self._steps = torch.zeros_like(self._loss), 0
        epoch = trainer.current_epoch + 1
        point = {"step": trainer.global_step, "epoch": epoch, "train_loss": float(np.mean(losses))}
        point |= scores
        if not all(map(math.isfinite, point.values())):
            raise Diverged(f"The loss is not finite in epoch {epoch}. Lower model.lr=.")
        self.history.append(point)
        self._log(trainer, point)
        if trainer.is_global_zero:
            self.on_point(self.history)

    def _log(self, trainer: pl.Trainer, point: Point) -> None:
        named = {self.prefix + name: point[name] for name in point if name != "step"}
        for logger in trainer.loggers:
            logger.log_metrics(named, step=int(point["step"]))


def _from_all_processes(items: list[Any]) -> list[Any]:
    if not (torch.distributed.is_available() and torch.distributed.is_initialized()):
        return items
    shares: list[Any] = [None] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(shares, items)
    return [item for share in shares for item in share]
