"""Any number of labels for each row: a 0/1 column for each, or one column of lists."""

import ast
import logging
import re

import numpy as np
import pandas as pd

from tweetclf.arrays import Array, Ints
from tweetclf.data.columns import (
    LABEL_NAMES,
    MARKS,
    Given,
    choose,
    find_label,
    find_marks,
    named,
)
from tweetclf.data.gold.base import Gold
from tweetclf.data.labels import Labels, check_count
from tweetclf.data.roles import Columns
from tweetclf.errors import UserError, listing

log = logging.getLogger(__name__)

_LIST_NAMES = ("labels", "label", "tags", "emotions", "topics", "categories", "classes")
_SEPARATOR = re.compile(r"[,;|]")
_COMMON = 10  # A set of labels that has this many rows is a stratum of its own.


class LabelSets(Gold):
    def __init__(self, table: pd.DataFrame, columns: Columns, place: str) -> None:
        self.columns, self.is_listed = columns.answers, isinstance(columns.label, str)
        cells = table[self.columns].map(str.strip)
        if self.is_listed:
            lists = cells.iloc[:, 0]
            self.labels = Labels([label for cell in lists for label in _items(cell)])
            check_count(self.labels, len(table), place)
            self.spells_none = bool(lists.str.startswith("[").any())
        else:
            self.labels = Labels.in_order(self.columns)
            self.spells_none = bool(
                cells.map(lambda c: c and not MARKS.get(c.casefold())).any(axis=None)
            )
        if not self.spells_none and (blank := (cells == "").all(axis=1).sum()):
            log.info(f"{blank:,} row(s) with empty label cells count as having none of the labels")

    @staticmethod
    def find(table: pd.DataFrame, known: Columns, label: Given, span: str | None) -> Columns:
        if span is not None:
            raise UserError(
                "data.span= is the answer of a span task. Set task=span, or leave it out."
            )
        if label is not None:
            given = [label] if isinstance(label, str) else label
            found = list(dict.fromkeys(choose(table, "data.label", name) for name in given))
        elif len(found := find_marks(table, known.names)) < 2 or named(table, ["labels"]):
            found = named(table, (*_LIST_NAMES, *LABEL_NAMES))[:1] or [
                find_label(table, known.names)
            ]
        return known._replace(label=found[0] if len(found) == 1 else tuple(found))

    def encode(self, table: pd.DataFrame, place: str) -> tuple[Array, Array]:
        cells = table[self.columns].map(str.strip)
        targets = np.zeros((len(table), len(self.labels.names)), bool)
        if self.is_listed:
            for cell, rows in cells.groupby(self.columns[0]).indices.items():
                for label in _items(str(cell)):
                    targets[rows, self.labels.number(label, place)] = True
        else:
            for number, name in enumerate(self.columns):
                marks = cells[name].str.casefold().map(MARKS)
                if marks.isna().any():
                    raise UserError(
                        f"Column {name} of {place} holds {cells[name][marks.isna()].iloc[0]!r}. "
                        "A label's column holds 0 and 1. Mend it, or choose others with data.label=."
                    )
                targets[:, number] = marks
        # Where "none of them" is written as 0 or [], an empty row has not been labelled.
        return targets, (cells != "").any(axis=1).to_numpy() | (not self.spells_none)

    def strata(self, targets: Array) -> Ints:
        """A row's set of labels if that is common, and else its rarest label."""
        _, sets, sizes = np.unique(targets, axis=0, return_inverse=True, return_counts=True)
        rarest = np.where(targets, targets.sum(axis=0), len(targets) + 1).argmin(axis=1)
        return np.where(sizes[sets] >= _COMMON, targets.shape[1] + sets, rarest)

    @classmethod
    def kinds(cls, table: pd.DataFrame, columns: Columns) -> list[str]:
        gold = cls(table, columns, f"Column {listing(columns.answers)}")
        names, (targets, answered) = (
            np.array(gold.labels.names, str),
            gold.encode(table, "data.path"),
        )
        sets = pd.Series([", ".join(names[row]) or "(none)" for row in targets])
        sets[sets.map(sets.value_counts()) < _COMMON] = "(rare sets of labels)"
        return sets.where(answered, "").tolist()

    def check_split(self, trained: list[Array], validated: Array) -> None:
        for fold, targets in enumerate(trained, start=1):
            if len(lacked := np.array(self.labels.names)[~targets.any(axis=0)]):
                log.info(f"Fold {fold} has no training row with the label {listing(lacked)}")


def _items(cell: str) -> list[str]:
    """The labels in `["a", "b"]`, `['a' 'b']`, `[a, b]` or `a, b`."""
    if cell.startswith("[") and cell.endswith("]"):
        try:
            return [
                str(each) for each in ast.literal_eval(re.sub(r"'\s+'", "','", cell)) if each != ""
            ]
        except (ValueError, SyntaxError):
            cell = cell[1:-1]
    return [label for label in map(str.strip, _SEPARATOR.split(cell)) if label]
