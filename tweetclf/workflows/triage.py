"""Picking the rows of a large file that are worth a person's time."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tweetclf.arrays import Floats
from tweetclf.data.roles import Columns
from tweetclf.data.writing import make_way
from tweetclf.inference.predictor import Predictor
from tweetclf.progress import Bar
from tweetclf.text.cleaning import check_lengths
from tweetclf.text.extras import join_extras

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Picked:
    table: pd.DataFrame  # Its index counts the input's rows from 0.
    predictions: Floats
    copies: list[int] | None  # How many rows each stands for.


def pick(
    predictor: Predictor,
    chunks: Iterable[pd.DataFrame],
    columns: Columns,
    collapse: bool,
    count: int | None,
    label: int | None,
) -> Picked:
    """The `count` rows most likely to have the label; without a label, the least sure ones."""
    table, copies = pd.concat(chunks, ignore_index=True), None
    check_lengths(table[columns.text].str.len(), "the input")
    if count:
        table = table[table[columns.text].str.strip() != ""]
    if collapse:
        from tweetclf.data.duplicates import group_duplicates

        groups = group_duplicates(table[columns.text].tolist())
        firsts = np.sort(np.unique(groups, return_index=True)[1])
        log.info(f"{len(table):,} rows hold {len(firsts):,} distinct texts")
        table, copies = table.iloc[firsts], np.bincount(groups)[groups[firsts]]
    texts, *extras = (table[name].tolist() for name in (columns.text, *columns.extra))
    with Bar("Predicting", len(texts)) as bar:
        predictions = predictor.score(join_extras(texts, extras), bar.advance)
    order = np.arange(len(table))
    if count:
        # Without thresholds: under a low one, the least sure would all lie just above it.
        merit = (
            -predictor.task.untuned().confidence(predictions)
            if label is None
            else predictions[:, label]
        )
        order = np.argsort(-merit, kind="stable")[:count]
    return Picked(
        table.iloc[order], predictions[order], None if copies is None else copies[order].tolist()
    )


def to_label(picked: Picked, found: Columns, trained: Columns) -> dict[str, list[object]]:
    """The rows under the training file's names, with empty labels: a guess would sway people."""
    table = picked.table
    # A training file without a header gives its columns only positions.
    text = "text" if trained.text.isdecimal() else trained.text
    inputs = dict(zip([text, *trained.extra], [found.text, *found.extra], strict=True))
    answers = ["label" if trained.answers == [n] and n.isdecimal() else n for n in trained.answers]
    key = make_way([trained.id or "id"], [*inputs, *answers]).popitem()[1]
    ids = table[found.id] if found.id else table.index + 1
    cells = {name: table[own].tolist() for name, own in inputs.items()}
    return {key: ids.tolist(), **cells, **{name: [""] * len(table) for name in answers}}
