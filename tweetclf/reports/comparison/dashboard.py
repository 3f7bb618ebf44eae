"""The dashboard's data."""

import base64
from typing import Any

import numpy as np

from tweetclf.reports.comparison import curves
from tweetclf.reports.comparison.leaderboard import Leaderboard
from tweetclf.reports.comparison.results import Found, Result
from tweetclf.reports.comparison.tables import records
from tweetclf.reports.comparison.tweets import describe_tweets
from tweetclf.reports.pages import render_page
from tweetclf.tasks.single_label import METRICS, Ints

_MOST_CURVES = 12  # Precision-recall curves are drawn for this many of the largest classes.


def render(boards: list[Leaderboard], found: Found) -> str:
    return render_page(
        "comparison.html",
        cohorts=[_cohort(board, len(boards)) for board in boards],
        searches=found.searches,
        left_out=found.left_out,
        recalls=curves.RECALLS.round(2).tolist(),
    )


def _cohort(board: Leaderboard, cohorts: int) -> dict[str, Any]:
    tweets, shown = describe_tweets(board.runs, cohorts)
    sizes = np.bincount(board.runs[0].splits["val"].targets)
    drawn = sorted(n for n in np.argsort(-sizes)[:_MOST_CURVES].tolist() if sizes[n])
    positive = board.runs[0].task.positive
    return {
        "title": board.title,
        "sentence": board.sentence,
        "caveat": board.caveat,
        "metric": board.metric_name,
        "sign": METRICS[board.metric],
        "labels": list(map(str, board.runs[0].task.labels)),
        "drawn_classes": drawn,
        "first_class": next((n for n in positive if n in drawn), drawn[0]),
        "tweets": tweets,
        "entries": [
            record
            | {
                "family": entry.configuration.model,
                "differences": entry.configuration.differences,
                "all_settings": entry.configuration.settings,
                "runs": [_run(run, board.metric, drawn, shown) for run in entry.configuration.runs],
            }
            for entry, record in zip(board.entries, records(board), strict=True)
        ],
    }


def _run(run: Result, metric: str, drawn: list[int], shown: Ints) -> dict[str, Any]:
    targets, probabilities, _ = run.splits["val"]
    scores, predicted = run.task.score(targets, probabilities), run.task.choose(probabilities)
    confidence = probabilities[np.arange(len(targets)), predicted]
    return {
        "name": run.name,
        "seed": run.config["seed"],
        "confusion": scores["confusion"],
        "per_class": [
            [round(each[name], 3) for name in ("precision", "recall", "f1")]
            for each in scores["per_class"]
        ],
        "learning": curves.learning(run.history, metric),
        "precisions": {n: curves.precisions(targets == n, probabilities[:, n]) for n in drawn},
        "calibration": curves.calibration(predicted == targets, confidence),
        "predicted": _packed(
            predicted[shown].astype("<u2" if len(run.task.labels) > 256 else "u1")
        ),
        "percent": _packed((confidence[shown] * 100).round().astype("u1")),
    }


def _packed(numbers: np.ndarray) -> str:
    return base64.b64encode(numbers.tobytes()).decode()
