"""What the single-label and the multi-label task share: a probability for each label."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.tasks import ranking
from tweetclf.tasks.base import Decision, Resampler, Task
from tweetclf.text.tokens import Tokens

# Fewer validation rows than this would fit only their own noise.
LEAST_TO_TUNE = 50


@dataclass(frozen=True)
class Classification(Task):
    hub_problem: ClassVar[str]  # What transformers calls it.

    labels: list[int | str]
    positive: list[int]
    # Logits are multiplied by `scale` and moved by `bias`, which calibrates them.
    scale: list[float] | None = None
    bias: list[float] | None = None
    thresholds: list[float] | None = None

    @abstractmethod
    def link(self, logits: Floats) -> Floats:
        """From logits to probabilities."""

    @abstractmethod
    def logits(self, probabilities: Floats) -> Floats:
        """The inverse of `link`."""

    @abstractmethod
    def choose(self, probabilities: Floats) -> Array:
        """The answers, in the form of targets."""

    @abstractmethod
    def marks(self, targets: Array) -> Array:
        """Whether each row has each label."""

    @abstractmethod
    def likelihood(self, targets: Array, probabilities: Floats) -> Floats:
        """The probability that was given to each gold answer."""

    @abstractmethod
    def problems(self, targets: Array) -> list[tuple[Ints, Floats]]:
        """The task as problems of one class for each row, for estimators that know no other.

        Each comes with the matrix that turns its classes' logits into a share of ours.
        """

    @abstractmethod
    def shares(self, probabilities: Floats) -> list[Floats]:
        """The probabilities of the classes of each of `problems`."""

    @abstractmethod
    def with_cutoff(self, label: int, threshold: float) -> Self:
        """Gives that label exactly when its probability reaches the threshold."""

    @abstractmethod
    def _calibrated(self, targets: Array, logits: Floats) -> Self: ...

    @abstractmethod
    def _with_best_thresholds(self, probabilities: Floats, metric: str) -> Self:
        """Thresholds for the score that calibrated probabilities lead one to expect.

        Fitted to the gold labels themselves, they would follow the luck of a few rows.
        """

    def adjust(self, raw: Floats) -> Floats:
        if self.scale is None or self.bias is None:
            return raw
        return self.link(self.logits(raw) * self.scale + self.bias)

    def predict(self, logits: list[Floats], tokens: Tokens, texts: Sequence[str]) -> Floats:
        return np.asarray(sum(self.adjust(self.link(each)) for each in logits)) / len(logits)

    def tuned(self, targets: Array, raw: Floats, metric: str, decision: Decision) -> Self:
        task = self.untuned()
        if decision.calibrate and len(targets) >= LEAST_TO_TUNE and (targets != targets[0]).any():
            task = task._calibrated(targets, self.logits(raw))
            if decision.threshold == "auto":
                task = task._with_best_thresholds(task.adjust(raw), metric)
        if isinstance(decision.threshold, float):
            for label in self.thresholded:
                task = task.with_cutoff(label, decision.threshold)
        return task

    @property
    def is_calibrated(self) -> bool:
        return self.scale is not None

    def check(self, decision: Decision) -> None:
        pass

    def untuned(self) -> Self:
        return type(self)(self.labels, self.positive)

    @property
    def thresholded(self) -> list[int]:
        """The labels that one number in `decision.threshold` applies to."""
        return self.positive or list(range(self.outputs))

    def decode(self, predictions: Floats, texts: Sequence[str] = ()) -> list[Any]:
        return self.names(self.choose(predictions))

    @property
    def prediction_columns(self) -> list[str]:
        return [f"p_{label}" for label in self.labels]

    def score(self, targets: Array, predictions: Floats) -> dict[str, Any]:
        measures = self.overall(targets, predictions)
        measures |= self._ranked(targets, predictions, np.ones(len(targets)))
        sizes = self.marks(targets).sum(axis=0)
        per_class = [
            {"label": label}
            | {name: float(measures[f"class_{name}"][n]) for name in ("precision", "recall", "f1")}
            | {"rows": int(sizes[n])}
            for n, label in enumerate(self.labels)
        ]
        scores = {name: float(measures[name]) for name in self.metrics}
        return {**scores, "rows": len(targets), "per_class": per_class}

    def resampler(
        self, metric: str, targets: Array, runs: list[tuple[Self, Floats]], groups: Ints
    ) -> Resampler:
        if metric not in ranking.METRICS:
            return super().resampler(metric, targets, runs, groups)
        return lambda counts: np.stack(
            [self._ranked(targets, each, counts[..., groups])[metric] for _, each in runs], axis=-1
        )

    def _ranked(self, targets: Array, probabilities: Floats, weights: Floats) -> dict[str, Floats]:
        kept = self.thresholded
        return ranking.rank_scores(self.marks(targets)[:, kept], probabilities[:, kept], weights)

    def _label_measures(self, right: Floats, gold: Floats, predicted: Floats) -> dict[str, Floats]:
        f1, recall = 2 * right / np.maximum(gold + predicted, 1), right / np.maximum(gold, 1)
        labels = np.maximum((gold + predicted > 0).sum(axis=-1), 1)
        macro_f1 = f1.sum(axis=-1) / labels
        return {
            "f1": f1[..., self.positive].mean(axis=-1) if self.positive else macro_f1,
            "macro_f1": macro_f1,
            "macro_recall": recall.sum(axis=-1) / labels,
            "class_precision": right / np.maximum(predicted, 1),
            "class_recall": recall,
            "class_f1": f1,
        }
