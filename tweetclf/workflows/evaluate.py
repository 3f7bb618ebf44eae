"""Scoring a saved model on the held-out rows."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tweetclf.data.corpus import Corpus
from tweetclf.data.splits import Ints
from tweetclf.data.writing import make_way
from tweetclf.inference.predictor import Predictor
from tweetclf.runs.model_folder import ModelFolder
from tweetclf.tasks.single_label import Floats, SingleLabel
from tweetclf.workflows.predict import Output, write_predictions


def evaluate(
    model: ModelFolder, corpus: Corpus, submission: Path
) -> tuple[pd.DataFrame, dict[str, Any], float | None]:
    """Return the predictions, the scores of each held-out split, and the texts per second."""
    predictor, parts = Predictor(model), corpus.parts
    task = predictor.task
    probabilities = np.zeros((len(corpus.targets), len(task.labels)))
    folds = np.zeros(len(corpus.targets), np.int64)
    started = time.perf_counter()
    for fold in parts.folds:
        # A validation row is scored by the one fold that was not trained on it.
        probabilities[fold.val] = predictor.fold(fold.number).predict_proba(corpus.texts(fold.val))
        folds[fold.val] = fold.number
    probabilities[parts.test] = predictor.predict_proba(corpus.texts(parts.test))
    whole_predictions = len(parts.val) / len(parts.folds) + len(parts.test)
    speed = whole_predictions / (time.perf_counter() - started) or None

    if (test := corpus.unlabelled_test) is not None:
        text, _, key = corpus.columns
        write_predictions(
            predictor, test, text, key if key in test else None, Output(submission, True)
        )
    scores = {
        split: task.score(corpus.targets[rows], probabilities[rows])
        | {"baseline": task.baseline(corpus.targets[parts.train], corpus.targets[rows])}
        for split, rows in (("val", parts.val), ("test", parts.test))
        if len(rows)
    }
    rows = np.union1d(parts.val, parts.test)
    return _table(task, corpus, rows, folds[rows], probabilities[rows]), scores, speed


def _table(
    task: SingleLabel, corpus: Corpus, rows: Ints, folds: Ints, probabilities: Floats
) -> pd.DataFrame:
    results = pd.DataFrame(
        {
            "row": rows + 1,
            "split": np.where(folds > 0, "val", "test"),
            "fold": folds,
            "duplicate_group": corpus.groups[rows],
            "gold": task.names(corpus.targets[rows]),
            "predicted": task.decode(probabilities),
            **dict(zip(task.probability_columns, probabilities.T, strict=True)),
        }
    )
    inputs = corpus.table.iloc[rows].reset_index(drop=True)
    inputs = inputs.rename(columns=make_way(inputs.columns, results.columns))
    return pd.concat([results[["row"]], inputs, results.drop(columns="row")], axis=1)
