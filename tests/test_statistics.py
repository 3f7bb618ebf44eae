from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import f1_score, log_loss, precision_recall_curve, recall_score

from tweetclf.reports.comparison import curves, statistics
from tweetclf.reports.comparison.leaderboard import rank
from tweetclf.reports.comparison.results import Scored
from tweetclf.tasks.single_label import SingleLabel

TASK = SingleLabel(["a", "b"], [1])


@pytest.fixture(autouse=True)
def _fewer_samples(monkeypatch):
    monkeypatch.setattr(statistics, "_SAMPLES", 200)


def simulate(rng, skills, seeds=1, seed_noise=0.0, tweets=150, copies=1, splits=("val",)):
    """Runs of models of given skill, on tweets of varying difficulty, each with its copies."""
    runs = [
        SimpleNamespace(
            config={"name": f"m{model}", "seed": seed},
            skill=skill + rng.normal(0, seed_noise),
            metrics={"metric": "macro_f1", "val": {}},
            task=TASK,
            splits={},
        )
        for model, skill in enumerate(skills)
        for seed in range(seeds)
    ]
    for split in splits:
        groups = np.repeat(np.arange(tweets), rng.integers(1, copies + 1, tweets))
        gold, ease = rng.integers(2, size=tweets), rng.normal(size=tweets)
        for run in runs:
            logit = (run.skill + ease + rng.normal(0, 0.7, tweets)) * (2 * gold - 1)
            probabilities = TASK.link(np.stack([0 * logit, logit], axis=1))
            run.splits[split] = Scored(gold[groups], probabilities[groups], groups)
    return runs


@pytest.mark.parametrize(
    "world",
    [
        {"skills": [1, 1]},
        {"skills": [1, 1], "tweets": 30},
        {"skills": [1, 1], "copies": 8},
        {"skills": [1, 1], "seeds": 3, "seed_noise": 0.3},
        {"skills": [1] * 6},
        {"skills": [1] * 6, "splits": ("val", "test")},
    ],
)
def test_equally_good_models_are_rarely_called_different(world):
    rng, trials = np.random.default_rng(0), 400
    boards = (rank(simulate(rng, **world)) for _ in range(trials))
    rate = np.mean([any(entry.winner for entry in board.entries) for board in boards])
    print(f"false alarms: {rate:.3f}")
    assert rate <= 0.05 + 2 * (0.05 * 0.95 / trials) ** 0.5  # The simulation's own error.


def test_a_real_difference_is_found():
    rng = np.random.default_rng(0)
    boards = [rank(simulate(rng, [0.7, 1.1], tweets=1000)) for _ in range(20)]
    assert [board.entries[1].verdict for board in boards] == ["m1 is better"] * 20


def test_intervals_cover_the_true_score_in_spite_of_duplicates():
    rng = np.random.default_rng(0)
    truth = rank(simulate(rng, [1], tweets=50_000)).entries[0].scores["val"].mean
    intervals = np.array(
        [rank(simulate(rng, [1], copies=8)).entries[0].scores["val"].interval for _ in range(300)]
    )
    assert 0.91 < np.mean((intervals[:, 0] < truth) & (truth < intervals[:, 1])) < 0.98


def test_test_rows_give_the_verdict_but_never_the_rank():
    first, second = simulate(np.random.default_rng(0), [2, 0], splits=("val", "test"))
    first.splits["test"], second.splits["test"] = second.splits["test"], first.splits["test"]
    for metric in "macro_f1", "loss":
        best, other = rank([second, first], metric).entries
        assert (best.configuration.label, other.verdict) == ("m0", "m1 is better")


def test_metrics_and_curves_equal_scikit_learns():
    gold, probabilities, _ = simulate(np.random.default_rng(0), [1])[0].splits["val"]
    scores, predicted = TASK.score(gold, probabilities), probabilities.argmax(axis=1)
    assert scores["f1"] == pytest.approx(f1_score(gold, predicted))
    assert scores["macro_f1"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    assert scores["macro_recall"] == pytest.approx(recall_score(gold, predicted, average="macro"))
    assert scores["loss"] == pytest.approx(log_loss(gold, probabilities))

    tied = probabilities[:, 1].round(1)
    precision, recall, _ = precision_recall_curve(gold, tied)
    expected = [precision[recall >= wanted - 1e-9][-1] for wanted in curves.RECALLS]
    assert curves.precisions(gold == 1, tied) == pytest.approx(expected, abs=1e-3)

    right, confidence = calibration_curve(predicted == gold, probabilities.max(axis=1), n_bins=10)
    ours = curves.calibration(predicted == gold, probabilities.max(axis=1))
    np.testing.assert_allclose([ours["right"], ours["confidence"]], [right, confidence], atol=1e-3)


def test_the_bootstrap_of_many_classes_is_that_of_few():
    """Its sums are then kept sparse."""
    rng, task = np.random.default_rng(0), SingleLabel(list(range(60)), [])
    gold, probabilities = rng.integers(0, 60, 300), rng.dirichlet(np.ones(60), 300)
    counts = rng.integers(0, 3, (2, 300))
    found = task.resampler("loss", gold, [(task, probabilities)], np.arange(300))(counts)
    drawn = [np.repeat(np.arange(300), each) for each in counts]
    expected = [task.score(gold[rows], probabilities[rows])["loss"] for rows in drawn]
    assert found[:, 0] == pytest.approx(expected)
