"""A saved model, from raw text to labels and probabilities."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from tweetclf.errors import UserError, listing
from tweetclf.inference.graph import Graph
from tweetclf.runs.model_folder import ModelFolder
from tweetclf.tasks.single_label import Floats
from tweetclf.text.cleaning import Cleaner, check_lengths

_CHUNK = 20_000  # Texts whose tokens are held in memory at once.


class Predictor:
    def __init__(self, folder: ModelFolder) -> None:
        try:
            manifest = folder.read()
            self._clean = Cleaner(**manifest.cleaning)
            members = folder.members(manifest.folds)
            self._members = [(member.read_encoder(), Graph(member.graph)) for member in members]
        except UserError:
            raise
        except Exception as error:  # The native libraries' errors share no narrower base.
            raise UserError(
                f"The model in {folder.path} is damaged ({error}). Copy or train it again."
            ) from error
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
        check_lengths(map(len, strings), "the input")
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
        if isinstance(texts, str):
            return [texts]
        is_table = isinstance(texts, Mapping) or hasattr(texts, "columns")
        items = [] if is_table else list(texts)
        if not is_table and all(isinstance(item, str) for item in items):
            return items

        import pandas as pd  # Plain strings have no need of it.

        from tweetclf.data.columns import Unclear, find_text
        from tweetclf.data.reading import read_frame

        if is_table:
            is_record = isinstance(texts, Mapping) and any(
                isinstance(v, str) for v in texts.values()
            )
            frame = pd.DataFrame([texts] if is_record else texts)
        elif all(isinstance(item, Mapping) for item in items):
            frame = pd.DataFrame(items)
        elif all(map(pd.api.types.is_scalar, items)):  # pandas makes numbers and NaN of some texts.
            frame = pd.DataFrame({self.columns["text"]: items}, dtype=object)
        else:
            raise UserError("Pass a list of strings, a list of records, or a DataFrame.")
        if not len(frame):
            return []
        table = read_frame(frame)
        try:
            return table[find_text(table, self.columns["text"])].tolist()
        except Unclear:
            raise UserError(
                f"The model reads the column {self.columns['text']!r}, and the input has "
                f"{listing(table.columns)}. Rename the column, or pass the texts themselves."
            ) from None
