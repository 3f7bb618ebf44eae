"""The validation tweets that the dashboard lets people read, slice and doubt."""

from typing import Any

import numpy as np
import pandas as pd

from tweetclf.reports.comparison.results import Result
from tweetclf.tasks.single_label import Ints

# These bound the page's size, however many rows and runs there are.
_MOST_PREDICTIONS = 1_500_000
_MOST_TEXT_BYTES = 2_500_000
_MOST_ROWS = 20_000
_LONGEST_TEXT = 600
_MOST_COLUMNS = 12
_MOST_VALUES = 300
_MOST_DOUBTS = 200

_CONFIDENTLY_WRONG = 0.2  # The gold label's mean probability.


def describe_tweets(runs: list[Result], cohorts: int) -> tuple[dict[str, Any], Ints]:
    """Return the page's data, and which validation rows it holds. Cohorts share the room."""
    first = runs[0]
    table = first.folder.read_predictions().query("split == 'val'").reset_index(drop=True)
    inputs = table.iloc[:, 1 : list(table.columns).index("split")]
    text, label, key = (
        _stored_name(inputs, first.columns[role]) for role in ("text", "label", "id")
    )
    texts, gold = inputs[text].str.slice(0, _LONGEST_TEXT), first.splits["val"].targets

    shuffled = np.random.default_rng(0).permutation(len(table))
    sizes = texts.str.encode("utf-8").str.len().to_numpy()[shuffled].cumsum()
    room = min(_MOST_ROWS, _MOST_PREDICTIONS // len(runs)) // cohorts
    shown = np.sort(shuffled[sizes <= _MOST_TEXT_BYTES // cohorts][:room])

    def listed(rows: Any) -> list[dict[str, Any]]:
        return [{"row": int(table["row"][n]), "text": texts[n], "gold": int(gold[n])} for n in rows]

    suspects, likeliest, chance = _suspects(runs)
    conflicts = _conflicts(table)
    others = inputs.drop(columns=[text, label, key], errors="ignore").iloc[shown]
    return {
        "total": len(table),
        "row": table["row"].iloc[shown].tolist(),
        "text": texts.iloc[shown].tolist(),
        "gold": gold[shown].tolist(),
        "slices": [_by_length(inputs[text].iloc[shown]), *_by_columns(others)],
        "suspect_count": len(suspects),
        "suspects": [
            row | {"predicted": int(likeliest[n]), "chance": round(float(chance[n]), 3)}
            for n, row in zip(suspects, listed(suspects[:_MOST_DOUBTS]), strict=False)
        ],
        "conflict_count": len(conflicts),
        "conflicts": [listed(rows) for rows in conflicts[:_MOST_DOUBTS]],
    }, shown


def _stored_name(inputs: pd.DataFrame, name: Any) -> Any:
    return name if name in inputs else f"input_{name}"


def _suspects(runs: list[Result]) -> tuple[Ints, Ints, Any]:
    """Rows that every run gets wrong with confidence, the most confident first."""
    gold = runs[0].splits["val"].targets
    each = [run.splits["val"].probabilities for run in runs]
    mean = sum(each, np.zeros_like(each[0])) / len(each)
    chance = mean[np.arange(len(gold)), gold]
    wrong = np.all([runs[0].task.choose(probabilities) != gold for probabilities in each], axis=0)
    rows = np.flatnonzero(wrong & (chance < _CONFIDENTLY_WRONG) & (mean.max(axis=1) > 0.5))
    return rows[np.argsort(chance[rows], kind="stable")], mean.argmax(axis=1), chance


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
