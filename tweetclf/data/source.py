"""The user's files, and which of their columns are read."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tweetclf.data import columns
from tweetclf.data.files import SOURCE_COLUMN, list_files, read_files
from tweetclf.data.reading import read_table
from tweetclf.errors import UserError, listing

log = logging.getLogger(__name__)

SAMPLE = Path(__file__).parent / "sample" / "model_written_tweets.csv"


class Columns(NamedTuple):
    text: str
    label: str
    id: str | None


@dataclass(frozen=True)
class Source:
    path: str | None = None
    val: str | None = None
    test: str | None = None
    text: str | None = None
    label: str | None = None
    id: str | None = None
    encoding: str | None = None
    sep: str | None = None

    @property
    def file(self) -> Path:
        return SAMPLE if self.path is None else Path(self.path)

    def digest(self) -> str:
        """Changes whenever the content of one of the files does."""
        digest = hashlib.sha256()
        for path in self.file, *map(Path, filter(None, (self.val, self.test))):
            for file in list_files(path):
                digest.update(bytes(file) + hashlib.sha256(file.read_bytes()).digest())
        return digest.hexdigest()

    def read(self) -> tuple[Columns, dict[str, pd.DataFrame]]:
        """Return the table of each given split, under the training file's column names."""
        if self.path is None:
            log.info("No data.path=, so this run uses the built-in, model-written sample")
        table = self._table(self.file)
        if table.empty:
            raise UserError(f"{self.file} has a header and no rows. Give a file of labelled texts.")
        text, key = self._text_and_id(table)
        if self.label is None:
            label = columns.find_label(table, taken=[text, key, SOURCE_COLUMN])
        else:
            label = columns.choose(table, "data.label", self.label)
        if label == text:
            raise UserError(
                f"Column {text} cannot be text and label. Set data.text= or data.label=."
            )
        found = Columns(text, label, key)
        log.info(f"Columns: text={text}, label={label}, id={key or '(row number)'}")
        tables = {"train": table}
        for split, path in ("val", self.val), ("test", self.test):
            if path is not None:
                tables[split] = self._like(found, split, Path(path))
        return found, tables

    def read_unlabelled(self, trained: Columns) -> tuple[pd.DataFrame, str, str | None]:
        """Return the table with its text and id columns, by default those used in training."""
        table = self._table(self.file, trained)
        text, key = self._text_and_id(table, trained)
        log.info(f"Columns: text={text}, id={key or '(row number)'}")
        return table, text, key

    def _table(self, path: Path, trained: Columns | None = None) -> pd.DataFrame:
        names = [name for name in (self.text, self.label, self.id, *(trained or ())) if name]
        return read_files(path, lambda file: read_table(file, self.encoding, self.sep, names))

    def _text_and_id(
        self, table: pd.DataFrame, trained: Columns | None = None
    ) -> tuple[str, str | None]:
        if self.text is not None:
            text = columns.choose(table, "data.text", self.text)
        else:
            text = _text(table, trained and trained.text)
        if self.id is not None:
            return text, columns.choose(table, "data.id", self.id)
        return text, _same(table, trained and trained.id) or columns.find_id(table)

    def _like(self, trained: Columns, split: str, path: Path) -> pd.DataFrame:
        table = self._table(path, trained)
        text = _text(table, trained.text)
        key = _same(table, trained.id) or columns.find_id(table)
        rest = table.drop(columns=text)
        label = next(iter(columns.named(rest, [trained.label, *columns.LABEL_NAMES])), None)
        if label is None and split == "val":
            raise UserError(
                f"data.val={path} has no column {trained.label}, only {listing(table.columns)}. "
                "Name its label column as the training file does."
            )
        table[trained.label], table[trained.text] = table[label] if label else "", table[text]
        if trained.id and key:
            table[trained.id] = table[key]
        return table


def _text(table: pd.DataFrame, name: str | None) -> str:
    return _same(table, name) or columns.find_text(
        table.drop(columns=SOURCE_COLUMN, errors="ignore")
    )


def _same(table: pd.DataFrame, name: str | None) -> str | None:
    """The column of this name. A position from a file without a header names nothing."""
    if name is None or name.isdecimal():
        return None
    return next(iter(columns.named(table, [name])), None)
