"""Writing a run's results, once its model is there."""

from typing import Any

import pandas as pd

from tweetclf import __version__
from tweetclf.data.corpus import Corpus
from tweetclf.inference.operating import tabulate
from tweetclf.inference.predictor import Predictor
from tweetclf.reports.card import model_card
from tweetclf.reports.comparison.results import scored_splits
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import ModelFolder
from tweetclf.tasks.classification import Classification
from tweetclf.workflows.predict import Output, write_predictions


def record(
    run: RunFolder, model: ModelFolder, metrics: dict[str, Any], predictions: pd.DataFrame
) -> dict[str, Any]:
    """Returns the metrics, with what is known of the model added."""
    manifest = model.read()
    task, splits = manifest.task, scored_splits(manifest.task, manifest.columns, predictions)
    if isinstance(task, Classification) and "val" in splits:
        targets, probabilities, _ = splits["val"]
        model.write_operating_points(tabulate(task.marks(targets), probabilities))
    metrics = metrics | {
        "task": task.kind,
        "positive": [task.labels[number] for number in task.positive],
        "model_bytes": model.size(),
        "tweetclf": __version__,
    }
    model.write_card(model_card(manifest, run.read_config(), metrics, splits))
    run.write_predictions(predictions)
    run.write_metrics(metrics)
    return metrics


def write_submission(run: RunFolder, model: ModelFolder, corpus: Corpus) -> None:
    """For a test file that has no labels, if there is one."""
    if (test := corpus.unlabelled_test) is not None:
        key = corpus.columns.id if corpus.columns.id in test else None
        output = Output(run.submission, submission=True)
        write_predictions(Predictor(model), [test], corpus.columns._replace(id=key), output)
