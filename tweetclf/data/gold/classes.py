"""One column that holds each row's class."""

import logging

import numpy as np
import pandas as pd

from tweetclf.arrays import Array, Ints
from tweetclf.data.columns import Given, Unclear, choose, find_label, find_marks
from tweetclf.data.gold.base import Gold
from tweetclf.data.labels import UNLABELLED, Labels, check_count
from tweetclf.data.roles import Columns
from tweetclf.errors import UserError, listing

log = logging.getLogger(__name__)


class Classes(Gold):
    def __init__(self, table: pd.DataFrame, columns: Columns, place: str) -> None:
        self.column = str(columns.label)
        cells = table[self.column]
        self.labels = Labels(cells.tolist())
        names = list(map(str, self.labels.names))
        if all(name[0] + name[-1] == "[]" for name in names) and "," in "".join(names):
            raise UserError(f"{place} holds lists of labels. Set task=multilabel.")
        check_count(self.labels, int((cells.str.strip() != "").sum()), place)

    @staticmethod
    def find(table: pd.DataFrame, known: Columns, label: Given, span: str | None) -> Columns:
        if span is not None:
            raise UserError("data.span= is the answer of a span task. Set task=span too.")
        if isinstance(label, tuple):
            raise UserError("data.label= names several columns. Set task=multilabel, or name one.")
        if label is not None:
            return known._replace(label=choose(table, "data.label", label))
        try:
            return known._replace(label=find_label(table, known.names))
        except Unclear as error:
            if len(find_marks(table, known.names)) > 1:
                raise Unclear(
                    f"{error} To predict all the 0/1 columns, set task=multilabel."
                ) from None
            raise

    @staticmethod
    def find_like(table: pd.DataFrame, trained: pd.Series) -> str | None:
        """The column of the same name, or else the only one that holds the same labels."""
        if found := Gold.find_like(table, trained):
            return found
        labels = Labels(trained.unique().tolist())
        cells = {name: set(table[name].unique()) - {""} for name in table.columns}
        alike = [
            name for name in cells if len(cells[name]) > 1 and all(map(labels.has, cells[name]))
        ]
        return alike[0] if len(alike) == 1 else None

    def encode(self, table: pd.DataFrame, place: str) -> tuple[Array, Array]:
        targets = self.labels.encode(table[self.column].tolist(), place)
        return targets, targets != UNLABELLED

    def strata(self, targets: Array) -> Ints:
        return targets

    @classmethod
    def kinds(cls, table: pd.DataFrame, columns: Columns) -> list[str]:
        return table[str(columns.label)].tolist()

    def check_split(self, trained: list[Array], validated: Array) -> None:
        names = np.array(self.labels.names)

        def missing(targets: Array) -> Array:
            return names[np.bincount(targets, minlength=len(names)) == 0]

        for fold, lacked in enumerate(map(missing, trained), start=1):
            if len(names) - len(lacked) < 2:
                raise UserError(
                    f"No training row of class {listing(lacked)} is left once the held-out rows "
                    "and their copies are set aside. Add rows, or change split.group= or data.val=."
                )
            if len(lacked):
                log.info(f"Fold {fold} has no training row of class {listing(lacked)}")
        if len(validated) and len(rare := missing(validated)):
            log.info(
                f"Class {listing(rare)} has no validation row, so it is used for training only"
            )
