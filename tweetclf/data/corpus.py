"""From the user's files to labelled rows, each in its split."""

import hashlib
import json
import logging
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from tweetclf.data.columns import choose
from tweetclf.data.duplicates import group_duplicates
from tweetclf.data.labels import MOST_CLASSES, UNLABELLED, Labels, is_id_like
from tweetclf.data.partition import Partition, partition
from tweetclf.data.source import Columns, Source
from tweetclf.data.splits import Ints, Split
from tweetclf.errors import UserError, listing
from tweetclf.text.cleaning import Cleaner

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    """The rows of the training, validation and test files, in that order."""

    table: pd.DataFrame
    columns: Columns
    labels: Labels
    targets: Ints
    groups: Ints  # Near-duplicates share a number.
    parts: Partition
    unlabelled_test: pd.DataFrame | None
    _cleaned: dict[str, list[str]] = field(default_factory=dict)

    def texts(self, rows: Ints) -> list[str]:
        return self.table[self.columns.text].iloc[rows].tolist()

    def cleaned(self, clean: Cleaner, rows: Ints) -> list[str]:
        """Each list of steps runs once, however many folds and jobs ask for it."""
        if (steps := repr(clean)) not in self._cleaned:
            self._cleaned[steps] = clean(self.table[self.columns.text].tolist())
        return [self._cleaned[steps][row] for row in rows.tolist()]

    def class_sizes(self, rows: Ints) -> Ints:
        return np.bincount(self.targets[rows], minlength=len(self.labels.names))

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        """Equal for two runs exactly when they can be compared row by row."""
        texts, parts = self.table[self.columns.text].tolist(), self.parts
        contents = {
            "data": [texts, self.targets.tolist(), self.labels.names],
            "split": [rows.tolist() for fold in parts.folds for rows in (*fold[1:], parts.test)],
        }
        return {
            name: hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
            for name, content in contents.items()
        }


def load_corpus(source: Source, split: Split) -> Corpus:
    """The jobs of a sweep share one corpus, for as long as the files' contents stay the same."""
    return _load(source, split, source.digest())


@lru_cache(maxsize=4)
def _load(source: Source, split: Split, _digest: str) -> Corpus:
    columns, tables = source.read()
    labels = Labels(tables["train"][columns.label].tolist())
    unlabelled_test = None
    if "test" in tables and not tables["test"][columns.label].str.strip().any():
        unlabelled_test = tables.pop("test")
    targets = np.concatenate(
        [labels.encode(tables[name][columns.label].tolist(), f"data.{name}") for name in tables]
    )
    table = pd.concat(tables.values(), ignore_index=True).fillna("")
    origins = np.repeat(list(tables), [len(part) for part in tables.values()])
    if unlabelled := np.sum(targets == UNLABELLED):
        log.info(f"Left out {unlabelled:,} row(s) with no label")
        origins[targets == UNLABELLED] = ""
    _check_classes(
        labels, int(np.sum(origins == "train")), f"Column {columns.label} of {source.title}"
    )
    if "val" in tables and "val" not in origins:
        raise UserError("data.val has no labelled row. Give a labelled file.")

    groups = group_duplicates(table[columns.text].tolist())
    named = None if split.group is None else _named_groups(table, split.group, groups)
    parts = partition(origins, targets, groups, named, split)
    corpus = Corpus(table, columns, labels, targets, groups, parts, unlabelled_test)
    _check_folds(corpus)
    return corpus


def _check_classes(labels: Labels, rows: int, place: str) -> None:
    classes = len(labels.names)
    if classes < 2:
        found = f"only the class {labels.names[0]!r}" if classes else "no labels"
        raise UserError(
            f"{place} holds {found}, and training needs two classes or more. "
            "Add rows of another class, or set data.label= to another column."
        )
    if is_id_like(classes, rows):
        raise UserError(
            f"{place} holds {classes:,} different values in {rows:,} rows, "
            "so it looks like an id, not a label. Set data.label= to another column."
        )
    if classes > MOST_CLASSES:
        raise UserError(
            f"{place} holds {classes:,} classes, and the limit is {MOST_CLASSES:,}. "
            "Merge the rare ones, or set data.label= to another column."
        )


def _named_groups(table: pd.DataFrame, column: str, duplicates: Ints) -> Ints:
    """Rows with an empty cell have nothing in common, so they are grouped as duplicates only."""
    cells = table[choose(table, "split.group", column)].str.strip().str.casefold()
    return np.where(cells == "", -1 - duplicates, pd.factorize(cells)[0])


def _check_folds(corpus: Corpus) -> None:
    names, parts = np.array(corpus.labels.names), corpus.parts
    for fold in parts.folds:
        missing = names[corpus.class_sizes(fold.train) == 0]
        if len(names) - len(missing) < 2:
            raise UserError(
                f"No training row of class {listing(missing)} is left once the held-out rows and "
                "their copies are set aside. Add rows, or change split.group= or data.val=."
            )
        if len(missing):
            log.info(f"Fold {fold.number} has no training row of class {listing(missing)}")
    sizes = {"train": len(parts.train), "val": len(parts.val), "test": len(parts.test)}
    if len(parts.folds) > 1:
        sizes = {f"in {len(parts.folds)} folds": len(parts.val), "test": len(parts.test)}
    copies = len(corpus.groups) - len(np.unique(corpus.groups))
    shown = ", ".join(f"{size:,} {name}" for name, size in sizes.items() if size)
    log.info(f"Split: {shown}; {copies:,} row(s) are near-duplicates of another")
    if len(parts.val) and len(rare := names[corpus.class_sizes(parts.val) == 0]):
        log.info(f"Class {listing(rare)} has no validation row, so it is used for training only")
