"""A saved model, from raw text to labels and probabilities."""

from collections.abc import Iterable, Mapping
from typing import Any

from tweetclf.errors import UserError, listing
from tweetclf.inference.graph import Graph
from tweetclf.runs.model_folder import ModelFolder
from tweetclf.tasks.single_label import Floats
from tweetclf.text.cleaning import Cleaner
from tweetclf.text.tokens import tokenize


class Predictor:
    def __init__(self, folder: ModelFolder) -> None:
        try:
            manifest, self._tokenizer = folder.read()
            self._graph = Graph(folder.graph)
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
        tokens = tokenize(self._tokenizer, self._clean(self._strings(texts)))
        return self.task.probabilities(self._graph.logits(tokens, len(self.task.labels)))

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
