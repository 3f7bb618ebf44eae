"""The validation tweets that the dashboard lets people read, slice and doubt."""

from typing import Any

import numpy as np
import pandas as pd

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.reports.comparison.results import Result, input_columns, stored_name
from tweetclf.reports.wording import in_one
from tweetclf.tasks.base import Task

# These bound the page's size, however many rows and runs there are.
_MOST_PREDICTIONS = 1_500_000
_MOST_TEXT_BYTES = 2_500_000
_MOST_ROWS = 20_000
_LONGEST_TEXT = 600
_MOST_COLUMNS = 12
_MOST_VALUES = 300
_MOST_DOUBTS = 200

_CONFIDENT = 0.8  # The mean probability of the runs' answers.


class Answers:
    """An answer in the page is a number for its wording, or its start and end in the text."""

    def __init__(self, task: Task) -> None:
        self.numbers = {str(label): number for number, label in enumerate(task.labels)}

    def gold(self, task: Task, targets: Array) -> Ints:
        ranges = task.ranges(targets)
        return self._number(task.names(targets)) if ranges is None else ranges

    def predicted(self, task: Task, targets: Array, predictions: Floats) -> Ints:
        ranges = task.ranges(targets, predictions)
        return self._number(task.decode(predictions)) if ranges is None else ranges

    def _number(self, answers: list[Any]) -> Ints:
        names = (in_one(answer) for answer in answers)
        return np.array([self.numbers.setdefault(name, len(self.numbers)) for name in names])


def describe_tweets(
    runs: list[Result], answers: Answers, cohorts: int
) -> tuple[dict[str, Any], Ints]:
    """Return the page's data, and which validation rows it holds. Cohorts share the room."""
    first, (targets, predictions, _) = runs[0], runs[0].splits["val"]
    table = first.folder.read_predictions().query("split == 'val'").reset_index(drop=True)
    inputs, columns = table[input_columns(table)], first.columns
    text, *unsliced = (stored_name(table, n) for n in (columns.text, columns.id, *columns.answers))
    texts, gold = inputs[text].str.slice(0, _LONGEST_TEXT), answers.gold(first.task, targets)
    # What the model was asked, such as the sentiment whose span it is to find.
    asked = table[[stored_name(table, name) for name in columns.extra]].map(lambda cell: cell[:60])

    shuffled = np.random.default_rng(0).permutation(len(table))
    sizes = texts.str.encode("utf-8").map(len).to_numpy()[shuffled].cumsum()
    room = min(_MOST_ROWS, _MOST_PREDICTIONS // len(runs)) // cohorts
    shown = np.sort(shuffled[sizes <= _MOST_TEXT_BYTES // cohorts][:room])

    def listed(rows: Any) -> list[dict[str, Any]]:
        return [
            {
                "row": int(table["row"][n]),
                "text": texts[n],
                "gold": gold[n].tolist(),
                "extra": asked.iloc[n].tolist(),
            }
            for n in rows
        ]

    suspects, sureness = _suspects(runs)
    doubted = suspects[:_MOST_DOUBTS]
    instead = answers.predicted(first.task, targets[doubted], predictions[doubted]).tolist()
    conflicts = _conflicts(table.assign(gold=list(map(in_one, first.task.names(targets)))))
    others = inputs.drop(columns=[text, *unsliced], errors="ignore").iloc[shown]
    return {
        "total": len(table),
        "row": table["row"].iloc[shown].tolist(),
        "text": texts.iloc[shown].tolist(),
        "gold": gold[shown].tolist(),
        "extra": asked.iloc[shown].to_numpy().tolist() if columns.extra else [],
        "slices": [_by_length(inputs[text].iloc[shown]), *_by_columns(others)],
        "suspect_count": len(suspects),
        "suspects": [
            row | {"predicted": answer, "percent": round(100 * float(sureness[n]))}
            for n, row, answer in zip(doubted, listed(doubted), instead, strict=True)
        ],
        "conflict_count": len(conflicts),
        "conflicts": [listed(rows) for rows in conflicts[:_MOST_DOUBTS]],
    }, shown


def _suspects(runs: list[Result]) -> tuple[Ints, Floats]:
    """Rows that every run gets wholly wrong with confidence, the most confident first."""
    each = [(run.task, *run.splits["val"][:2]) for run in runs]
    wrong = np.all([task.credit(targets, own) == 0 for task, targets, own in each], axis=0)
    sureness = np.mean([task.confidence(own) for task, _, own in each], axis=0)
    rows = np.flatnonzero(wrong & (sureness > _CONFIDENT))
    return rows[np.argsort(-sureness[rows], kind="stable")], sureness


def _conflicts(table: pd.DataFrame) -> list[list[int]]:
    """For each group of duplicates with several labels, a few rows of each; large groups first."""
    mixed = table[table.groupby("duplicate_group")["gold"].transform("nunique") > 1]
    sizes = mixed["duplicate_group"].value_counts()
    few = mixed.groupby(["duplicate_group", "gold"]).head(2).groupby("duplicate_group").groups
    return [list(few[group]) for group in sizes.index]


def _by_length(texts: pd.Series) -> dict[str, Any]:
    words = texts.map(lambda text: len(text.split()))
    codes = pd.qcut(words, 6, labels=False, duplicates="drop").fillna(0)
    codes = pd.Series(pd.factorize(codes, sort=True)[0], index=words.index)
    ranges = words.groupby(codes).agg(["min", "max"]).itertuples(index=False)
    values = [f"{low} to {high} words" if low < high else f"{low} words" for low, high in ranges]
    return {"name": "text length", "ordered": True, "values": values, "codes": codes.tolist()}


def _by_columns(columns: pd.DataFrame) -> list[dict[str, Any]]:
    slices = []
    for name in columns:
        cells = columns[name].str.strip().str.slice(0, 60).replace("", "(empty)")
        counts = cells.value_counts()
        values = counts.index[counts > 1][:_MOST_VALUES]
        codes = values.get_indexer(pd.Index(cells))
        if len(counts) > 1 and len(values):
            slices.append(
                {
                    "name": name,
                    "ordered": False,
                    "values": [*values, "(rare values)"],
                    "codes": np.where(codes < 0, len(values), codes).tolist(),
                }
            )
    return slices[:_MOST_COLUMNS]
