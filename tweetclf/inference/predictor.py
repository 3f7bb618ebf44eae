"""A saved model, from raw text to labels and probabilities."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from tweetclf.errors import UserError, listing
from tweetclf.inference.graph import Graph
from tweetclf.runs.model_folder import ModelFolder
from tweetclf.tasks.single_label import Floats
from tweetclf.text.cleaning import Cleaner

_CHUNK = 20_000  # Texts whose tokens are held in memory at once.


class Predictor:
    def __init__(self, folder: ModelFolder) -> None:
        try:
            manifest = folder.read()
            members = folder.members(manifest.folds)
            self._members = [(member.read_encoder(), Graph(member.graph)) for member in members]
        except UserError:
            raise
        except Exception as error:  # The native libraries' errors share no narrower base.
            raise UserError(
                f"The model in {folder.path} is damaged ({error}). Copy or train it again."
            ) from error
        self._clean = Cleaner(manifest.cleaning)
        self.task = manifest.task
        self.columns = manifest.columns

    @property
    def labels(self) -> list[int | str]:
        """The classes, in the order of `predict_proba`'s columns."""
        return list(self.task.labels)

    def predict(self, texts: Iterable[Any]) -> list[int | str]:
        """One label for each text. Takes strings, records or a DataFrame."""
        return self.task.decode(self.predict_proba(texts))

    def predict_proba(self, texts: Iterable[Any]) -> Floats:
        """One row for each text and one column for each of `labels`."""
        strings = self._strings(texts)
        total = np.zeros((len(strings), len(self.task.labels)))
        for start in range(0, len(strings), _CHUNK):
            cleaned = self._clean(strings[start : start + _CHUNK])
            for encode, graph in self._members:
                logits = graph.logits(encode(cleaned), len(self.task.labels))
                total[start : start + _CHUNK] += self.task.probabilities(logits)
        return total / len(self._members)

    def fold(self, number: int) -> Self:
        """The model of one fold, counted from 1. The whole model is the mean of its folds."""
        if not 1 <= number <= len(self._members):
            raise UserError(f"There is no fold {number}. Choose from 1 to {len(self._members)}.")
        one = copy.copy(self)
        one._members = [self._members[number - 1]]
        return one

    def _strings(self, texts: Any) -> list[str]:
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):
            texts = self._text_of(texts)
        if isinstance(texts, str):
            return [texts]
        return [text if isinstance(text, str) else self._string(text) for text in texts]

    def _string(self, value: Any) -> str:
        if isinstance(value, Mapping):
            value = self._text_of(value)
        if isinstance(value, str):
            return value
        if isinstance(value, Iterable):
            raise UserError(f"Expected a text, got {type(value).__name__}. Pass a list of strings.")
        # pandas reads an empty text as one of these, and a text of digits as a number.
        return "" if str(value) in ("None", "nan", "<NA>") else str(value)

    def _text_of(self, record: Any) -> Any:
        column = self.columns["text"]
        if column not in record:
            raise UserError(
                f"The model reads the column {column!r}, and the input has {listing(record)}. "
                "Rename the column, or pass the texts themselves."
            )
        return record[column]
