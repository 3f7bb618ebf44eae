"""Calibration, thresholds and rare classes."""

import random

import numpy as np
import pandas as pd
import pytest
from conftest import CUES, FILLER, cli, results, train, write_csv
from sklearn import metrics as reference

import tweetclf
from tweetclf.tasks.base import Decision
from tweetclf.tasks.calibration import softmax
from tweetclf.tasks.single_label import SingleLabel


def world(rng, rows, shares):
    """Labels, and their true probabilities."""
    truth = softmax(rng.normal(0, 1.5, (rows, len(shares))) + np.log(shares))
    return (truth.cumsum(axis=1) < rng.random((rows, 1))).sum(axis=1), truth


@pytest.mark.parametrize("classes", [2, 4])
def test_metrics_equal_scikit_learns(classes):
    gold, chances = world(np.random.default_rng(0), 300, np.ones(classes))
    chances, marks = chances.round(1), np.eye(classes)[gold]
    kept = [1] if classes == 2 else range(classes)
    scores = SingleLabel(list(range(classes)), [1] * (classes == 2)).score(gold, chances)
    assert scores["mcc"] == pytest.approx(reference.matthews_corrcoef(gold, chances.argmax(axis=1)))
    for name in "average_precision", "roc_auc":
        each = (getattr(reference, f"{name}_score")(marks[:, n], chances[:, n]) for n in kept)
        assert scores[name] == pytest.approx(np.mean(list(each)))


@pytest.mark.parametrize("shares", [[0.99, 0.01], [0.6, 0.3, 0.1]])
def test_calibration_undoes_a_temperature_and_a_bias(shares):
    gold, truth = world(np.random.default_rng(0), 8000, shares)
    raw = softmax(3 * np.log(truth) - 2 * np.log(shares))
    task = SingleLabel(list(range(len(shares))), []).tuned(gold, raw, "accuracy", Decision())
    assert np.abs(task.adjust(raw) - truth).mean() < 0.01
    assert (task.choose(truth) == truth.argmax(axis=1)).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_a_class_that_the_validation_rows_lack_is_not_suppressed(classes):
    gold, truth = world(np.random.default_rng(0), 3000, np.ones(classes))
    plain = SingleLabel(list(range(classes)), [])

    def recall(metric):
        task = plain.tuned(gold[gold > 0], truth[gold > 0], metric, Decision()) if metric else plain
        return task.score(gold, task.adjust(truth))["per_class"][0]["recall"]

    assert recall("accuracy") == pytest.approx(recall(None), abs=0.03)
    assert recall("macro_f1") > recall(None) - 0.03


def test_perfect_validation_rows_do_not_make_a_model_certain():
    gold = np.arange(60) % 2
    raw = np.eye(2)[gold] * 0.2 + 0.4
    assert (
        0.9 < SingleLabel([0, 1], [1]).tuned(gold, raw, "f1", Decision()).adjust(raw).max() < 0.99
    )


@pytest.mark.parametrize(
    ("metric", "shares"), [("f1", [0.99, 0.01]), ("macro_f1", [0.95, 0.04, 0.01])]
)
def test_thresholds_gain_on_new_rows(metric, shares):
    rng, plain = (
        np.random.default_rng(0),
        SingleLabel(list(range(len(shares))), [1] * (metric == "f1")),
    )
    tuned, new = (
        plain.tuned(*world(rng, 3000, shares), metric, Decision()),
        world(rng, 30_000, shares),
    )
    assert tuned.score(new[0], tuned.adjust(new[1]))[metric] > plain.score(*new)[metric] + 0.03


@pytest.fixture(scope="module")
def rare(tmp_path_factory):
    """2% are positive. They all have a cue, but so do twice as many of the others."""
    rng, rows = random.Random(0), [["text", "label"]]
    for number in range(6000):
        cue = [rng.choice(CUES["fire"])] * (number % 50 < 3)
        rows.append([" ".join([*cue, *rng.choices(FILLER, k=5)]), int(number % 50 == 0)])
    return write_csv(tmp_path_factory.mktemp("rare") / "rare.csv", rows)


@pytest.mark.parametrize(
    "model",
    [
        "model=tfidf",
        "model=words class_weights=balanced",
        "model=textcnn trainer.max_epochs=auto model.filters=16",
    ],
)
def test_a_rare_class_is_found_by_default_with_honest_probabilities(rare, tmp_path, model):
    train(rare, tmp_path / "run", *model.split(), "split.val=0.25", "split.test=0.25")
    metrics, _, stored = results(tmp_path / "run")
    assert metrics["test"]["f1"] > 0.3
    assert stored.query("split == 'test'").p_1.mean() == pytest.approx(0.02, abs=0.005)
    assert (stored.query("predicted == 1").p_1 < 0.5).any()
    assert tweetclf.load(tmp_path / "run").predict(stored.text) == stored.predicted.tolist()


def test_a_given_threshold_an_operating_point_and_unsure_rows(rare, tmp_path):
    run, out = tmp_path / "run", tmp_path / "out.csv"
    train(
        rare,
        run,
        "model=words",
        "decision.threshold=0.1",
        "split.val=0.3",
        "metric=average_precision",
    )
    stored, model = results(run)[2], tweetclf.load(run)
    assert (stored.predicted == (stored.p_1 >= 0.1)).all()
    for wanted in {"recall": 0.9}, {"precision": 0.3}:
        point, chosen = model.at(**wanted).operating_point, model.at(**wanted).predict(stored.text)
        found = [
            each(stored.gold, chosen)
            for each in (reference.precision_score, reference.recall_score)
        ]
        assert [point.precision, point.recall] == pytest.approx(found, abs=1e-4)
        assert all(getattr(point, name) >= least for name, least in wanted.items())
    said = cli(
        "predict", f"run={run}", f"input={rare}", "recall=0.9", "unsure=0.8", f"output={out}"
    )
    assert (
        f"precision {model.at(1, recall=0.9).operating_point.precision:.3f} at recall 0.9"
        in said.err
    )
    rows = pd.read_csv(out)
    assert (rows.unsure == (np.where(rows.label, rows.p_1, rows.p_0) < 0.8)).all()
    assert "no class 7" in cli("predict", f"run={run}", "text=x", "recall=0.9", "class=7").err
    assert "average precision" in cli("compare", run).out


def test_without_validation_rows_nothing_is_fitted(rare, tmp_path):
    train(rare, tmp_path / "run", "model=words", "split.val=0")
    task = tweetclf.load(tmp_path / "run").task
    assert task == task.untuned()
    assert (
        "no validation row" in cli("predict", f"run={tmp_path / 'run'}", "text=x", "recall=0.9").err
    )
