"""A saved model, from raw text to answers and probabilities."""

import copy
import logging
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

from tweetclf.arrays import Floats
from tweetclf.data.labels import Labels
from tweetclf.errors import UserError, listing, loading, suggest
from tweetclf.inference.graph import Tick
from tweetclf.inference.inputs import read_inputs
from tweetclf.inference.operating import OperatingPoint, choose_point
from tweetclf.inference.scorers import open_scorer, scaled
from tweetclf.runs.model_folder import ModelFolder
from tweetclf.tasks.base import Columns
from tweetclf.tasks.classification import Classification
from tweetclf.text.cleaning import check_lengths

if TYPE_CHECKING:
    from tweetclf.inference.explaining import Explanation

log = logging.getLogger(__name__)


class Predictor:
    """Its methods take strings, records or a DataFrame."""

    operating_point: OperatingPoint | None = None

    def __init__(self, folder: ModelFolder) -> None:
        with loading(folder.path):
            manifest = folder.read()
            self._scorer = open_scorer(folder, manifest)
        self.folder, self.task, self.columns = folder, manifest.task, manifest.columns
        self._folds = manifest.folds

    @property
    def labels(self) -> list[int | str]:
        """The classes, in the order of `predict_proba`'s columns."""
        return list(self.task.labels)

    def predict(self, texts: Iterable[Any]) -> list[Any]:
        """For each text its label, its list of labels, or its span."""
        inputs = read_inputs(texts, self.columns)
        return self.task.decode(self.score(inputs), inputs)

    def predict_proba(self, texts: Iterable[Any]) -> Floats:
        """One row for each text and one column for each of `labels`."""
        self.classifier("predict_proba")
        return self.score(read_inputs(texts, self.columns))

    def predict_records(
        self, texts: Iterable[Any], unsure: float | None = None
    ) -> list[dict[str, Any]]:
        """For each text, the columns that `tweetclf predict` writes."""
        predictions = self.score(inputs := read_inputs(texts, self.columns))
        columns = self.task.answer_columns(predictions, inputs, self.columns.label)
        columns |= self.details(predictions, unsure)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def explain(self, text: Any, label: int | str | None = None) -> "Explanation":
        """Each word's effect on the probability of the predicted label, or of the given one."""
        if len(inputs := read_inputs(text, self.columns)) != 1:
            raise UserError(f"explain takes one text or record, and was given {len(inputs)}.")
        return self.explanations(
            inputs, None if label is None else self.position(label, "explain")
        )[0]

    def at(
        self,
        label: int | str | None = None,
        *,
        recall: float | None = None,
        precision: float | None = None,
    ) -> Self:
        """This model, with the threshold at which a class had that recall or precision."""
        number = self.position(label, "An operating point")
        curves = self.folder.read_operating_points()
        moved = copy.copy(self)
        moved.operating_point = choose_point(
            self.labels[number], curves[number] if curves else [], recall, precision
        )
        moved.task = self.classifier("").with_cutoff(number, moved.operating_point.threshold)
        log.info(moved.operating_point)
        return moved

    def fold(self, number: int) -> Self:
        """The model of one fold, counted from 1. The whole model is the mean of its folds."""
        if not 1 <= number <= self._folds:
            raise UserError(f"There is no fold {number}. Choose from 1 to {self._folds}.")
        one = copy.copy(self)
        one._scorer, one._folds = self._scorer.fold(number) if self._folds > 1 else self._scorer, 1
        return one

    def score(self, inputs: Sequence[str], tick: Tick | None = None) -> Floats:
        """The task's predictions for texts that have any extra columns in front.

        `tick` is told how many more are done.
        """
        check_lengths(map(len, inputs), "the input")
        return self._scorer(inputs, scaled(tick, len(inputs)))

    def details(self, predictions: Floats, unsure: float | None) -> Columns:
        columns = {
            name: own.round(6) for name, own in self.task.detail_columns(predictions).items()
        }
        if unsure is not None:
            columns["unsure"] = self.task.confidence(predictions) < unsure
        return {name: values.tolist() for name, values in columns.items()}

    def explanations(self, inputs: Sequence[str], label: int | None = None) -> list["Explanation"]:
        from tweetclf.inference.explaining import explain

        task = self.classifier("An explanation")
        check_lengths(map(len, inputs), "the input")
        return explain(inputs, len(self.columns.extra), self.score, task, label)

    def position(self, label: int | str | None, wanted: str) -> int:
        """A label's place in `labels`. None is the positive class."""
        if label is None and len(positive := self.classifier(wanted).positive) == 1:
            return positive[0]
        if label is None:
            raise UserError(
                f"{wanted} is about one class. Set class= to one of {listing(self.labels, 20)}."
            )
        known = Labels.in_order(list(map(str, self.classifier(wanted).labels)))
        if not known.has(str(label)):
            raise UserError(
                f"The model has no class {label}. {suggest(str(label), map(str, self.labels))}"
            )
        return known.number(str(label), wanted)

    def classifier(self, wanted: str) -> Classification:
        """The task, if it is one that has what is `wanted`."""
        if not isinstance(self.task, Classification):
            raise UserError(f"{wanted} is for classifiers, and this model finds spans.")
        return self.task
