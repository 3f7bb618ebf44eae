"""Predicting the held-out rows with a saved model, and scoring them."""

import logging
import time
from typing import Any

import numpy as np
import pandas as pd

from tweetclf.arrays import Floats, Ints
from tweetclf.atomic import scratch
from tweetclf.data.corpus import Corpus
from tweetclf.data.partition import Fold
from tweetclf.data.writing import make_way
from tweetclf.inference.scorers import Folds
from tweetclf.runs.model_folder import Member
from tweetclf.tasks.base import Task, sign
from tweetclf.workflows.job import Job
from tweetclf.workflows.problem import Problem

log = logging.getLogger(__name__)

MOST_LOSS = 0.003  # How much of the validation metric quantising may cost.
_LEAST_TO_QUANTISE = 200  # Fewer validation rows could not show that it holds.


def validate(member: Member, problem: Problem, fold: Fold) -> tuple[Floats, float]:
    """The untuned predictions for a fold's validation rows, and the seconds that they took."""
    scorer, texts = Folds([member], problem.clean, problem.task), problem.corpus.texts(fold.val)
    started = time.perf_counter()
    raw = scorer(texts)
    return raw, time.perf_counter() - started


def validate_quantised(
    job: Job, member: Member, problem: Problem, fold: Fold, score: float | None
) -> tuple[Floats, float] | None:
    """Quantise the member if it then keeps the `score` that it had in training."""
    if score is None or len(fold.val) < _LEAST_TO_QUANTISE:
        return None
    with scratch(member.path) as folder:
        if not job.shrink(member, smaller := Member(folder)):
            return None
        raw, seconds = validate(smaller, problem, fold)
        metric, targets = problem.metric, problem.corpus.targets[fold.val]
        found = problem.task.assess(targets, raw, metric, problem.decision)[metric]
        holds = sign(metric) * (score - found) <= MOST_LOSS
        verdict = "saved in 8 bits" if holds else "saved unquantised"
        log.info(f"Validation {metric} is {score:.4f}, and {found:.4f} in 8 bits: {verdict}")
        if not holds:
            return None
        smaller.graph.replace(member.graph)
    return raw, seconds


def score_splits(task: Task, corpus: Corpus, predictions: dict[str, Floats]) -> dict[str, Any]:
    """`predictions` holds those of "val" and "test", each in the order of the rows."""
    parts, targets = corpus.parts, corpus.targets
    return {
        split: task.score(targets[rows], predictions[split])
        | {"baseline": task.baseline(targets[parts.train], targets[rows])}
        for split, rows in (("val", parts.val), ("test", parts.test))
        if len(rows) and split in predictions
    }


def prediction_table(task: Task, corpus: Corpus, predictions: dict[str, Floats]) -> pd.DataFrame:
    parts, folds = corpus.parts, np.zeros(len(corpus.table), np.int64)
    for fold in parts.folds:
        folds[fold.val] = fold.number
    held: Ints = np.concatenate([getattr(parts, split) for split in predictions])
    rows = np.sort(held)
    values = np.concatenate(list(predictions.values()))[held.argsort()]
    results = pd.DataFrame(
        {
            "row": rows + 1,
            "split": np.where(folds[rows] > 0, "val", "test"),
            "fold": folds[rows],
            "duplicate_group": corpus.groups[rows],
            "gold": task.names(corpus.targets[rows]),
            "predicted": task.decode(values, corpus.texts(rows)),
            **task.detail_columns(values),
        }
    )
    inputs = corpus.table.iloc[rows].reset_index(drop=True)
    inputs = inputs.rename(columns=make_way(inputs.columns, results.columns))
    return pd.concat([results[["row"]], inputs, results.drop(columns="row")], axis=1)
