"""From the user's files to labelled rows, each in its split."""

import hashlib
import json
import logging
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from tweetclf.arrays import Array, Ints
from tweetclf.data.columns import SOURCE_COLUMN, choose
from tweetclf.data.duplicates import group_duplicates
from tweetclf.data.gold.base import Gold
from tweetclf.data.gold.classes import Classes
from tweetclf.data.partition import Partition, partition
from tweetclf.data.roles import Columns
from tweetclf.data.source import Source
from tweetclf.data.splits import Split
from tweetclf.errors import UserError, listing
from tweetclf.text.cleaning import Cleaner
from tweetclf.text.extras import join_extras

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    """The rows of the training, validation and test files, in that order."""

    table: pd.DataFrame
    columns: Columns
    gold: Gold
    targets: Array
    groups: Ints  # Near-duplicates share a number.
    parts: Partition
    unlabelled_test: pd.DataFrame | None
    header: list[str]  # The training file's own columns.
    _cleaned: dict[str, list[str]] = field(default_factory=dict)

    def texts(self, rows: Ints) -> list[str]:
        """As a model reads them, with the extra columns in front."""
        table = self.table.iloc[rows]
        extras = [table[name].tolist() for name in self.columns.extra]
        return join_extras(table[self.columns.text].tolist(), extras)

    def cleaned(self, clean: Cleaner, rows: Ints) -> list[str]:
        """Each list of steps runs once, however many folds and jobs ask for it."""
        if (steps := repr(clean)) not in self._cleaned:
            self._cleaned[steps] = clean(self.texts(np.arange(len(self.table))))
        return [self._cleaned[steps][row] for row in rows.tolist()]

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        """Equal for two runs exactly when they can be compared row by row."""
        texts, parts = self.table[self.columns.text].tolist(), self.parts
        contents = {
            "data": [texts, self.targets.tolist(), self.gold.labels.names],
            "split": [rows.tolist() for fold in parts.folds for rows in (*fold[1:], parts.test)],
        }
        return {
            name: hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
            for name, content in contents.items()
        }


def load_corpus(source: Source, split: Split, kind: type[Gold] = Classes) -> Corpus:
    """The jobs of a sweep share one corpus, for as long as the files' contents stay the same."""
    return _load(source, split, kind, source.digest())


@lru_cache(maxsize=4)
def _load(source: Source, split: Split, kind: type[Gold], _digest: str) -> Corpus:
    columns, tables = source.read(kind)
    gold = kind(tables["train"], columns, f"Column {listing(columns.answers)} of {source.title}")
    unlabelled_test = None
    if "test" in tables and not any(tables["test"][n].str.strip().any() for n in columns.answers):
        unlabelled_test = tables.pop("test")
    encoded = (
        gold.encode(tables[name], f"data.{name.replace('train', 'path')}") for name in tables
    )
    targets, answered = map(np.concatenate, zip(*encoded, strict=True))
    table = pd.concat(tables.values(), ignore_index=True).fillna("")
    origins = np.repeat(list(tables), [len(part) for part in tables.values()])
    if not answered.all():
        log.info(f"Left out {np.sum(~answered):,} row(s) with {gold.lack}")
        origins[~answered] = ""
    if "val" in tables and "val" not in origins:
        raise UserError("data.val has no labelled row. Give a labelled file.")

    groups = group_duplicates(table[columns.text].tolist())
    named = None if split.group is None else _named_groups(table, split.group, groups)
    # Only the rows that are to be split decide the strata.
    strata, pool = np.zeros(len(table), np.int64), origins == "train"
    strata[pool] = gold.strata(targets[pool])
    parts = partition(origins, strata, groups, named, split)
    gold.check_split([targets[fold.train] for fold in parts.folds], targets[parts.val])
    header = [name for name in tables["train"].columns if name != SOURCE_COLUMN]
    corpus = Corpus(table, columns, gold, targets, groups, parts, unlabelled_test, header)
    _log_split(corpus)
    return corpus


def _named_groups(table: pd.DataFrame, column: str, duplicates: Ints) -> Ints:
    """Rows with an empty cell have nothing in common, so they are grouped as duplicates only."""
    cells = table[choose(table, "split.group", column)].str.strip().str.casefold()
    return np.where(cells == "", -1 - duplicates, pd.factorize(cells)[0])


def _log_split(corpus: Corpus) -> None:
    parts = corpus.parts
    sizes = {"train": len(parts.train), "val": len(parts.val), "test": len(parts.test)}
    if len(parts.folds) > 1:
        sizes = {f"in {len(parts.folds)} folds": len(parts.val), "test": len(parts.test)}
    copies = len(corpus.groups) - len(np.unique(corpus.groups))
    shown = ", ".join(f"{size:,} {name}" for name, size in sizes.items() if size)
    log.info(f"Split: {shown}; {copies:,} row(s) are near-duplicates of another")
