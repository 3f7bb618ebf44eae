"""From the user's files to labelled rows, each in one split."""

import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tweetclf.data.duplicates import group_duplicates
from tweetclf.data.labels import UNLABELLED, Labels
from tweetclf.data.source import Columns, Source
from tweetclf.data.splits import Ints, Split, hold_out
from tweetclf.errors import UserError, listing

log = logging.getLogger(__name__)

SPLITS = ("train", "val", "test")


@dataclass(frozen=True)
class Corpus:
    """The rows of the training, validation and test files, in that order."""

    table: pd.DataFrame
    columns: Columns
    labels: Labels
    targets: Ints
    groups: Ints
    splits: NDArray[np.str_]  # A row that is in no split has "".
    unlabelled_test: pd.DataFrame | None

    def rows(self, *splits: str) -> Ints:
        return np.flatnonzero(np.isin(self.splits, splits))

    def texts(self, rows: Ints) -> list[str]:
        return self.table[self.columns.text].iloc[rows].tolist()

    def class_sizes(self, split: str) -> Ints:
        return np.bincount(self.targets[self.rows(split)], minlength=len(self.labels.names))

    def fingerprints(self) -> dict[str, str]:
        """Equal for two runs exactly when they can be compared row by row."""
        parts = {
            "data": [self.table[self.columns.text].tolist(), self.targets.tolist()],
            "split": self.splits.tolist(),
        }
        return {
            name: hashlib.sha256(json.dumps(part).encode()).hexdigest()[:16]
            for name, part in parts.items()
        }


def load_corpus(source: Source, split: Split) -> Corpus:
    columns, tables = source.read()
    labels = Labels(tables["train"][columns.label].tolist())
    unlabelled_test = None
    if "test" in tables and not tables["test"][columns.label].str.strip().any():
        unlabelled_test = tables.pop("test")
    targets = np.concatenate(
        [
            labels.encode(part[columns.label].tolist(), f"data.{name}")
            for name, part in tables.items()
        ]
    )
    table = pd.concat(tables.values(), ignore_index=True)
    splits = np.repeat(list(tables), [len(part) for part in tables.values()])
    if unlabelled := np.sum(targets == UNLABELLED):
        log.info(f"Left out {unlabelled:,} row(s) with no label")
        splits[targets == UNLABELLED] = ""
    _check_classes(labels, np.sum(splits == "train"), columns.label, source.file)

    groups = group_duplicates(table[columns.text].tolist())
    _drop_copies_of_given_rows(splits, groups)
    # The test rows come first, so that they stay the same whatever split.val is.
    test = 0.0 if "test" in tables else split.test
    val = 0.0 if "val" in tables else split.val / (1 - test)
    for name, share in ("test", test), ("val", val):
        pool = np.flatnonzero(splits == "train")
        splits[pool[hold_out(targets[pool], groups[pool], share, split.seed)]] = name
        if (share or (name in tables)) and name not in splits:
            raise UserError(
                f"There are too few distinct labelled texts for a {name} split. "
                f"Add rows, or do without it: split.{name}=0 and no data.{name}=."
            )

    corpus = Corpus(table, columns, labels, targets, groups, splits, unlabelled_test)
    _check_split(corpus)
    return corpus


def _check_classes(labels: Labels, rows: np.integer, column: str, path: Path) -> None:
    classes = len(labels.names)
    if classes < 2:
        found = f"only the class {labels.names[0]!r}" if classes else "no labels"
        raise UserError(
            f"Column {column} of {path} holds {found}, and training needs two classes or more. "
            "Add rows of another class, or set data.label= to another column."
        )
    if classes > max(20, rows / 2):
        raise UserError(
            f"Column {column} of {path} holds {classes:,} different values in {rows:,} rows, "
            "so they are not classes. Set data.label= to another column."
        )


def _drop_copies_of_given_rows(splits: NDArray[np.str_], groups: Ints) -> None:
    """The user's own validation and test files stay whole, so the training file gives way."""
    copies = (splits == "train") & np.isin(groups, groups[np.isin(splits, ("val", "test"))])
    if copies.any():
        log.info(f"Left out {copies.sum():,} training row(s) that copy a validation or test row")
        splits[copies] = ""


def _check_split(corpus: Corpus) -> None:
    names = np.array(corpus.labels.names)
    if len(lost := names[corpus.class_sizes("train") == 0]):
        raise UserError(
            f"Every training row of class {listing(lost)} copies a validation or test row. "
            "Give data.val= and data.test= files that differ from data.path=."
        )
    sizes = ", ".join(f"{len(rows):,} {name}" for name in SPLITS if len(rows := corpus.rows(name)))
    copies = len(corpus.groups) - len(np.unique(corpus.groups))
    log.info(f"Split: {sizes}; {copies:,} near-duplicate(s), each kept with its original")
    if "val" in corpus.splits and len(rare := names[corpus.class_sizes("val") == 0]):
        log.info(f"Class {listing(rare)} has no validation row, so it is used for training only")
