"""Gathering the profile of a table."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from tweetclf.arrays import Ints
from tweetclf.data.labels import MOST_CLASSES, UNLABELLED, Labels, is_id_like
from tweetclf.data.roles import Columns
from tweetclf.errors import listing
from tweetclf.reports.profile import findings, rows, wording
from tweetclf.text.cleaning import Cleaner
from tweetclf.vectors.coverage import Coverage

# Given cleaned texts, returns how many tokens each has and how well the vectors cover them.
Meter = Callable[[list[str]], tuple[Ints, Coverage | None]]

# Words are counted in a sample of a larger file.
_SAMPLE_ROWS = 100_000
_SAMPLE_CHARACTERS = 15_000_000
_CLASSES_IN_DETAIL = 12
_EXAMPLES = 10
# What UTF-8 becomes when it is read as a code page, and the mark for a lost character.
_GARBLED = "[\x80-\x9f\ufffd]|Ã[\xa0-\xbf]|â€|ðŸ"


def build_profile(
    columns: Columns,
    tables: dict[str, pd.DataFrame],
    kinds: list[str],
    clean: Cleaner,
    meter: Meter,
    max_length: int | None,
) -> dict[str, Any]:
    table = tables["train"]
    texts = table[columns.text]
    names, classes, problem = _classes(len(table), kinds, listing(columns.answers))
    sizes = np.bincount(classes[classes != UNLABELLED])
    labels = pd.Series(np.array([*names, ""], object)[classes], dtype=str)
    held_out = {split: tables[split][columns.text] for split in tables if split != "train"}
    copies, groups = rows.copies(texts, labels, held_out)

    shuffled = np.random.default_rng(0).permutation(len(table))[:_SAMPLE_ROWS]
    sample = shuffled[texts.iloc[shuffled].str.len().cumsum().to_numpy() <= _SAMPLE_CHARACTERS]
    raw, is_original = texts.iloc[sample], ~pd.Series(groups[sample]).duplicated().to_numpy()
    detailed = range(min(len(names), _CLASSES_IN_DETAIL))
    members = (classes[sample] == number for number in detailed)
    counts = [wording.Wording(raw[own].tolist(), is_original[own].tolist()) for own in members]

    cleaned = clean(raw.tolist())
    lengths, coverage = meter(cleaned)
    changed = ((one, other) for one, other in zip(raw, cleaned, strict=True) if one != other)
    others = table.drop(columns=columns._replace(extra=()).names)
    others = others.drop(columns=[n for n in columns.extra if table[n].tolist() == kinds])
    profile = {
        "rows": len(table),
        "sampled": len(sample),
        "columns": columns._replace(label=listing(columns.answers)),
        "label_problem": problem,
        "classes": [
            {"name": name, "rows": int(size), "share": size / sizes.sum()}
            for name, size in zip(names, sizes, strict=True)
        ],
        "unlabelled": int(np.sum(classes == UNLABELLED)),
        "empty_texts": int((texts.str.strip() == "").sum()),
        "garbled_share": float(raw.str.contains(_GARBLED).mean()),
        "missing": rows.missing(table),
        "rates": rows.label_rates(others, classes, len(names)) if len(names) > 1 else [],
        "copies": copies,
        "wording": wording.describe(counts),
        "reading": {
            "steps": clean.steps,
            "examples": [pair for pair, _ in zip(changed, range(_EXAMPLES), strict=False)],
            "coverage": coverage,
            "max_length": max_length,
            "cut": int(np.sum(lengths > (max_length or np.inf))),
            "cut_share": float(np.mean(lengths > (max_length or np.inf))),
            "length_99": int(np.ceil(np.quantile(lengths, 0.99))),
            "longest": int(lengths.max()),
        },
    }
    return profile | {"findings": findings.find(profile)}


def _classes(size: int, cells: list[str], column: str) -> tuple[list[str], Ints, str | None]:
    """The classes from largest to smallest, and each row's. Without labels, all rows are one."""
    labels = Labels(cells)
    count = len(labels.names)
    if not count or is_id_like(count, size) or count > MOST_CLASSES:
        too_many = f"The column {column} has {count:,} different values, too many for classes."
        problem = too_many if count else "No label column was found."
        return ["all texts"], np.zeros(size, np.int64), problem
    targets = labels.encode(cells, column)
    order = np.argsort(-np.bincount(targets[targets != UNLABELLED]), kind="stable")
    ranks = np.append(np.argsort(order), UNLABELLED)
    return [str(labels.names[number]) for number in order], ranks[targets], None
