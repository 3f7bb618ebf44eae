"""Finding the part of a text that answers a question about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.tasks.base import Task, sum_by_group
from tweetclf.tasks.calibration import softmax
from tweetclf.text.extras import own_text
from tweetclf.text.spans import as_targets, jaccard
from tweetclf.text.tokens import Tokens

if TYPE_CHECKING:
    import pandas as pd

    from tweetclf.data.corpus import Corpus
    from tweetclf.data.gold.base import Gold


def best_pair(starts: Floats, ends: Floats) -> tuple[int, int]:
    """The start and end with the highest sum of logits, where the end is not before the start."""
    end = int((np.maximum.accumulate(starts) + ends).argmax())
    return int(starts[: end + 1].argmax()), end


@dataclass(frozen=True)
class Span(Task):
    """A prediction is a start and an end, in characters of the text, and their probability."""

    extras: int  # How many columns stand in front of the text.
    labels: list[int | str] = field(default_factory=list)
    positive: list[int] = field(default_factory=list)

    kind = "span"
    metrics = headline = ("jaccard", "exact_match")
    credit_metric = "jaccard"
    loss = "cross_entropy"
    per_token = True

    @staticmethod
    def gold() -> type["Gold"]:
        from tweetclf.data.gold.spans import Spans

        return Spans

    @classmethod
    def of(cls, corpus: "Corpus", positive: list[str]) -> Self:
        return cls(len(corpus.columns.extra))

    @property
    def outputs(self) -> int:
        return 2

    def aims(self, targets: Array, tokens: Tokens) -> Ints:
        """The first and last token that the answer touches, or the nearest if it was cut off."""
        aims = np.zeros((len(targets), 2), np.int64)
        for row, target in enumerate(targets):
            places, ranges = _own_tokens(tokens, row, target["shift"])
            if len(places):
                first = min(
                    np.searchsorted(ranges[:, 1], target["start"], "right"), len(places) - 1
                )
                last = max(np.searchsorted(ranges[:, 0], target["end"]) - 1, first)
                aims[row] = places[[first, last]] - tokens.starts[row]
        return aims

    def balance(self, aims: Array) -> Floats:
        return np.ones(aims.shape)

    def predict(self, logits: list[Floats], tokens: Tokens, texts: Sequence[str]) -> Floats:
        mean, predictions = np.mean(logits, axis=0), np.zeros((len(texts), 3))
        predictions[:, 2] = 1  # A text without tokens has only the empty answer.
        for row, joined in enumerate(texts):
            text = own_text(joined, self.extras)
            places, ranges = _own_tokens(tokens, row, len(joined) - len(text))
            if len(places):
                first, last = best_pair(*mean[places].T)
                starts, ends = softmax(mean[places].T)
                start, end = max(ranges[first, 0], 0), ranges[last, 1]
                # Some tokenizers count the space before a word as part of it.
                end = start + len(text[start:end].rstrip())
                start = end - len(text[start:end].lstrip())
                predictions[row] = start, end, starts[first] * ends[last] / (starts.cumsum() @ ends)
        return predictions

    def decode(self, predictions: Floats, texts: Sequence[str] = ()) -> list[str]:
        return _slices([own_text(text, self.extras) for text in texts], predictions)

    def confidence(self, predictions: Floats) -> Floats:
        return predictions[:, 2]

    @property
    def prediction_columns(self) -> list[str]:
        return ["start", "end", "probability"]

    def detail_columns(self, predictions: Floats) -> dict[str, Array]:
        columns = super().detail_columns(predictions)
        return columns | {name: columns[name].astype(np.int64) for name in ("start", "end")}

    def names(self, targets: Array) -> list[str]:
        return list(targets["answer"])

    def stored_targets(self, table: "pd.DataFrame", inputs: list[str]) -> Array:
        texts, *extras = (table[name].tolist() for name in inputs)
        return as_targets(texts, table["gold"].tolist(), extras)

    def ranges(self, targets: Array, predictions: Floats | None = None) -> Ints:
        gold = np.column_stack([targets["start"], targets["end"]])
        return gold if predictions is None else predictions[:, :2].astype(np.int64)

    def credit(self, targets: Array, predictions: Floats) -> Floats:
        answers = _slices(targets["text"], predictions)
        return np.array(list(map(jaccard, targets["answer"], answers)))

    def tally(self, targets: Array, predictions: Floats, groups: Ints) -> Floats:
        matches = targets["answer"] == np.array(_slices(targets["text"], predictions), object)
        values = [np.ones(len(targets)), self.credit(targets, predictions), matches]
        return sum_by_group(np.column_stack(values), groups)

    def measure(self, sums: Floats) -> dict[str, Floats]:
        return {name: sums[..., n] / sums[..., 0] for n, name in enumerate(self.metrics, start=1)}

    def score(self, targets: Array, predictions: Floats) -> dict[str, Any]:
        kinds, groups = np.unique(targets["kind"], return_inverse=True)
        sums = self.tally(targets, predictions, groups)

        def scores(own: Floats) -> dict[str, Any]:
            return {name: float(v) for name, v in self.measure(own).items()} | {"rows": int(own[0])}

        per_class = [{"label": kind} | scores(own) for kind, own in zip(kinds, sums, strict=True)]
        return scores(sums.sum(axis=0)) | {"per_class": per_class if 1 < len(kinds) <= 50 else []}

    def baseline(self, train_targets: Array, targets: Array) -> dict[str, Any]:
        whole = [(len(t) - len(t.lstrip()), len(t.rstrip()), 1) for t in targets["text"]]
        scores = self.score(targets, np.array(whole))
        return {"name": "the whole text"} | {name: scores[name] for name in self.metrics}


def _own_tokens(tokens: Tokens, row: int, shift: int) -> tuple[Ints, Ints]:
    """Where the tokens of a row's own text lie, and their characters in that text."""
    assert tokens.offsets is not None
    places = tokens.starts[row] + np.arange(tokens.lengths[row])
    ranges = tokens.offsets[places] - shift
    own = ranges[:, 1] > np.maximum(ranges[:, 0], 0)
    return places[own], ranges[own]


def _slices(texts: Any, predictions: Floats) -> list[str]:
    ranges = predictions[:, :2].astype(int).tolist()
    return [text[start:end] for text, (start, end) in zip(texts, ranges, strict=True)]
