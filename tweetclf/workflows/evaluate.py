"""Scoring a saved model on the held-out rows."""

from typing import Any

import pandas as pd

from tweetclf.data.corpus import Corpus
from tweetclf.inference.predictor import Predictor


def evaluate(predictor: Predictor, corpus: Corpus) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return the table of predictions, and the scores of each held-out split."""
    task, rows = predictor.task, corpus.rows("val", "test")
    targets, splits = corpus.targets[rows], corpus.splits[rows]
    probabilities = predictor.predict_proba(corpus.texts(rows))
    train_targets = corpus.targets[corpus.rows("train")]
    scores = {
        split: task.score(targets[chosen], probabilities[chosen])
        | {"baseline": task.baseline(train_targets, targets[chosen])}
        for split in ("val", "test")
        if (chosen := splits == split).any()
    }
    results = pd.DataFrame(
        {
            "row": rows + 1,
            "split": splits,
            "fold": 0,
            "duplicate_group": corpus.groups[rows],
            "gold": task.names(targets),
            "predicted": task.decode(probabilities),
            **dict(task.probability_columns(probabilities)),
        }
    )
    inputs = corpus.table.iloc[rows].reset_index(drop=True)
    for name in results.columns.intersection(inputs.columns):
        free = f"input_{name}"
        while free in inputs:
            free = f"input_{free}"
        inputs = inputs.rename(columns={name: free})
    return pd.concat([results[["row"]], inputs, results.drop(columns="row")], axis=1), scores
