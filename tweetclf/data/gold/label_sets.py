"""Any number of labels for each row: a 0/1 column for each, or one column of lists."""

import ast
import json
import logging
import re

import numpy as np
import pandas as pd

from tweetclf.arrays import Array, Ints
from tweetclf.data.columns import (
    LABEL_NAMES,
    Given,
    Unclear,
    as_mark,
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
_LIST = re.compile(r"[\[({](.*)[\])}]|set\(\)", re.DOTALL)
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|(?<!\w)'(?:[^'\\]|\\.)*'""")
_HOT = {"0", "1", "0.", "1.", "0.0", "1.0", "true", "false"}
_COMMON = 10  # A set of labels that has this many rows is a stratum of its own.


class LabelSets(Gold):
    def __init__(self, table: pd.DataFrame, columns: Columns, place: str) -> None:
        self.columns, self.is_listed = columns.answers, isinstance(columns.label, str)
        cells = table[self.columns].map(str.strip)
        if self.is_listed:
            lists = cells.iloc[:, 0]
            filled = [_items(cell) for cell in lists if cell]
            self.is_hot = _is_multi_hot(filled)
            places = [str(n) for n in range(len(filled[0]))] if self.is_hot else []
            self.labels = Labels(places or [label for items in filled for label in items])
            check_count(self.labels, len(table), place)
            self.spells_none = bool(self.is_hot or any(map(_LIST.fullmatch, lists)))
        else:
            self.labels = Labels.in_order(self.columns)
            self.spells_none = bool(cells.map(lambda c: c and not as_mark(c)).any(axis=None))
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
        elif len(found := find_marks(table, known.names)) < 2:
            found = named(table, (*_LIST_NAMES, *LABEL_NAMES))[:1] or [
                find_label(table, known.names)
            ]
        elif lists := [name for name in named(table, _LIST_NAMES) if name not in found]:
            raise Unclear(
                "It is not clear which columns hold the labels. "
                f"Set data.label={lists[0]} or data.label=[{','.join(found)}]."
            )
        return known._replace(label=found[0] if len(found) == 1 else tuple(found))

    def encode(self, table: pd.DataFrame, place: str) -> tuple[Array, Array]:
        cells = table[self.columns].map(str.strip)
        targets = np.zeros((len(table), len(self.labels.names)), bool)
        if self.is_listed:
            for cell, rows in cells.groupby(self.columns[0]).indices.items():
                items = _items(str(cell))
                if self.is_hot:
                    items = [str(n) for n, item in enumerate(items) if item[0] in "1tT"]
                for label in items:
                    targets[rows, self.labels.number(label, place)] = True
        else:
            for number, name in enumerate(self.columns):
                marks = cells[name].map(as_mark)
                if marks.isna().any():
                    raise UserError(
                        f"Column {name} of {place} holds {cells[name][marks.isna()].iloc[0]!r}. "
                        "A label's column holds 0 and 1. Mend it, or set data.label=."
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
    """The labels in `a, b`, or in a list as JSON, Python or NumPy writes it."""
    if not (listed := _LIST.fullmatch(cell)):
        return [label for label in map(str.strip, _SEPARATOR.split(cell)) if label]
    inner = listed[1] or ""
    if quoted := _QUOTED.findall(inner):
        return [label for label in map(_unquoted, quoted) if label.strip()]
    return _items(",".join(inner.split()) if re.fullmatch(r"[-\d.\s]+", inner) else f"{inner},")


def _unquoted(item: str) -> str:
    try:
        return str(json.loads(item) if item[0] == '"' else ast.literal_eval(item))
    except (ValueError, SyntaxError):
        return item[1:-1]


def _is_multi_hot(lists: list[list[str]]) -> bool:
    """Lists such as [0, 1, 0] have a place for each label."""
    marks = {item.casefold() for items in lists for item in items}
    return len(set(map(len, lists))) == 1 and len(lists[0]) > 1 and marks <= _HOT
