"""Classification with any number of labels per text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.tasks import ranking
from tweetclf.tasks.base import Columns, sum_by_group
from tweetclf.tasks.calibration import fit_softmax
from tweetclf.tasks.classification import Classification
from tweetclf.text.tokens import Tokens

if TYPE_CHECKING:
    import pandas as pd

    from tweetclf.data.corpus import Corpus
    from tweetclf.data.gold.base import Gold

# The nearest to one half come first, and so win a tie.
_THRESHOLDS = sorted((np.arange(1, 91) / 100).tolist(), key=lambda each: abs(each - 0.5))
_MOST_CELLS = 200_000


@dataclass(frozen=True)
class MultiLabel(Classification):
    """A text gets each label whose probability reaches that label's threshold."""

    kind = "multilabel"
    metrics = ("macro_f1", "micro_f1", "jaccard", "f1", "accuracy", *ranking.METRICS, "loss")
    headline = ("macro_f1", "micro_f1", "jaccard")
    credit_metric = "jaccard"
    hub_problem = "multi_label_classification"
    loss = "binary_cross_entropy_with_logits"

    @staticmethod
    def gold() -> type["Gold"]:
        from tweetclf.data.gold.label_sets import LabelSets

        return LabelSets

    @classmethod
    def of(cls, corpus: "Corpus", positive: list[str]) -> Self:
        labels = corpus.gold.labels
        return cls(labels.names, [labels.number(name, "data.positive") for name in positive])

    def aims(self, targets: Array, tokens: Tokens) -> Array:
        return targets.astype(np.float32)

    def balance(self, aims: Array) -> Floats:
        shares = aims.mean(axis=0)
        return np.asarray(0.5 / np.where(aims > 0.5, shares, 1 - shares))

    def problems(self, targets: Array) -> list[tuple[Ints, Floats]]:
        return [
            (column.astype(np.int64), np.stack([-own, own]))
            for column, own in zip(targets.T, np.eye(self.outputs), strict=True)
        ]

    def shares(self, probabilities: Floats) -> list[Floats]:
        return [np.column_stack([1 - own, own]) for own in probabilities.T]

    def link(self, logits: Floats) -> Floats:
        return np.exp(-np.logaddexp(0, -logits, dtype=np.float64))

    def logits(self, probabilities: Floats) -> Floats:
        bounded = probabilities.clip(1e-12, 1 - 1e-12)
        return np.asarray(np.log(bounded / (1 - bounded)))

    def choose(self, probabilities: Floats) -> Array:
        return np.asarray(probabilities >= np.array(self.thresholds or 0.5))

    def confidence(self, predictions: Floats) -> Floats:
        """That of the least sure label."""
        return np.asarray(self.likelihood(self.choose(predictions), predictions).min(axis=1))

    def marks(self, targets: Array) -> Array:
        return targets

    def names(self, targets: Array) -> list[list[int | str]]:
        return [list(compress(self.labels, row)) for row in targets.tolist()]

    def answer_columns(self, predictions: Floats, texts: Sequence[str], name: Any) -> Columns:
        if isinstance(name, str):
            return super().answer_columns(predictions, texts, name)
        marks = self.choose(predictions).T.astype(int).tolist()
        return dict(zip(name, marks, strict=True))

    def stored_targets(self, table: "pd.DataFrame", inputs: list[str]) -> Array:
        rows = [[label in own for label in self.labels] for own in map(set, table["gold"])]
        return np.array(rows, bool).reshape(-1, self.outputs)

    def with_cutoff(self, label: int, threshold: float) -> Self:
        thresholds = list(self.thresholds or [0.5] * self.outputs)
        thresholds[label] = threshold
        return replace(self, thresholds=thresholds)

    def _calibrated(self, targets: Array, logits: Floats) -> Self:
        fits = [
            fit_softmax(np.stack([0 * own, own], axis=1), np.stack([~marks, marks], axis=1))
            for own, marks in zip(logits.T, targets.T, strict=True)
        ]
        return replace(self, scale=[s for s, _ in fits], bias=[float(b[1] - b[0]) for _, b in fits])

    def _with_best_thresholds(self, probabilities: Floats, metric: str) -> Self:
        probabilities = probabilities[:: 1 + probabilities.size // _MOST_CELLS]
        sums = (self._sums(probabilities, probabilities >= each).sum(0) for each in _THRESHOLDS)
        expected = self.measure(np.stack(list(sums)))
        # Labels that are scored together share a threshold; the others each get their own.
        scores = expected[metric if metric in ("micro_f1", "jaccard", "accuracy") else "class_f1"]
        best = np.broadcast_to(scores.argmax(axis=0), self.outputs)
        return replace(self, thresholds=[_THRESHOLDS[n] for n in best])

    def likelihood(self, targets: Array, probabilities: Floats) -> Floats:
        return np.where(targets, probabilities, 1 - probabilities)

    def reliability(self, targets: Array, predictions: Floats) -> tuple[Array, Floats]:
        return targets.ravel(), predictions.ravel()

    def credit(self, targets: Array, predictions: Floats) -> Floats:
        return self._sums(targets, self.choose(predictions))[:, -3]

    def tally(self, targets: Array, predictions: Floats, groups: Ints) -> Floats:
        loss = -np.log(np.maximum(self.likelihood(targets, predictions), 1e-12)).mean(axis=1)
        return sum_by_group(self._sums(targets, self.choose(predictions), loss), groups)

    def _sums(self, gold: Array, chosen: Array, loss: Floats | None = None) -> Floats:
        """For each row: 1, its right, gold and predicted labels, its Jaccard, match and loss."""
        right = gold * chosen.astype(float)
        either = gold.sum(axis=1) + chosen.sum(axis=1) - right.sum(axis=1)
        nothing = (1.0 - gold).prod(axis=1)  # No label, rightly given, is a full score.
        jaccard = np.where(chosen.any(axis=1), right.sum(axis=1) / np.maximum(either, 1), nothing)
        match = np.where(chosen, gold, 1.0 - gold).prod(axis=1)
        ones = np.ones(len(gold))
        return np.column_stack(
            [ones, right, gold, chosen, jaccard, match, 0 * ones if loss is None else loss]
        )

    def measure(self, sums: Floats) -> dict[str, Floats]:
        right, gold, predicted = np.split(sums[..., 1:-3], 3, axis=-1)
        means = np.moveaxis(sums[..., -3:] / sums[..., :1], -1, 0)
        micro_f1 = 2 * right.sum(axis=-1) / np.maximum((gold + predicted).sum(axis=-1), 1)
        by_row = dict(zip(("jaccard", "accuracy", "loss"), means, strict=True))
        return self._label_measures(right, gold, predicted) | by_row | {"micro_f1": micro_f1}

    def baseline(self, train_targets: Array, targets: Array) -> dict[str, Any]:
        shares = train_targets.mean(axis=0)
        always = self.untuned().with_cutoff(int(shares.argmax()), 0)
        scores = always.score(targets, np.tile(shares, (len(targets), 1)))
        named = {"name": f"most common label ({self.labels[shares.argmax()]})"}
        return named | {name: scores[name] for name in self.metrics}
