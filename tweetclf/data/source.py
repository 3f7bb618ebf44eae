"""The `data.` settings: which files are read, and which of their columns."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tweetclf.data import columns
from tweetclf.data.files import list_files, read_path
from tweetclf.data.labels import Labels
from tweetclf.data.named.catalogue import DataSet, open_data_set
from tweetclf.data.reading import STANDARD_INPUT, Reader
from tweetclf.errors import UserError, listing
from tweetclf.text.cleaning import check_lengths

log = logging.getLogger(__name__)

SAMPLE = Path(__file__).parent / "sample" / "model_written_tweets.csv"

_HELD_OUT = ["val", "test"]


class Columns(NamedTuple):
    text: str
    label: str
    id: str | None


@dataclass(frozen=True)
class Source:
    path: str | None = None
    val: str | None = None
    test: str | None = None
    name: str | None = None
    task: str | None = None
    dir: str | None = None
    text: str | None = None
    label: str | None = None
    id: str | None = None
    encoding: str | None = None
    sep: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        for key in "path", "val", "test", "dir":
            if getattr(self, key) == "":
                raise UserError(f"data.{key}= is empty. Give it a path, or leave it out.")

    @property
    def title(self) -> str:
        return self.path or (f"data={self.name}" if self.name else "the built-in sample")

    def digest(self) -> str:
        """Changes whenever the content of one of the files does."""
        paths = self._paths().values()
        if STANDARD_INPUT in paths:
            raise UserError("Only prediction reads standard input. Save the rows as a file.")
        files = [file for path in paths for file in list_files(path)]
        digest = hashlib.sha256()
        for file in files + (data_set.files() if (data_set := self._data_set()) else []):
            with file.open("rb") as content:
                digest.update(bytes(file) + hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()

    def read(self, needs_label: bool = True) -> tuple[Columns, dict[str, pd.DataFrame]]:
        """Return the table of each given split, under the training file's column names."""
        if self.path is None and self.name is None:
            log.info("No data.path=, so this is the built-in, model-written sample")
        data_set, paths = self._data_set(), self._paths()
        tables = data_set.read() if data_set else {}
        if "train" in paths:
            tables["train"] = read_path(paths.pop("train"), self._reader())
        table = tables["train"]
        if table.empty:
            raise UserError(
                f"{self.title} has a header and no rows. Give a file of labelled texts."
            )
        text, key = self._text_and_id(table)
        found = Columns(text, self._label(table, text, key, needs_label), key)
        log.info(
            f"Columns: text={text}, label={found.label or '(none)'}, id={key or '(row number)'}"
        )
        tables |= {split: read_path(path, self._reader(found)) for split, path in paths.items()}
        held = {s: self._like(tables[s], table, found, s) for s in _HELD_OUT if s in tables}
        return found, {"train": table, **held}

    def read_unlabelled(self, trained: Columns) -> tuple[pd.DataFrame, str, str | None]:
        """Return the table with its text and id columns, by default those used in training."""
        table = read_path(self._paths()["train"], self._reader(trained))
        text, key = self._text_and_id(table, trained)
        log.info(f"Columns: text={text}, id={key or '(row number)'}")
        return table, text, key

    def _data_set(self) -> DataSet | None:
        if self.name is None and (self.dir or self.task):
            raise UserError("data.dir= and data.task= belong to a named data set. Set data= too.")
        if self.name is not None and self.path is not None:
            raise UserError(f"data={self.name} takes data.dir=, not data.path=. Leave one out.")
        return None if self.name is None else open_data_set(self.name, self.task, self.dir)

    def _paths(self) -> dict[str, Path]:
        train = self.path or (None if self.name else SAMPLE)
        paths = {"train": train, "val": self.val, "test": self.test}
        return {split: Path(path) for split, path in paths.items() if path}

    def _reader(self, trained: Columns | None = None) -> Reader:
        names = [name for name in (self.text, self.label, self.id, *(trained or ())) if name]
        return Reader(self.encoding, self.sep, self.sheet, names)

    def _text_and_id(
        self, table: pd.DataFrame, trained: Columns | None = None
    ) -> tuple[str, str | None]:
        if self.text is not None:
            text = columns.choose(table, "data.text", self.text)
        else:
            text = columns.find_text(table, trained and trained.text)
        check_lengths(table[text].str.len(), f"column {text} of {self.title}")
        if self.id is not None:
            return text, columns.choose(table, "data.id", self.id)
        return text, columns.find_id(table, trained and trained.id)

    def _label(self, table: pd.DataFrame, text: str, key: str | None, needed: bool) -> str:
        """Returns "" where none is needed and none is clear."""
        if self.label is not None:
            if (label := columns.choose(table, "data.label", self.label)) == text:
                raise UserError(f"Column {text} cannot be text and label. Set data.text=.")
            return label
        try:
            return columns.find_label(table, taken=[text, key])
        except columns.Unclear as error:
            if needed:
                raise
            log.info(str(error))
            return ""

    def _like(
        self, table: pd.DataFrame, training: pd.DataFrame, trained: Columns, split: str
    ) -> pd.DataFrame:
        """A held-out table, with its text, label and id under the training file's names."""
        if set(table.columns) == set(training.columns) and trained.label:
            text, key = trained.text, trained.id
        else:
            text, key = columns.find_text(table, trained.text), columns.find_id(table, trained.id)
        check_lengths(table[text].str.len(), f"column {text} of data.{split}")
        label = trained.label and _label_like(table.drop(columns=text), training[trained.label])
        if not label and split == "val" and trained.label:
            raise UserError(
                f"data.val has no column {trained.label}, only {listing(table.columns)}. "
                "Name its label column as the training file does."
            )
        log.info(f"Columns of data.{split}: text={text}, label={label or '(none)'}")
        renamed = {trained.label: table[label] if label else "", trained.text: table[text]}
        return table.assign(**renamed, **({trained.id: table[key]} if trained.id and key else {}))


def _label_like(table: pd.DataFrame, trained: pd.Series) -> str | None:
    """The column of the same name, or else the only one that holds the same labels."""
    if found := columns.named(table, [str(trained.name)]):
        return found[0]
    labels = Labels(trained.unique().tolist())
    cells = {name: set(table[name].unique()) - {""} for name in table.columns}
    found = [name for name in cells if len(cells[name]) > 1 and all(map(labels.has, cells[name]))]
    return found[0] if len(found) == 1 else None
