"""What is counted over every row: classes, gaps, other columns, duplicates and overlap."""

from typing import Any

import numpy as np
import pandas as pd

from tweetclf.arrays import Ints
from tweetclf.data.duplicates import group_duplicates
from tweetclf.data.labels import UNLABELLED

_EXAMPLES = 12
_LONGEST_TEXT = 400
_MOST_COLUMNS = 12
_MOST_VALUES = 300
_LEAST_ROWS = 5  # For a value's label rate to mean anything.


def missing(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "empty": int((table[name].str.strip() == "").sum()),
            "distinct": int(table[name].nunique()),
        }
        for name in table.columns
    ]


def label_rates(others: pd.DataFrame, classes: Ints, count: int) -> list[dict[str, Any]]:
    """For each column whose values repeat, the classes among the rows of each value."""
    labelled, rates = classes != UNLABELLED, []
    for name in others.columns:
        cells = others[name][labelled].str.strip().str.slice(0, 60).replace("", "(empty)")
        codes, values = pd.factorize(cells)
        sizes = np.bincount(codes)
        common = np.argsort(-sizes, kind="stable")[: min(_MOST_VALUES, sum(sizes >= _LEAST_ROWS))]
        if len(common) < 2:
            continue
        places = np.full(len(values), len(common))
        places[common] = np.arange(len(common))
        counts = np.zeros((len(common) + 1, count), np.int64)
        np.add.at(counts, (places[codes], classes[labelled]), 1)
        # Each row is guessed from the other rows of its value, or small groups would seem telling.
        runner_up, top = np.sort(counts[:-1], axis=1)[:, -2:].T
        guessed = top[top - 1 > runner_up].sum() + counts[-1].max()
        rates.append(
            {
                "name": name,
                "values": values[common].tolist(),
                "counts": counts[:-1].tolist(),
                "accuracy": float(guessed / labelled.sum()),
            }
        )
    return sorted(rates, key=lambda rate: -rate["accuracy"])[:_MOST_COLUMNS]


def copies(
    texts: pd.Series, labels: pd.Series, held_out: dict[str, pd.Series]
) -> tuple[dict[str, Any], Ints]:
    """Duplicates, conflicting labels and overlap with other files; also each row's group."""
    everything = group_duplicates(pd.concat([texts, *held_out.values()]).tolist())
    groups, *others = np.split(everything, np.cumsum([len(texts), *map(len, held_out.values())]))
    rows = pd.DataFrame({"group": groups, "label": labels})[texts.str.strip() != ""]
    rows = rows[rows["group"].duplicated(keep=False)]
    labelled = rows[rows["label"] != ""]
    mixed = labelled[labelled.groupby("group")["label"].transform("nunique") > 1]

    def examples(among: pd.DataFrame) -> list[dict[str, Any]]:
        largest = (
            among[among["group"] == g] for g in among["group"].value_counts().index[:_EXAMPLES]
        )
        return [
            {
                "text": texts[each.index[0]][:_LONGEST_TEXT],
                "rows": (each.index[:6] + 1).tolist(),
                "size": len(each),
                "labels": each["label"][each["label"] != ""].value_counts().to_dict(),
            }
            for each in largest
        ]

    overlaps = []
    for (split, theirs), their_groups in zip(held_out.items(), others, strict=False):
        shared = theirs[np.isin(their_groups, groups) & (theirs.str.strip() != "")]
        shown = shared.drop_duplicates().head(_EXAMPLES).str.slice(0, _LONGEST_TEXT).tolist()
        overlaps.append(
            {"split": split, "rows": len(theirs), "shared": len(shared), "texts": shown}
        )
    return {
        "count": len(rows) - rows["group"].nunique(),
        "largest": examples(rows),
        "conflict_groups": mixed["group"].nunique(),
        "conflict_rows": len(mixed),
        "conflicts": examples(mixed),
        "overlaps": overlaps,
    }, groups
