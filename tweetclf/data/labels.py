"""Telling which spellings of a label are the same class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Self

import numpy as np

from tweetclf.arrays import Ints
from tweetclf.errors import UserError, listing

UNLABELLED = -1
MOST_CLASSES = 1000

_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


class Labels:
    """The classes in a column, each under its most common spelling."""

    def __init__(self, cells: Sequence[str]) -> None:
        spellings: dict[Decimal | str, str] = {}
        for cell, _ in Counter(cell.strip() for cell in cells).most_common():
            if cell:
                spellings.setdefault(_identity(cell), cell)
        order = sorted(spellings, key=lambda identity: (isinstance(identity, str), identity))
        self._numbers = {identity: number for number, identity in enumerate(order)}
        # A column with gaps comes out of pandas as 1.0 and 0.0.
        names = [re.sub(r"^(-?[0-9]+)\.0+$", r"\1", spellings[identity]) for identity in order]
        whole = all(map(_INTEGER.fullmatch, names))
        self.names: list[int | str] = [int(name) if whole else name for name in names]

    @classmethod
    def in_order(cls, names: Sequence[str]) -> Self:
        """Labels that are the names of columns keep the columns' order and spelling."""
        labels = cls([])
        labels.names = list(names)
        labels._numbers = {_identity(name): number for number, name in enumerate(names)}
        return labels

    def encode(self, cells: Sequence[str], place: str) -> Ints:
        numbers = {cell: self.number(cell, place) for cell in dict.fromkeys(cells)}
        return np.array([numbers[cell] for cell in cells], np.int64)

    def has(self, cell: str) -> bool:
        return _identity(cell) in self._numbers

    def number(self, cell: str, place: str) -> int:
        if not cell.strip():
            return UNLABELLED
        if (number := self._numbers.get(_identity(cell))) is None:
            raise UserError(
                f"{place} has the label {cell!r}, which the training file lacks. "
                f"Use its labels: {listing(self.names)}."
            )
        return number


def is_id_like(classes: int, rows: int) -> bool:
    return classes > max(20, rows / 2)


def check_count(labels: Labels, rows: int, place: str) -> None:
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


def _identity(cell: str) -> Decimal | str:
    cell = " ".join(unicodedata.normalize("NFKC", cell).split())
    return Decimal(cell) if _NUMBER.fullmatch(cell) else cell.casefold().removesuffix(".")
