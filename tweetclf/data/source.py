"""The `data.` settings: which files are read, and which of their columns."""

import hashlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from tweetclf.data import columns
from tweetclf.data.files import list_files, read_path, stream_path
from tweetclf.data.gold.base import Gold
from tweetclf.data.gold.classes import Classes
from tweetclf.data.named.catalogue import DataSet, open_data_set
from tweetclf.data.reading import STANDARD_INPUT, Reader
from tweetclf.data.roles import Columns
from tweetclf.errors import UserError, listing
from tweetclf.text.cleaning import check_lengths

log = logging.getLogger(__name__)

SAMPLE = Path(__file__).parent / "sample" / "model_written_tweets.csv"

_HELD_OUT = ["val", "test"]


@dataclass(frozen=True)
class Source:
    path: str | None = None
    val: str | None = None
    test: str | None = None
    name: str | None = None
    task: str | None = None
    dir: str | None = None
    text: str | None = None
    label: columns.Given = None
    span: str | None = None
    extra: columns.Given = None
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

    def read(
        self, gold: type[Gold] = Classes, needs_label: bool = True
    ) -> tuple[Columns, dict[str, pd.DataFrame]]:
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
        found = self._answers(table, self._inputs(table), gold, needs_label)
        log.info(f"Columns: {_in_words(found)}")
        tables |= {split: read_path(path, self._reader(found)) for split, path in paths.items()}
        held = {s: _like(tables[s], table, found, gold, s) for s in _HELD_OUT if s in tables}
        return found, {"train": table, **held}

    def stream(self, trained: Columns) -> tuple[Columns, int, Iterator[pd.DataFrame]]:
        """The columns that stand for those used in training, the rows' number, and the rows."""
        _, rows, chunks = stream_path(self._paths()["train"], self._reader(trained))
        first = next(chunks)
        while rows and first.empty:  # The first file of several may have only a header.
            first = next(chunks)
        found = self._inputs(first, trained)
        log.info(f"Columns: {_in_words(found)}")
        return found, rows, chain([first], chunks)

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
        names = [self.text, self.id, self.span, *_several(self.label), *_several(self.extra)]
        names += trained.names if trained else []
        return Reader(self.encoding, self.sep, self.sheet, list(filter(None, names)))

    def _inputs(self, table: pd.DataFrame, trained: Columns | None = None) -> Columns:
        """The columns that a model is given: the user's choices, or else those like `trained`."""
        extra = [columns.choose(table, "data.extra", name) for name in _several(self.extra)]
        if trained and len(extra) != len(trained.extra):
            if extra:
                raise UserError(
                    f"The model reads {len(trained.extra)} extra column(s). Name as many."
                )
            extra = columns.find_extras(table, trained.extra, self.title)
        if self.text is not None:
            text = columns.choose(table, "data.text", self.text)
        else:
            text = columns.find_text(table.drop(columns=extra), trained and trained.text)
        check_lengths(table[text].str.len(), f"column {text} of {self.title}")
        key = columns.find_id(table, trained and trained.id)
        if self.id is not None:
            key = columns.choose(table, "data.id", self.id)
        return Columns(text, "", key, tuple(extra))

    def _answers(
        self, table: pd.DataFrame, inputs: Columns, gold: type[Gold], needed: bool
    ) -> Columns:
        try:
            found = gold.find(table, inputs, self.label, self.span)
        except columns.Unclear as error:
            if needed:
                raise
            log.info(str(error))
            return inputs
        if found.text in found.answers:
            raise UserError(f"Column {found.text} cannot be text and label. Set data.text=.")
        for name in set(found.extra) & {found.text, *found.answers}:
            raise UserError(f"Column {name} is the text or the answer. Take it out of data.extra=.")
        return found


def _several(given: columns.Given) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else given or ()


def _in_words(found: Columns) -> str:
    parts = {
        "text": found.text,
        "label": listing(found.answers, 20),
        "id": found.id or "(row number)",
        "extra": listing(found.extra),
    }
    return ", ".join(f"{role}={name}" for role, name in parts.items() if name)


def _like(
    table: pd.DataFrame, training: pd.DataFrame, trained: Columns, gold: type[Gold], split: str
) -> pd.DataFrame:
    """A held-out table, with its columns under the training file's names."""
    if set(table.columns) == set(training.columns) and trained.label:
        found = trained
        check_lengths(table[found.text].str.len(), f"column {found.text} of data.{split}")
    else:
        found = Source(f"data.{split}")._inputs(table, trained)
    rest = table.drop(columns=[found.text, *found.extra])
    answers = {name: gold.find_like(rest, training[name]) for name in trained.answers}
    lacking = [name for name, own in answers.items() if own is None]
    if lacking and (split == "val" or len(lacking) < len(answers)):
        raise UserError(
            f"data.{split} has no column {listing(lacking)}, only {listing(table.columns)}. "
            "Name its label column as the training file does."
        )
    shown = listing(filter(None, answers.values())) or "(none)"
    log.info(f"Columns of data.{split}: text={found.text}, label={shown}")
    names = answers | dict(
        zip([trained.text, *trained.extra], [found.text, *found.extra], strict=True)
    )
    names |= {trained.id: found.id} if trained.id and found.id else {}
    return table.assign(**{name: table[own] if own else "" for name, own in names.items()})
