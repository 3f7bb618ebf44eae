import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import cli, results, train


@pytest.fixture(scope="module")
def sweep(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare") / "grid"
    train(toy, folder, "-m", "seed=0,1", "model.lr=1e-5,1e-2", "split.test=0.2", "name=a_b|c&d")
    return folder


@pytest.fixture
def runs(sweep, tmp_path):
    return shutil.copytree(sweep, tmp_path / "runs")


def leaderboard(runs, *arguments):
    result = cli("compare", runs, f"output={runs / 'table.csv'}", *arguments)
    assert result.code == 0, result.err
    return result.out, pd.read_csv(runs / "table.csv")


def test_seeds_are_grouped_and_only_differing_settings_shown(runs):
    said, table = leaderboard(runs, "metric=accuracy")
    assert table.settings.tolist() == ["model.lr=0.01", "model.lr=1e-05"]
    for row in table.itertuples():
        scores = [results(runs / name)[0]["val"]["accuracy"] for name in row.runs.split()]
        assert (row.seeds, row.val_score) == (2, pytest.approx(np.mean(scores)))
        assert row.val_spread == pytest.approx(np.std(scores, ddof=1))
        assert row.test_low <= row.test_score <= row.test_high
    assert "validation rows also chose the epoch" in said


def test_a_copied_run_is_not_another_seed(runs):
    shutil.copytree(next(runs.glob("*seed0*")), runs / "copy")
    assert leaderboard(runs)[1].seeds.tolist() == [2, 2]


def test_other_splits_are_ranked_apart_and_unvalidated_runs_not_at_all(runs, toy):
    train(toy, runs / "other", "model=tfidf", "split.test=0.2", "split.seed=1")
    train(toy, runs / "all", "model=tfidf", "split.val=0")
    said, table = leaderboard(runs)
    assert table.groupby("data", sort=False).size().tolist() == [2, 1]
    assert table.verdict.tolist().count("best on validation") == 2
    assert "all: it has no validation rows" in said


@pytest.mark.parametrize(
    "name", ["metrics.json", "predictions.parquet", "config.yaml", "model/model.onnx", "model"]
)
def test_damaged_run_is_named_and_left_out(runs, name):
    run = next(runs.glob("*seed1*"))
    if name == "model":
        shutil.rmtree(run / name)
    else:
        (run / name).write_bytes((run / name).read_bytes()[:60])
    said, table = leaderboard(runs)
    reason = "unfinished" if name == "model" else f"({name} is )?damaged"
    assert re.search(f"{run.name}: {reason}", said)
    assert table.seeds.sum() == 3


def test_exports_escape_names_and_keep_the_caveat(runs):
    assert cli("compare", runs, f"output={runs / 't.md'}", f"output={runs / 't.tex'}").code == 0
    markdown, latex = (runs / "t.md").read_text(), (runs / "t.tex").read_text()
    assert r"| a\_b\|c\&d \#1 | 2 |" in markdown
    assert r"\textbf{a\_b\textbar{}c\&d \#1" in latex
    assert all("chose the epoch" in text for text in (markdown, latex))


def test_comparing_some_runs_leaves_the_dashboard_of_all(runs):
    cli("compare", runs)
    whole = (runs / "dashboard.html").read_bytes()
    assert str(runs / "selection.html") in cli("compare", *runs.glob("*seed1*")).out
    assert (runs / "dashboard.html").read_bytes() == whole


def test_mistakes(runs, toy, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "holds no run" in cli("compare", tmp_path / "empty").err
    assert "does not exist" in cli("compare", tmp_path / "nowhere").err
    assert "Did you mean accuracy?" in cli("compare", runs, "metric=acuracy").err
    assert "no known ending" in cli("compare", runs, "output=table.doc").err
    assert "holds other data" in cli("compare", runs, f"output={toy}").err


def test_compare_imports_no_torch(runs):
    script = (
        "import atexit, sys; from tweetclf.cli.main import main; "
        "atexit.register(lambda: print('torch' in sys.modules)); main()"
    )
    said = subprocess.check_output([sys.executable, "-c", script, "compare", runs], text=True)
    assert said.endswith("False\n")
