"""Classification with one label per text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]

# Whether each metric is better at its maximum or its minimum.
METRICS = {"macro_f1": "max", "f1": "max", "accuracy": "max", "loss": "min"}


@dataclass(frozen=True)
class SingleLabel:
    labels: list[int | str]
    positive: int | None  # The position of the class that `f1` is about, if there are two.

    def probabilities(self, logits: Floats) -> Floats:
        weights = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float64)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def names(self, targets: Ints) -> list[int | str]:
        return [self.labels[target] for target in targets.tolist()]

    def decode(self, probabilities: Floats) -> list[int | str]:
        return self.names(probabilities.argmax(axis=1))

    def probability_columns(self, probabilities: Floats) -> list[tuple[str, Floats]]:
        return [(f"p_{label}", probabilities[:, n]) for n, label in enumerate(self.labels)]

    def score(self, targets: Ints, probabilities: Floats) -> dict[str, Any]:
        classes = len(self.labels)
        cells = targets * classes + probabilities.argmax(axis=1)
        confusion = np.bincount(cells, minlength=classes**2).reshape(classes, classes)
        right, gold, predicted = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
        f1 = 2 * right / np.maximum(gold + predicted, 1)
        macro_f1 = f1[gold + predicted > 0].mean()
        likelihood = probabilities[np.arange(len(targets)), targets]
        return {
            "accuracy": float(right.sum() / len(targets)),
            "f1": float(macro_f1 if self.positive is None else f1[self.positive]),
            "macro_f1": float(macro_f1),
            "loss": float(-np.log(np.maximum(likelihood, 1e-12)).mean()),
            "rows": len(targets),
            "per_class": [
                {
                    "label": label,
                    "precision": float(right[n] / max(predicted[n], 1)),
                    "recall": float(right[n] / max(gold[n], 1)),
                    "f1": float(f1[n]),
                    "rows": int(gold[n]),
                }
                for n, label in enumerate(self.labels)
            ],
            "confusion": confusion.tolist(),
        }

    def baseline(self, train_targets: Ints, targets: Ints) -> dict[str, Any]:
        """The scores of always answering with the most common training class."""
        shares = np.bincount(train_targets, minlength=len(self.labels)) / len(train_targets)
        scores = self.score(targets, np.tile(shares, (len(targets), 1)))
        return {"label": self.labels[shares.argmax()], **{name: scores[name] for name in METRICS}}
