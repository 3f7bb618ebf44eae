"""The dashboard's data."""

import base64
from typing import Any

import numpy as np

from tweetclf.arrays import Array, Ints
from tweetclf.reports.comparison import curves
from tweetclf.reports.comparison.leaderboard import Leaderboard
from tweetclf.reports.comparison.results import Found, Result
from tweetclf.reports.comparison.tables import records
from tweetclf.reports.comparison.tweets import Answers, describe_tweets
from tweetclf.reports.pages import render_page
from tweetclf.reports.wording import metric_name
from tweetclf.tasks.base import sign
from tweetclf.tasks.classification import Classification

_MOST_CURVES = 12  # Precision-recall curves are drawn for this many of the largest classes.


def render(boards: list[Leaderboard], found: Found) -> str:
    return render_page(
        "comparison.html",
        cohorts=[_cohort(board, len(boards)) for board in boards],
        searches=found.searches,
        verdicts=found.verdicts,
        left_out=found.left_out,
        recalls=curves.RECALLS.round(2).tolist(),
    )


def _cohort(board: Leaderboard, cohorts: int) -> dict[str, Any]:
    first = board.runs[0]
    answers = Answers(first.task)
    tweets, shown = describe_tweets(board.runs, answers, cohorts)
    classes = first.metrics["val"]["per_class"]
    sizes = np.array([each["rows"] for each in classes[: len(first.task.labels)]])
    drawn = sorted(n for n in np.argsort(-sizes)[:_MOST_CURVES].tolist() if sizes[n])
    measures = [name for each in classes[:1] for name in each if name not in ("label", "rows")]
    entries = [
        record
        | {
            "family": entry.configuration.model,
            "differences": entry.configuration.differences,
            "all_settings": entry.configuration.settings,
            "runs": [
                _run(run, board.metric, drawn, measures) | _answers(run, answers, shown)
                for run in entry.configuration.runs
            ],
        }
        for entry, record in zip(board.entries, records(board), strict=True)
    ]
    return {
        "title": board.title,
        "sentence": board.sentence,
        "caveat": board.caveat,
        "metric": board.metric_name,
        "sign": sign(board.metric),
        "credit": metric_name(first.task.credit_metric, []),
        "labels": [str(each["label"]) for each in classes],
        "class_rows": [each["rows"] for each in classes],
        "class_measures": [metric_name(name, []) for name in measures],
        "drawn_classes": drawn,
        "first_class": next((n for n in [*first.task.positive, *drawn] if n in drawn), None),
        "answers": list(answers.numbers),
        "tweets": tweets,
        "entries": entries,
    }


def _run(run: Result, metric: str, drawn: list[int], measures: list[str]) -> dict[str, Any]:
    (targets, predictions, _), scores = run.splits["val"], run.metrics["val"]
    precisions = {}
    if isinstance(run.task, Classification):
        marks = run.task.marks(targets)
        precisions = {n: curves.precisions(marks[:, n], predictions[:, n]) for n in drawn}
    return {
        "name": run.name,
        "seed": run.config["seed"],
        "confusion": scores.get("confusion"),
        "per_class": [[round(each[name], 3) for name in measures] for each in scores["per_class"]],
        "learning": curves.learning(run.history, metric),
        "precisions": precisions,
        "calibration": curves.calibration(*run.task.reliability(targets, predictions)),
    }


def _answers(run: Result, answers: Answers, shown: Ints) -> dict[str, str]:
    targets, predictions = (each[shown] for each in run.splits["val"][:2])
    return {
        "predicted": _packed(answers.predicted(run.task, targets, predictions)),
        "percent": _packed((run.task.confidence(predictions) * 100).round()),
        "credit": _packed(run.task.credit(targets, predictions) * 100 + 1e-9),
    }


def _packed(numbers: Array) -> str:
    kind = np.min_scalar_type(int(numbers.max(initial=0))).newbyteorder("<")
    return base64.b64encode(numbers.astype(kind).tobytes()).decode()
