"""Classification with one label per text."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.errors import UserError
from tweetclf.tasks import ranking
from tweetclf.tasks.base import Decision, sign
from tweetclf.tasks.calibration import calibration_error, fit_softmax, softmax
from tweetclf.tasks.classification import Classification
from tweetclf.text.tokens import Tokens

if TYPE_CHECKING:
    import pandas as pd

    from tweetclf.data.corpus import Corpus
    from tweetclf.data.gold.base import Gold

# How far thresholds are moved, in logits. The smallest moves come first, and so win a tie.
_MOVES = sorted(np.linspace(-6, 6, 121).round(1).tolist(), key=abs)
_MOST_CELLS = 200_000
_MOST_CONFUSED = 100  # Nobody reads a larger confusion matrix, and its size is the square.


@dataclass(frozen=True)
class SingleLabel(Classification):
    """The answer is the class whose probability is the largest multiple of its threshold."""

    # This class is the answer exactly when its probability reaches this number.
    cutoff: tuple[int, float] | None = None

    kind = "single_label"
    metrics = ("macro_f1", "f1", "accuracy", "macro_recall", "mcc", *ranking.METRICS, "loss")
    headline = ("macro_f1", "accuracy", "f1")
    credit_metric = "accuracy"
    hub_problem = "single_label_classification"
    loss = "cross_entropy"

    @staticmethod
    def gold() -> type["Gold"]:
        from tweetclf.data.gold.classes import Classes

        return Classes

    @classmethod
    def of(cls, corpus: "Corpus", positive: list[str]) -> Self:
        labels = corpus.gold.labels
        if positive or len(labels.names) > 2:
            return cls(labels.names, [labels.number(name, "data.positive") for name in positive])
        first, second = np.bincount(corpus.targets[corpus.parts.train], minlength=2)
        return cls(labels.names, [int(second <= first)])

    def check(self, decision: Decision) -> None:
        if isinstance(decision.threshold, float) and len(self.positive) != 1:
            raise UserError("decision.threshold= is that of one class. Name it in data.positive=.")

    def aims(self, targets: Array, tokens: Tokens) -> Array:
        return targets

    def balance(self, aims: Array) -> Floats:
        _, classes, sizes = np.unique(aims, return_inverse=True, return_counts=True)
        return np.asarray(len(aims) / len(sizes) / sizes[classes])

    def problems(self, targets: Array) -> list[tuple[Ints, Floats]]:
        return [(targets, np.eye(self.outputs))]

    def shares(self, probabilities: Floats) -> list[Floats]:
        return [probabilities]

    def link(self, logits: Floats) -> Floats:
        return softmax(logits)

    def logits(self, probabilities: Floats) -> Floats:
        return np.log(np.maximum(probabilities, 1e-12))

    def choose(self, probabilities: Floats) -> Ints:
        multiples = probabilities / (self.thresholds or 1.0)
        if self.cutoff:
            label, threshold = self.cutoff
            multiples[:, label] = np.where(probabilities[:, label] >= threshold, np.inf, -1)
        return np.asarray(multiples.argmax(axis=1))

    def confidence(self, predictions: Floats) -> Floats:
        return predictions[np.arange(len(predictions)), self.choose(predictions)]

    def marks(self, targets: Array) -> Array:
        return np.asarray(targets[:, None] == np.arange(self.outputs))

    def names(self, targets: Array) -> list[int | str]:
        return list(np.array(self.labels, object)[targets].tolist())

    def stored_targets(self, table: "pd.DataFrame", inputs: list[str]) -> Ints:
        numbers = {label: number for number, label in enumerate(self.labels)}
        return np.array([numbers[label] for label in table["gold"].tolist()], np.int64)

    def with_cutoff(self, label: int, threshold: float) -> Self:
        return replace(self, cutoff=(label, threshold))

    def _calibrated(self, targets: Array, logits: Floats) -> Self:
        scale, bias = fit_softmax(logits, self.marks(targets))
        return replace(self, scale=[scale], bias=bias.tolist())

    def _with_best_thresholds(self, probabilities: Floats, metric: str) -> Self:
        # A metric that no threshold changes leaves the answers to the default one.
        metric = self.headline[0] if metric in (*ranking.METRICS, "loss") else metric
        probabilities = probabilities[:: 1 + probabilities.size // _MOST_CELLS]
        gold = probabilities.sum(axis=0)

        def expected(shift: Floats) -> float:
            chosen = (probabilities * np.exp(-shift)).argmax(axis=1)
            chances = probabilities[np.arange(len(chosen)), chosen]
            right, given = (np.bincount(chosen, each, self.outputs) for each in (chances, None))
            return sign(metric) * float(self.measure(np.stack([right, gold, given, gold]))[metric])

        # Rare classes move together, and so do the positive ones: more freedom would fit noise.
        shift, rarity = np.zeros(self.outputs), np.log(gold + 1)
        for direction in rarity / (np.ptp(rarity) or 1), np.isin(range(len(gold)), self.positive):
            shift = max((shift + move * direction for move in _MOVES), key=expected)
        return replace(self, thresholds=softmax(shift).tolist())

    def likelihood(self, targets: Array, probabilities: Floats) -> Floats:
        return probabilities[np.arange(len(targets)), targets]

    def credit(self, targets: Array, predictions: Floats) -> Floats:
        return np.asarray(self.choose(predictions) == targets, float)

    def tally(self, targets: Array, predictions: Floats, groups: Ints) -> Floats:
        """Each class's right, gold and predicted rows, and the loss of its gold rows."""
        chosen = self.choose(predictions)
        likelihood = self.likelihood(targets, predictions)
        sums = np.zeros((groups.max() + 1, 4, self.outputs))
        np.add.at(sums[:, 0], (groups, targets), chosen == targets)
        np.add.at(sums[:, 1], (groups, targets), 1)
        np.add.at(sums[:, 2], (groups, chosen), 1)
        np.add.at(sums[:, 3], (groups, targets), -np.log(np.maximum(likelihood, 1e-12)))
        return sums

    def measure(self, sums: Floats) -> dict[str, Floats]:
        right, gold, predicted, loss = np.moveaxis(sums, -2, 0)
        rows = gold.sum(axis=-1)
        spread = (rows**2 - (gold**2).sum(axis=-1)) * (rows**2 - (predicted**2).sum(axis=-1))
        agreement = right.sum(axis=-1) * rows - (gold * predicted).sum(axis=-1)
        return self._label_measures(right, gold, predicted) | {
            "accuracy": right.sum(axis=-1) / rows,
            "mcc": agreement / np.sqrt(np.maximum(spread, 1)),
            "loss": loss.sum(axis=-1) / rows,
        }

    def score(self, targets: Array, predictions: Floats) -> dict[str, Any]:
        confusion = np.zeros((self.outputs, self.outputs), np.int64)
        np.add.at(confusion, (targets, self.choose(predictions)), 1)
        error = calibration_error(predictions.argmax(axis=1) == targets, predictions.max(axis=1))
        shown = {"confusion": confusion.tolist()} if self.outputs <= _MOST_CONFUSED else {}
        return super().score(targets, predictions) | shown | {"calibration_error": error}

    def baseline(self, train_targets: Array, targets: Array) -> dict[str, Any]:
        shares = np.bincount(train_targets, minlength=self.outputs) / len(train_targets)
        scores = self.untuned().score(targets, np.tile(shares, (len(targets), 1)))
        label = self.labels[shares.argmax()]
        named = {"name": f"majority class ({label})", "label": label}
        return named | {name: scores[name] for name in self.metrics}
