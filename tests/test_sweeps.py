import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import joblib
import pytest
from conftest import ROOT, cli, forked, results, train

import tweetclf
from tweetclf.errors import Diverged
from tweetclf.text.cleaning import Cleaner
from tweetclf.workflows import search

QUICK = ["vectors=random", "vectors.dim=8", "trainer.max_epochs=1", "trainer.gpus=0"]


def script(folder, *arguments):
    inherited = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    return subprocess.Popen(
        [sys.executable, ROOT / "train.py", *arguments],
        cwd=folder,
        env=inherited,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_sweep_shares_its_data_and_ends_with_a_leaderboard(toy, tmp_path, monkeypatch):
    cleaned, clean = [], Cleaner.__call__
    monkeypatch.setattr(
        Cleaner, "__call__", lambda s, t: cleaned.append((s, len(t))) or clean(s, t)
    )
    result = train(toy, tmp_path / "grid", "-m", "model=tfidf,textcnn", "seed=0,1")
    assert result.err.count("Read ") == 1
    assert [size for each, size in cleaned if "collapse_spaces" in each.steps].count(300) == 1
    runs = [results(job) for job in (tmp_path / "grid").glob("*-seed*")]
    assert len(runs) == 4
    assert len({tuple(predictions.row) for _, _, predictions in runs}) == 1
    assert "tfidf ranks first" in result.out
    assert f"Dashboard:     {tmp_path / 'grid' / 'dashboard.html'}" in result.out


def test_joblib_jobs_divide_the_threads_and_outlive_a_failure(toy, tmp_path):
    launcher = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    grid = ["-m", f"data.path={toy}", *QUICK, "model.dropout=0.1,7,0.2", "out=grid"]
    process = script(tmp_path, *grid, *launcher)
    said = process.communicate()[0]
    assert (process.returncode, "Traceback" in said) == (1, False), said
    threads = [
        results(model.parent)[0]["folds"][0]["threads"] for model in tmp_path.glob("*/*/model")
    ]
    assert threads == [max(joblib.cpu_count() // 2, 1)] * 2
    assert "ranks first" in said


def test_submitit_launcher(toy, tmp_path):
    grid = ["-m", f"data.path={toy}", "model=tfidf", "model.C=1,2", "logger=none", "out=grid"]
    process = script(tmp_path, *grid, "hydra/launcher=submitit_local")
    said = process.communicate()[0]
    assert process.returncode == 0, said
    assert "model.C=2" in said
    assert len(list(tmp_path.glob("grid/*/model"))) == 2


def test_two_nodes_share_the_batches_and_one_writes(toy, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("MASTER_PORT", str(free.getsockname()[1]))
    monkeypatch.setenv("MASTER_ADDR", "127.0.0.1")
    arguments, nodes = (
        ["train", f"data.path={toy}", *QUICK, "trainer.num_nodes=2", "logger=none"],
        [],
    )
    with ExitStack() as stack:
        for rank in "01":
            monkeypatch.setenv("NODE_RANK", rank)
            nodes.append(stack.enter_context(forked(tmp_path, *arguments))[0])
        for node in nodes:
            node.join(120)
            node.kill()
    assert [node.exitcode for node in nodes] == [0, 0]
    (run,) = (tmp_path / "runs").iterdir()
    metrics, history, predictions = results(run)
    assert (metrics["folds"][0]["devices"], history.step.tolist()) == (2, [2])  # Of 4 batches.
    assert history.val_loss[0] == pytest.approx(metrics["val"]["loss"], abs=1e-5)
    assert predictions.row.is_unique


def test_a_helping_node_skips_a_finished_run(toy, toy_run, monkeypatch, no_network):
    monkeypatch.setenv("NODE_RANK", "1")
    assert "Training" not in train(toy, toy_run, "trainer.num_nodes=2", "resume=true").err


def summary(folder):
    return json.loads((folder / "search.json").read_text())


def test_search_survives_nan_and_resumes_with_new_points(toy, tmp_path, monkeypatch):
    scores, run_trial = iter([0.6, None, 0.7, 0.5, 0.4, 0.3]), search._try

    def scripted(*arguments):
        run_trial(*arguments)
        if (score := next(scores)) is None:
            raise Diverged("The loss is not finite.")
        return score

    monkeypatch.setattr(search, "_try", scripted)
    folder, arguments = tmp_path / "why? 100%", ["model=tfidf", "ngrams.min_texts=1"]
    train(toy, folder, *arguments, "search.trials=3")
    assert [trial["score"] for trial in summary(folder)["trials"]] == [0.6, None, 0.7]
    assert summary(folder)["best_trial"] == 2

    result = train(toy, folder, *arguments, "search.trials=6", "resume=true")
    settings = [trial["settings"] for trial in summary(folder)["trials"]]
    assert len({each["model.C"] for each in settings}) == 6
    assert settings[0] == {"model.C": 2.0, "model.class_weight": None}  # The defaults come first.
    assert set(summary(folder)["importances"]) == set(settings[0])
    assert "chose the settings" in result.out
    best = tweetclf.load(folder / "trial-002").predict_proba(["ash"])
    assert (tweetclf.load(folder).predict_proba(["ash"]) == best).all()

    other = [f"data.path={toy}", f"out={folder}", *arguments, "search.trials=7", "split.seed=1"]
    assert "already in use" in cli("train", *other).err
    assert "cannot be resumed" in cli("train", *other, "resume=true").err


def test_search_prunes_hopeless_trials_and_leaves_no_trace_of_them(toy, tmp_path):
    fixed = [
        "model.spatial_dropout=0",
        "model.dropout=0",
        "model.filters=8",
        "vectors.frozen=false",
    ]
    space = ["search.space.model.lr.low=1e-6", "metric=loss", "trainer.max_epochs=5"]
    result = train(toy, tmp_path / "search", "search.trials=9", *fixed, *space)
    outcomes = [trial["outcome"] for trial in summary(tmp_path / "search")["trials"]]
    assert "pruned" in outcomes
    assert len(list(tmp_path.glob("search/trial-*"))) == outcomes.count("finished")
    assert "Left out" not in result.out


def test_search_with_two_workers(toy, tmp_path):
    arguments = ["model=tfidf", "search.trials=5", "search.workers=2", "logger=none", "out=search"]
    process = script(tmp_path, f"data.path={toy}", *arguments)
    said = process.communicate()[0]
    assert process.returncode == 0, said
    assert (
        len({each["settings"]["model.C"] for each in summary(tmp_path / "search")["trials"]}) == 5
    )
