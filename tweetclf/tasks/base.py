"""What every task tells the rest of the program."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.errors import UserError
from tweetclf.ranges import Share
from tweetclf.text.tokens import Tokens

if TYPE_CHECKING:
    import pandas as pd

    from tweetclf.data.corpus import Corpus
    from tweetclf.data.gold.base import Gold

Columns = dict[str, list[Any]]
# Given how often each group of rows is counted, on the last axis, returns each run's score there.
Resampler = Callable[[Floats], Floats]


def sign(metric: str) -> int:
    """Multiplied by its sign, every metric is better when higher."""
    return -1 if metric == "loss" else 1


@dataclass(frozen=True)
class Decision:
    """The `decision.` settings: what the validation rows fit once a model is trained."""

    calibrate: bool = True
    threshold: Share | Literal["auto"] | None = "auto"


class Task(ABC):
    """`targets` are gold answers, and `predictions` a model's, each with one row for each text.

    `texts` are as the model reads them, with any extra columns in front.
    """

    kind: ClassVar[str]
    metrics: ClassVar[tuple[str, ...]]
    headline: ClassVar[tuple[str, ...]]  # What a summary shows. The first is the default.
    credit_metric: ClassVar[str]  # The mean of `credit`.
    loss: ClassVar[str]  # A function of torch.nn.functional.
    per_token: ClassVar[bool] = False  # Whether the model gives logits for each token.

    labels: list[int | str]
    positive: list[int]  # The positions of the labels that `f1` is the mean of; empty for all.

    @staticmethod
    @abstractmethod
    def gold() -> type["Gold"]:
        """What reads this task's answers from a file."""

    @classmethod
    @abstractmethod
    def of(cls, corpus: "Corpus", positive: list[str]) -> Self: ...

    @property
    def outputs(self) -> int:
        return len(self.labels)

    @abstractmethod
    def aims(self, targets: Array, tokens: Tokens) -> Array:
        """What the loss compares the logits with."""

    @abstractmethod
    def balance(self, aims: Array) -> Floats:
        """A weight for each term of the loss, under which every class counts the same."""

    @abstractmethod
    def predict(self, logits: list[Floats], tokens: Tokens, texts: Sequence[str]) -> Floats:
        """The predictions of one or more folds' logits together."""

    def tuned(self, targets: Array, raw: Floats, metric: str, decision: Decision) -> Self:
        """This task, with what it learns from the predictions that it made untuned."""
        return self

    @property
    def is_calibrated(self) -> bool:
        return False

    def check(self, decision: Decision) -> None:
        """Refuse settings that this task cannot follow."""
        if isinstance(decision.threshold, float):
            raise UserError(f"task={self.kind} has no threshold. Leave out decision.threshold=.")

    def untuned(self) -> Self:
        return self

    def adjust(self, raw: Floats) -> Floats:
        """From the untuned task's predictions to this one's."""
        return raw

    def assess(
        self, targets: Array, raw: Floats, metric: str, decision: Decision
    ) -> dict[str, float]:
        """The scores that a model would get once tuned, but with its loss as it is."""
        task = self.tuned(targets, raw, metric, decision)
        scores = task.score(targets, task.adjust(raw))
        scores["loss"] = float(self.overall(targets, raw).get("loss", 0))
        return {name: scores[name] for name in self.metrics}

    @abstractmethod
    def decode(self, predictions: Floats, texts: Sequence[str] = ()) -> list[Any]:
        """The answers as users get them."""

    @abstractmethod
    def confidence(self, predictions: Floats) -> Floats:
        """The probability of each answer."""

    def answer_columns(self, predictions: Floats, texts: Sequence[str], name: Any) -> Columns:
        """The answers, under the name or names that the training file had for them."""
        # A training file without a header gives its column only a position.
        return {"label" if name.isdecimal() else name: self.decode(predictions, texts)}

    @property
    @abstractmethod
    def prediction_columns(self) -> list[str]: ...

    def detail_columns(self, predictions: Floats) -> dict[str, Array]:
        return dict(zip(self.prediction_columns, predictions.T, strict=True))

    @abstractmethod
    def names(self, targets: Array) -> list[Any]:
        """The gold answers, in the form that `decode` gives."""

    @abstractmethod
    def stored_targets(self, table: "pd.DataFrame", inputs: list[str]) -> Array:
        """The targets in a run's predictions. `inputs` are its text and extra columns."""

    @abstractmethod
    def tally(self, targets: Array, predictions: Floats, groups: Ints) -> Floats:
        """For each group of rows, the sums from which `measure` gets the metrics."""

    @abstractmethod
    def measure(self, sums: Floats) -> dict[str, Floats]:
        """Any axes before one group's sums, such as bootstrap samples, are kept."""

    def overall(self, targets: Array, predictions: Floats) -> dict[str, Floats]:
        return self.measure(self.tally(targets, predictions, np.zeros(len(targets), np.int64))[0])

    @abstractmethod
    def score(self, targets: Array, predictions: Floats) -> dict[str, Any]:
        """Each of `metrics`, the number of `rows`, and a table `per_class`."""

    @abstractmethod
    def baseline(self, train_targets: Array, targets: Array) -> dict[str, Any]:
        """The `name` and the scores of an answer that reads no text."""

    @abstractmethod
    def credit(self, targets: Array, predictions: Floats) -> Floats:
        """How right each answer is, from 0 to 1."""

    def reliability(self, targets: Array, predictions: Floats) -> tuple[Array, Floats]:
        """Whether each claim that the model makes is right, and the probability that it gave it."""
        return self.credit(targets, predictions) == 1, self.confidence(predictions)

    def ranges(self, targets: Array, predictions: Floats | None = None) -> Ints | None:
        """The start and end of each gold answer, or predicted one, if answers lie in the text."""
        return None

    def resampler(
        self, metric: str, targets: Array, runs: list[tuple[Self, Floats]], groups: Ints
    ) -> Resampler:
        """Each run is its own task, which holds its thresholds, and its predictions."""
        from scipy import sparse

        blocks = []
        for task, each in runs:
            tallies = task.tally(targets, each, groups)
            blocks.append(sparse.csr_array(tallies.reshape(len(tallies), -1)))
        sums, shape = sparse.hstack(blocks), (len(runs), *tallies.shape[1:])
        # With many classes, nearly all sums are 0. With few, a dense product is faster.
        if 10 * sums.nnz > np.prod(sums.shape):
            sums = sums.toarray()

        def resample(counts: Floats) -> Floats:
            return self.measure((counts @ sums).reshape(*counts.shape[:-1], *shape))[metric]

        return resample


def sum_by_group(values: Array, groups: Ints) -> Floats:
    sums = np.zeros((groups.max() + 1, *values.shape[1:]))
    np.add.at(sums, groups, values)
    return sums
