"""`auto`, and training from Python."""

import json
import time

import pandas as pd
import pytest
from conftest import cli, results, toy_rows

import tweetclf
from tweetclf.config.composing import compose
from tweetclf.workflows.auto import run as auto
from tweetclf.workflows.auto.planning import Candidate, Planner, Size, measure_size
from tweetclf.workflows.auto.worker import Worker
from tweetclf.workflows.problem import load_problem

FRAME = pd.DataFrame(toy_rows(300)[1:], columns=["id", "tweet", "kind"])


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Candidates train in this process, where the LSTM breaks and encoders are out of reach."""

    def work(_self, _seconds, function, config, verbose):
        if config["name"] == "lstm":
            raise MemoryError
        if "tokenizer" in config:
            raise tweetclf.UserError("Could not load the encoder (offline). Set model.name=.")
        return function(config, verbose)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Worker, "__call__", work)
    monkeypatch.setattr(auto, "train_candidate", lambda config, _: not auto_train(config))


def auto_train(config):
    from tweetclf.workflows.train import train

    return train(config, test=False)


def test_only_the_winner_meets_the_test_rows(here, tmp_path):
    english = FRAME.assign(
        tweet="it is the " + FRAME.tweet, kind=FRAME.kind.where(FRAME.index % 7 > 0, "none")
    )
    english.to_csv("data.csv", index=False)
    said = cli("auto", "data.path=data.csv", "budget=1h", "out=out", "max_size_mb=100")
    summary = json.loads((tmp_path / "out" / "auto.json").read_text())
    assert said.out.endswith(f"{summary['verdict']}\n")
    assert summary["skipped"]["minilm"] == "Could not load the encoder (offline)"
    assert summary["skipped"]["lstm"].startswith("The memory is full")
    assert "over max_size_mb" in summary["skipped"]["roberta"]
    runs = {path.parent.name: results(path.parent) for path in tmp_path.glob("out/*/model")}
    assert [name for name in runs if "test" in runs[name][0]] == [summary["best"]]
    metrics, _, stored = runs[summary["best"]]
    assert metrics["val"]["macro_f1"] == max(each[0]["val"]["macro_f1"] for each in runs.values())
    assert f"{metrics['test']['macro_f1']:.3f} on {metrics['test']['rows']} test rows" in said.out
    test = stored.query("split == 'test'")
    assert tweetclf.load("out").predict(test) == test.predicted.tolist()
    assert summary["verdict"] in (tmp_path / "out" / "dashboard.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("budget=10", "not a time"),
        ("model=bert", "its own models"),
        ("split.val=0", "needs validation"),
        ("budgte=1m", "no key"),
    ],
)
def test_mistakes(here, toy, arguments, message):
    assert message in cli("auto", f"data.path={toy}", arguments).err


def test_no_candidate_within_the_limits(here, toy):
    assert (
        "over max_latency_ms"
        in cli("auto", f"data.path={toy}", "budget=1s", "max_latency_ms=0.001").err
    )


def test_there_is_an_answer_however_short_the_budget(tmp_path):
    model = tweetclf.auto(FRAME, budget="0.1s", out=tmp_path / "out")
    assert (model.path.name, model.predict(["blaze"])) == ("words", ["fire"])
    assert "The best model is words" in repr(model)


def test_a_candidate_is_ended_when_its_time_is_up():
    started = time.monotonic()
    with pytest.raises(TimeoutError):
        Worker()(0.3, time.sleep, 60)
    assert time.monotonic() - started < 10


def test_the_strongest_get_their_time_first_and_the_cheapest_run_first():
    config = compose(["model=minilm"])
    small, large = (
        Candidate(name, config, "any", cost, 10, 0)
        for name, cost in (("small", 800), ("large", 5000))
    )
    planner = Planner(Size(True, 18, 1, 6400, 1000, 1000), speed=2)

    def plan(seconds):
        steps = planner.plan([small, large], seconds)
        assert sum(step.seconds + step.reserve for step in steps) <= seconds
        return [(step.candidate.name, step.epochs) for step in steps]

    assert [plan(30), plan(200), plan(500), plan(2000)] == [
        [],
        [("small", 2)],
        [("large", 1)],
        [("small", 2), ("large", 2)],
    ]
    planner.learn(step := planner.step(small, 2), 3 * step.training)
    assert plan(500) == [("small", 2)]


@pytest.mark.parametrize(
    ("file", "english"), [("disaster/train.csv", True), ("wild/germeval2018.training.txt", False)]
)
def test_language(real_data, file, english):
    problem = load_problem(
        compose([f"data.path={real_data / file}", "data.label=" + ("target" if english else "2")])
    )
    assert measure_size(problem).english == english


def test_training_from_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"split": {"val": 0.2}, "model.C": 5, "logger": "none"}
    model = tweetclf.train(
        FRAME[:200], model="tfidf", text="tweet", label="kind", test=FRAME[200:], **settings
    )
    assert (model.predict(["blaze"]), model.metrics["test"]["rows"]) == (["fire"], 100)
    assert tweetclf.load(model.path).predict(FRAME) == model.predict(FRAME)
    assert "majority class" in repr(model)
    with pytest.raises(tweetclf.UserError, match="Did you mean lstm"):
        tweetclf.train(FRAME, model="lsmt")
