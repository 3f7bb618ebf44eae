"""Joining finished runs into one, from their stored predictions."""

import logging
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from tweetclf.arrays import Floats
from tweetclf.errors import UserError, listing
from tweetclf.reports.comparison.results import Result, find_results
from tweetclf.runs.folder import RunFolder, locked
from tweetclf.tasks.base import Decision
from tweetclf.tasks.blending import blend, cross_fitted
from tweetclf.tasks.classification import Classification
from tweetclf.workflows.problem import corpus_of
from tweetclf.workflows.recording import record, write_submission
from tweetclf.workflows.resuming import check_folder
from tweetclf.workflows.train import Finished

log = logging.getLogger(__name__)

_KEPT_SETTINGS = ("data", "split", "task", "metric", "logger")


def ensemble(paths: list[Path], out: Path, decision: Decision | None = None) -> Finished:
    check_folder(run := RunFolder(out), resume=False)
    members, task = _members(paths)
    first, decision = members[0], decision or Decision()
    targets, _, groups = first.splits["val"]
    metric, val = first.metrics["metric"], _stacked(members, "val")
    final = blend(task, targets, val, metric, decision)
    predictions = {"val": cross_fitted(task, targets, val, groups, metric, decision)}
    if all("test" in member.splits for member in members):
        predictions["test"] = final(_stacked(members, "test"))
    weights = {m.name: round(float(w), 4) for m, w in zip(members, final.weights, strict=True)}
    log.info(f"Weights: {', '.join(f'{name} {weight:.2f}' for name, weight in weights.items())}")
    used = [member for member, weight in zip(members, final.weights, strict=True) if weight]

    table = first.folder.read_predictions()
    table = table[table["split"].isin(list(predictions))].reset_index(drop=True)
    values = np.zeros((len(table), task.outputs))
    for split, own in predictions.items():
        values[table["split"] == split] = own
    table = table.assign(predicted=final.task.decode(values), **final.task.detail_columns(values))

    config = {key: first.config[key] for key in _KEPT_SETTINGS} | {"name": "ensemble", "job": None}
    config |= {
        "seed": 0,
        "out": str(out),
        "decision": asdict(decision),
        "ensemble": {"runs": list(weights), "weights": list(weights.values())},
    }
    with locked(out):
        check_folder(run, resume=False)
        run.start(config, first.metrics["fingerprints"], resume=False)
        with run.finishing() as draft:
            kept = final.weights[final.weights > 0].tolist()
            draft.write(
                replace(first.folder.model.read(), task=final.task, cleaning={}, weights=kept)
            )
            for number, member in enumerate(used, start=1):
                shutil.copytree(member.folder.model.path, draft.part(number).path)
            if first.folder.submission.exists():
                try:
                    write_submission(run, draft, corpus_of(first.folder))
                except UserError as error:
                    log.info(f"There is no submission, as the runs' files cannot be read: {error}")
            run.write_history(1, [])
            metrics = record(run, draft, _metrics(members, used, final.task, predictions), table)
    return Finished(run, metrics)


def _members(paths: list[Path]) -> tuple[list[Result], Classification]:
    found = find_results(paths)
    for name, reason in found.left_out.items():
        log.info(f"Left out {name}: {reason}")
    if len(found.cohorts) > 1:
        kinds = (listing((run.name for run in runs), 3) for runs in found.cohorts)
        raise UserError(
            f"These runs differ in their data or split: {'; '.join(kinds)}. Name one group of them."
        )
    # An earlier ensemble was fitted to these very rows.
    members = [run for runs in found.cohorts for run in runs if "ensemble" not in run.config]
    if len(members) < 2:
        raise UserError(
            f"An ensemble needs two runs with a score, and {listing(paths)} holds {len(members)}."
        )
    if not isinstance(task := members[0].task, Classification):
        raise UserError("An ensemble is for classifiers. To average span models, use split.folds=.")
    if len({member.columns.extra for member in members}) > 1:
        raise UserError("These runs read different columns. Name runs with the same data.extra=.")
    return members, task.untuned()


def _stacked(members: list[Result], split: str) -> Floats:
    return np.stack([member.splits[split].predictions for member in members])


def _metrics(
    members: list[Result], used: list[Result], task: Classification, predictions: dict[str, Floats]
) -> dict[str, Any]:
    first, costs = members[0], [member.metrics for member in used]
    scores = {}
    for split, own in predictions.items():
        baseline = first.metrics[split]["baseline"]
        scores[split] = task.score(first.splits[split].targets, own) | {"baseline": baseline}
    for flag in "chose_epoch", "chose_settings":
        scores["val"][flag] = any(each["val"][flag] for each in costs)
    scores["val"]["cross_fitted"] = True
    return {
        **scores,
        "metric": first.metrics["metric"],
        "folds": [{"train_rows": fold["train_rows"]} for fold in first.metrics["folds"]],
        "texts_per_second": 1 / sum(1 / each["texts_per_second"] for each in costs),
        "timings": {
            step: sum(each["timings"][step] for each in costs) for step in ("prepare", "train")
        },
        "fingerprints": first.metrics["fingerprints"],
    }
