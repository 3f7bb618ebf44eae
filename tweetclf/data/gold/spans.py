"""One column that holds a part of each row's text."""

import numpy as np
import pandas as pd

from tweetclf.arrays import Array, Ints
from tweetclf.data.columns import LABEL_NAMES, Given, choose, named, only
from tweetclf.data.gold.base import Gold
from tweetclf.data.roles import Columns
from tweetclf.errors import UserError
from tweetclf.text.spans import as_targets

_SAMPLE = 1000
_FEW_KINDS = 50


class Spans(Gold):
    lack = "no answer, or one that is not in the text"

    def __init__(self, table: pd.DataFrame, columns: Columns, place: str) -> None:
        self.columns = columns
        if _share_inside(table, columns.text, str(columns.label)) < 0.5:
            raise UserError(
                f"{place} mostly holds no part of column {columns.text}. "
                "Set data.span= to the column of answers, and data.text= to that of whole texts."
            )

    @staticmethod
    def find(table: pd.DataFrame, known: Columns, label: Given, span: str | None) -> Columns:
        """The label, such as the sentiment, is read by the model as the first extra column."""
        rest = table.drop(columns=known.names)
        if span is None:
            inside = [name for name in rest if _share_inside(table, known.text, str(name)) > 0.9]
            span = only(rest, "span", list(map(str, inside)))
        answer = choose(table, "data.span", span)
        given = [label] if isinstance(label, str) else label
        if given is None:
            given = named(rest.drop(columns=answer, errors="ignore"), LABEL_NAMES)[:1]
        cues = [choose(table, "data.label", name) for name in given]
        return known._replace(label=answer, extra=tuple(dict.fromkeys([*cues, *known.extra])))

    def encode(self, table: pd.DataFrame, place: str) -> tuple[Array, Array]:
        texts, answers, *extras = (
            table[name].tolist()
            for name in (self.columns.text, *self.columns.answers, *self.columns.extra)
        )
        targets = as_targets(texts, answers, extras)
        return targets, targets["end"] > 0

    def strata(self, targets: Array) -> Ints:
        kinds, numbers = np.unique(targets["kind"], return_inverse=True)
        return numbers * (len(kinds) <= _FEW_KINDS)

    @classmethod
    def kinds(cls, table: pd.DataFrame, columns: Columns) -> list[str]:
        return table[columns.extra[0]].tolist() if columns.extra else ["all texts"] * len(table)


def _share_inside(table: pd.DataFrame, text: str, answer: str) -> float:
    filled = table[table[answer].str.strip() != ""].head(_SAMPLE)
    targets = as_targets(filled[text].tolist(), filled[answer].tolist(), [])
    return float(np.mean(targets["end"] > 0)) if len(targets) else 0.0
