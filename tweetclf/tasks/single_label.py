"""Classification with one label per text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]

# Multiplied by its sign, every metric is better when higher.
METRICS = {"macro_f1": 1, "f1": 1, "accuracy": 1, "macro_recall": 1, "loss": -1}


@dataclass(frozen=True)
class SingleLabel:
    labels: list[int | str]
    positive: list[int]  # The positions of the classes that `f1` is the mean of; empty for all.

    def probabilities(self, logits: Floats) -> Floats:
        weights = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float64)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def names(self, targets: Ints) -> list[int | str]:
        return [self.labels[target] for target in targets.tolist()]

    def choose(self, probabilities: Floats) -> Ints:
        return np.asarray(probabilities.argmax(axis=1))

    def decode(self, probabilities: Floats) -> list[int | str]:
        return self.names(self.choose(probabilities))

    @property
    def probability_columns(self) -> list[str]:
        return [f"p_{label}" for label in self.labels]

    def tally(self, targets: Ints, probabilities: Floats, groups: Ints) -> Floats:
        """For each group of rows, the sums from which `measure` gets every metric.

        They are each class's right, gold and predicted rows, and the loss of its gold rows.
        """
        chosen = self.choose(probabilities)
        likelihood = probabilities[np.arange(len(targets)), targets]
        sums = np.zeros((groups.max() + 1, 4, len(self.labels)))
        np.add.at(sums[:, 0], (groups, targets), chosen == targets)
        np.add.at(sums[:, 1], (groups, targets), 1)
        np.add.at(sums[:, 2], (groups, chosen), 1)
        np.add.at(sums[:, 3], (groups, targets), -np.log(np.maximum(likelihood, 1e-12)))
        return sums

    def measure(self, sums: Floats) -> dict[str, Floats]:
        """Any axes before the last two, such as bootstrap samples, are kept."""
        right, gold, predicted, loss = np.moveaxis(sums, -2, 0)
        f1 = 2 * right / np.maximum(gold + predicted, 1)
        recall, classes = right / np.maximum(gold, 1), (gold + predicted > 0).sum(axis=-1)
        macro_f1 = f1.sum(axis=-1) / classes
        return {
            "accuracy": right.sum(axis=-1) / gold.sum(axis=-1),
            "f1": f1[..., self.positive].mean(axis=-1) if self.positive else macro_f1,
            "macro_f1": macro_f1,
            "macro_recall": recall.sum(axis=-1) / classes,
            "loss": loss.sum(axis=-1) / gold.sum(axis=-1),
            "class_precision": right / np.maximum(predicted, 1),
            "class_recall": recall,
            "class_f1": f1,
        }

    def score(self, targets: Ints, probabilities: Floats) -> dict[str, Any]:
        measures = self.measure(self.tally(targets, probabilities, np.zeros_like(targets))[0])
        confusion = np.zeros((len(self.labels), len(self.labels)), np.int64)
        np.add.at(confusion, (targets, self.choose(probabilities)), 1)
        per_class = [
            {"label": label}
            | {name: float(measures[f"class_{name}"][n]) for name in ("precision", "recall", "f1")}
            | {"rows": int(confusion[n].sum())}
            for n, label in enumerate(self.labels)
        ]
        return {
            **{name: float(measures[name]) for name in METRICS},
            "rows": len(targets),
            "per_class": per_class,
            "confusion": confusion.tolist(),
        }

    def baseline(self, train_targets: Ints, targets: Ints) -> dict[str, Any]:
        """The scores of always answering with the most common training class."""
        shares = np.bincount(train_targets, minlength=len(self.labels)) / len(train_targets)
        scores = self.score(targets, np.tile(shares, (len(targets), 1)))
        return {"label": self.labels[shares.argmax()], **{name: scores[name] for name in METRICS}}
