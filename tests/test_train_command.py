import os
import shlex
import shutil
import subprocess
import sys
import time

import huggingface_hub as hub
import pandas as pd
import pytest
from conftest import ROOT, cli, toy_rows, train, write_csv

from tweetclf.runs.folder import RunFolder, locked


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_sample_sweep_is_quiet_and_prints_a_command_that_works(tmp_path, closed_port):
    command = [
        sys.executable,
        ROOT / "train.py",
        "-m",
        "model=tfidf,textcnn,lstm",
        "trainer.max_epochs=1",
        "vectors.epochs=1",
    ]
    environment = os.environ | {"HTTPS_PROXY": f"http://127.0.0.1:{closed_port}"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    ours = (
        "Job",
        "No data.path",
        "Read",
        "Columns",
        "Split",
        "Vectors",
        "Vocab",
        "Features",
        "Training",
        "Epoch",
    )
    assert [line for line in done.stderr.splitlines() if line and not line.startswith(ours)] == []
    assert done.stderr.count("fastText, trained here") == 2
    assert "majority class (not_disaster)" in done.stdout

    assert [path.name for path in tmp_path.iterdir()] == ["runs"]
    assert not [path for path in tmp_path.rglob("*") if {"=", ","} & set(path.name)]
    line = next(line for line in done.stdout.splitlines() if line.startswith("Predict:"))
    predicted = subprocess.check_output(shlex.split(line)[1:], text=True)
    assert predicted.startswith("row,label,p_disaster,p_not_disaster\n1,")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("data.path=tweets.cvs", "holds tweets.csv"),
        ("data.label=kind", "data.label=kind is not a column. Choose from id, text, label"),
        ("data.label=id", "looks like an id"),
        ("data.path=one.csv", "only the class 'fire'"),
        ("data.pth=x", "Did you mean data.path?"),
        ("model=lstm model.hiden=3", "Did you mean model.hidden?"),
        ("batch_size=3", "Did you mean data.batch_size?"),
        ("modle=lstm", "Did you mean model?"),
        ("model=lsmt", "Did you mean lstm?"),
        ("model=textcnn,lstm", "Add -m"),
        ("model.lr=fast", "model.lr=fast is not allowed"),
        ("model.kernels=[3", "cannot be read"),
        ("model=lstm model.pooling=sum", "'max', 'mean' or 'last'"),
        ("metric=auc", "'macro_f1'"),
        ("split.val=1.5", "less than 1"),
        ("cleaning.steps=[lowr]", "Did you mean lower?"),
        ("trainer.max_epoch=3", "Did you mean trainer.max_epochs?"),
        ("trainer.gpus=99", "GPU(s). Set trainer.gpus="),
        ("trainer.logger=false", "Use logger="),
        ("model=bert model.name=./nowhere", "nowhere does not exist"),
        ("model=bert model.name=.", "Could not load the encoder"),
        ("vectors.path=nowhere.txt", "nowhere.txt does not exist"),
        ("model=tfidf model.C=-1", "scikit-learn refuses"),
        ("split.group=place", "split.group=place is not a column"),
        ("split.folds=3 data.val=one.csv", "makes its own validation rows"),
        ("data.val=", "is empty"),
        ("model=tfidf ngrams.words=[2,1]", "backwards"),
        ("resume=true", "Set out="),
        ("search.trials=2 split.val=0", "needs validation rows"),
        ("search.trials=2 search.space.model.lrr=[1,2]", "Did you mean model.lr?"),
        ("search.trials=2 search.space.split.seed=[1,2]", "cannot be searched"),
        ("-m model=tfidf,lstm model.hidden=8 out=grid", "Not every choice"),
        ("cleaning=stemmed cleaning.language=xx", "does not know cleaning.language=xx"),
        ("cleaning.abbreviations.x=y", "needs the step"),
        ("data=disaster", "takes data.dir="),
        ("textcnn", "is not key=value"),
        ("out=.", "already in use"),
    ],
)
def test_mistakes_get_one_line_and_leave_nothing(tmp_path, arguments, message):
    header, *rows = toy_rows(90)
    write_csv(tmp_path / "tweets.csv", [header, *rows])
    write_csv(tmp_path / "one.csv", [header, *rows[::3]])
    result = cli("train", "data.path=tweets.csv", *arguments.split())
    assert result.code == 1
    assert result.err.splitlines()[-1].startswith("Error: ")
    assert message in result.err.splitlines()[-1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["one.csv", "tweets.csv"]


def test_unreachable_hub_is_an_error_with_a_remedy(toy, tmp_path, closed_port, monkeypatch):
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "hf_hub_url", lambda *_: f"http://127.0.0.1:{closed_port}/")
    started, result = time.monotonic(), cli("train", f"data.path={toy}", "vectors=encoder")
    assert (result.code, time.monotonic() - started < 30) == (1, True)
    assert "vectors=corpus" in result.err.splitlines()[-1]


@pytest.mark.parametrize("name", ["données (1).csv", "a,b=c [x] it's ${x}.csv"])
def test_awkward_names_need_no_hydra_quoting_and_the_config_repeats_the_run(toy, tmp_path, name):
    shutil.copy(toy, name)
    train(name, "my run", "model=lstm", "seed=3")
    result = cli("train", "--config-dir", "my run", "--config-name", "config", "out=again")
    assert result.code == 0, result.err
    first, again = (pd.read_parquet(f"{run}/predictions.parquet") for run in ("my run", "again"))
    pd.testing.assert_frame_equal(first, again, check_exact=True)


def test_finished_run_is_never_overwritten(toy, toy_run):
    before = {path: path.read_bytes() for path in toy_run.rglob("*") if path.is_file()}
    for flags in [], ["-m"]:
        result = cli("train", *flags, f"data.path={toy}", f"out={toy_run}")
        assert result.code == 1
        assert f"out={toy_run}" in result.err
    assert {path: path.read_bytes() for path in toy_run.rglob("*") if path.is_file()} == before


def test_folder_of_a_live_run_is_refused_and_a_dead_runs_is_reused(toy, tmp_path):
    with locked(tmp_path / "run"):
        result = cli("train", f"data.path={toy}", "vectors=random", "out=run")
    assert "Another run is writing" in result.err
    train(toy, "run")
    assert RunFolder(tmp_path / "run").model.exists()


def test_unlabelled_test_file_gets_a_submission(toy, tmp_path):
    test = write_csv(tmp_path / "test.csv", [row[:2] for row in toy_rows(5, seed=1)])
    train(toy, "run", f"data.test={test}")
    expected = cli("predict", "run=run", f"input={test}", "submission=true").out
    assert (tmp_path / "run" / "submission.csv").read_text() == expected


def test_a_model_ignores_vectors_that_it_does_not_use(toy, encoder):
    result = train(toy, "run", "model=bert", f"model.name={encoder}", "vectors.path=nowhere.txt")
    assert "Vectors" not in result.err
