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
from tweetclf.runs.model_folder import Manifest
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

        log.info("Looking for near-duplicates")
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


def to_label(picked: Picked, found: Columns, trained: Manifest) -> dict[str, list[object]]:
    """The rows with the training file's columns, and empty labels: a guess would sway people."""
    table, roles = picked.table, trained.columns
    # A training file without a header gives its columns only positions.
    named = not roles.text.isdecimal()
    text = roles.text if named else "text"
    inputs = dict(zip([text, *roles.extra], [found.text, *found.extra], strict=True))
    answers = ["label" if roles.answers == [n] and not named else n for n in roles.answers]
    key = make_way([roles.id or "id"], [*inputs, *answers]).popitem()[1]
    cells = {key: table[found.id] if found.id else table.index + 1}
    cells |= {name: table[own] for name, own in inputs.items()}
    cells |= dict.fromkeys(answers, empty := pd.Series([""] * len(table)))
    header = trained.header if trained.header and named else list(cells)
    return {name: cells.get(name, table.get(name, empty)).tolist() for name in header}
