"""Reading finished runs, and sorting them into sets that can be compared."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.data.roles import Columns
from tweetclf.errors import describe, first_line, listing
from tweetclf.runs.finding import walk
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.parents import AutoFolder, SearchFolder
from tweetclf.runs.settings import flatten
from tweetclf.tasks.base import Task


class Scored(NamedTuple):
    """One run's predictions for the rows of one split."""

    targets: Array
    predictions: Floats
    groups: Ints


@dataclass(frozen=True)
class Result:
    name: str  # The folder, from the folder that was compared.
    folder: RunFolder
    config: dict[str, Any]
    metrics: dict[str, Any]
    task: Task
    columns: Columns
    history: pd.DataFrame
    splits: dict[str, Scored]


@dataclass
class Found:
    cohorts: list[list[Result]] = field(default_factory=list)  # Each has one data set and split.
    searches: dict[str, dict[str, Any]] = field(default_factory=dict)
    verdicts: list[str] = field(default_factory=list)  # What `auto` concluded.
    left_out: dict[str, str] = field(default_factory=dict)  # The reason, by name.


def find_results(paths: list[Path]) -> Found:
    found, cohorts = Found(), defaultdict(list)
    folders = {each.path.resolve(): each for path in paths for each in walk(path)}
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    # On Windows, folders on two drives have no parent in common.
    root = os.path.commonpath(whole) if len({path.drive for path in whole}) == 1 else None
    for folder in folders.values():
        name = Path(os.path.relpath(folder.path, root) if root else folder.path).as_posix()
        name = folder.path.resolve().name if name == "." else name
        try:
            if isinstance(folder, SearchFolder):
                summary = folder.read_summary()
                found.searches[name] = {key: summary[key] for key in _SEARCH_KEYS}
            elif isinstance(folder, AutoFolder):
                found.verdicts.append(folder.read_summary()["verdict"])
            elif not folder.model.exists():
                found.left_out[name] = "unfinished"
            elif "val" not in (result := read_result(name, folder)).splits:
                found.left_out[name] = "it has no validation rows to be ranked by"
            else:
                rows = result.metrics["val"]["rows"], *result.task.positive
                cohorts[*result.metrics["fingerprints"].values(), *rows].append(result)
        except Exception as error:  # Whatever is wrong with one run must not hide the others.
            reason = describe(error) or f"damaged ({type(error).__name__}: {first_line(error)})"
            found.left_out[name] = reason.replace(f"{folder.path}{os.sep}", "")
    found.cohorts = sorted(cohorts.values(), key=len, reverse=True)
    return found


_SEARCH_KEYS = ("metric", "best_trial", "importances", "trials")
_NEEDED = (
    *("name", "seed", "data.name", "data.task", "data.path", "split.seed", "split.group"),
    *("split.duplicates", "metric", "positive", "folds", "texts_per_second", "timings.prepare"),
    *("timings.train", "epoch"),
)


def read_result(name: str, folder: RunFolder) -> Result:
    metrics, manifest = folder.read_metrics(), folder.model.read()
    if folder.model.size() < metrics["model_bytes"]:
        raise ValueError("part of its model is missing")
    config, history, task = folder.read_config(), folder.read_history(), manifest.task
    # Looked up now, so that a file that lacks one of them is this run's fault alone.
    present = {*flatten(config), *flatten(metrics), *history}
    needed = {*_NEEDED, *(f"{split}.per_class" for split in ("val", "test") if split in metrics)}
    if needed - present or metrics["metric"] not in task.metrics:
        raise ValueError(f"it lacks {listing(sorted(needed - present)) or 'its metric'}")
    splits = scored_splits(task, manifest.columns, folder.read_predictions())
    for split in "val", "test":
        rows = np.isfinite(splits[split].predictions).all(axis=1).sum() if split in splits else 0
        if rows != metrics.get(split, {"rows": 0})["rows"]:
            raise ValueError("its predictions do not match its metrics")
    return Result(name, folder, config, metrics, task, manifest.columns, history, splits)


def scored_splits(task: Task, columns: Columns, table: pd.DataFrame) -> dict[str, Scored]:
    """From a run's predictions."""
    inputs = [stored_name(table, name) for name in (columns.text, *columns.extra)]
    return {
        split: Scored(
            task.stored_targets(rows, inputs),
            rows[task.prediction_columns].to_numpy(float),
            pd.factorize(rows["duplicate_group"])[0],
        )
        for split in ("val", "test")
        if len(rows := table[table["split"] == split])
    }


def input_columns(table: pd.DataFrame) -> list[str]:
    return list(table.columns[1 : list(table.columns).index("split")])


def stored_name(table: pd.DataFrame, name: str | None) -> str:
    """An input column is renamed in a run's predictions if one of theirs has its name."""
    return name if name in input_columns(table) else f"input_{name}"
