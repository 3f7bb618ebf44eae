import glob
import json
import re
import struct

import pandas as pd
import pytest
import yaml
from conftest import ROOT, cli, results, train
from wandb.proto.wandb_internal_pb2 import Record

from tweetclf.config.files import CONF
from tweetclf.training.tracking import WandbTracker


def records(run):
    """Read the LevelDB-style log that the W&B client writes and `wandb sync` uploads."""
    (path,) = run.glob("wandb/offline-run-*/*.wandb")
    data, at, message, found = path.read_bytes(), 7, b"", []
    while at + 7 <= len(data):
        if (left := -at % 32768) < 7:
            at += left
        _, size, kind = struct.unpack_from("<IHB", data, at)
        message += data[at + 7 : at + 7 + size]
        at += 7 + size
        if kind in (1, 4):  # A whole record, or its last part.
            found.append(Record.FromString(message))
            message = b""
    return found


def of_kind(run, kind):
    return [getattr(record, kind) for record in records(run) if record.HasField(kind)]


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def test_run_holds_config_curves_summary_and_confusion_but_no_text(toy, tmp_path):
    run = tmp_path / "run"
    result = train(toy, run, "logger=wandb", "model.kernels=[2,3]")
    scores = json.loads((run / "metrics.json").read_text())["val"]

    config = values(of_kind(run, "run")[0].config.update)
    assert (config["model"]["kernels"], config["vectors"]["seed"]) == ([2, 3], 0)
    curves = [values(each.item) for each in of_kind(run, "history")]
    assert [point["epoch"] for point in curves if "val_macro_f1" in point] == [1, 2]
    summary = values(item for each in of_kind(run, "summary") for item in each.update)
    assert summary["val_accuracy"] == scores["accuracy"]
    counts = table(run, "val_confusion").nPredictions.tolist()
    assert counts == [count for row in scores["confusion"] for count in row]

    (folder,) = run.glob("wandb/offline-run-*")
    assert f"wandb sync {folder}" in result.out
    assert not any(b"kaban" in file.read_bytes() for file in folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("fault", ["model.dropout=0.1,7,0.2", "model.lr=0.01,1e30,0.02"])
def test_sweep_goes_on_after_a_failed_job(toy, tmp_path, fault):
    quick = ["vectors=random", "vectors.dim=8", "trainer.max_epochs=1"]
    result = cli("train", "-m", f"data.path={toy}", *quick, fault, f"out={tmp_path / 'grid'}")
    assert result.code == 1
    assert "Not every job" in result.err.splitlines()[-1]
    assert "Traceback" not in result.err
    jobs = [tmp_path / "grid" / name for name in re.findall(r"^Job (\S+):", result.err, re.M)]
    assert f"{jobs[1].name}: unfinished" in result.out
    assert [(job / "model").exists() for job in jobs] == [True, False, True]
    assert [of_kind(job, "exit")[0].exit_code for job in jobs] == [0, 1, 0]
    runs = [of_kind(job, "run")[0] for job in jobs]
    assert len({run.run_id for run in runs}) == 3
    assert {run.run_group for run in runs} == {"grid"}


def table(folder, name):
    (path,) = folder.glob(f"wandb/offline-run-*/files/media/table/{name}*")
    content = json.loads(path.read_text())
    return pd.DataFrame(content["data"], columns=content["columns"])


def test_sweep_logs_its_leaderboard_and_curves_in_its_group(toy, tmp_path):
    result = train(toy, tmp_path / "grid", "-m", "model=tfidf,lstm", "logger=wandb")
    (run,) = of_kind(tmp_path / "grid", "run")
    assert (run.run_group, run.job_type) == ("grid", "comparison")
    assert table(tmp_path / "grid", "leaderboard").model.tolist() == ["tfidf", "lstm"]
    assert table(tmp_path / "grid", "curves").lineKey.tolist() == ["lstm", "lstm"]
    patterns = result.out.splitlines()[-1].split("wandb sync ")[1].split()
    assert sum(len(glob.glob(pattern)) for pattern in patterns) == 3  # noqa: PTH207


def test_texts_are_logged_on_request(toy, tmp_path):
    train(toy, tmp_path / "run", "model=tfidf", "logger=wandb", "logger.predictions=true")
    assert table(tmp_path / "run", "predictions").text.tolist() == list(
        results(tmp_path / "run")[2].text
    )


def test_tensorboard(toy, tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    train(toy, tmp_path / "run", "logger=tensorboard")
    metrics, history, _ = results(tmp_path / "run")
    events = EventAccumulator(str(tmp_path / "run" / "tensorboard")).Reload()
    assert [each.value for each in events.Scalars("val_loss")] == pytest.approx(history.val_loss)
    assert events.Scalars("final/val_accuracy")[0].value == pytest.approx(
        metrics["val"]["accuracy"]
    )


def test_the_command_that_a_sweep_agent_builds_is_accepted(tmp_path, monkeypatch):
    from wandb.sdk.launch.sweeps.utils import create_sweep_command_args

    sweep = yaml.safe_load((CONF / "wandb_sweep.yaml").read_text())
    assert sweep["command"][1:] == ["${interpreter}", "${program}", "${args_no_hyphens}"]
    assert (ROOT / sweep["program"]).exists()
    drawn = {
        key: rule.get("min") or rule["values"][-1] for key, rule in sweep["parameters"].items()
    }
    command = {"args": {key: {"value": value} for key, value in drawn.items()}}
    arguments = create_sweep_command_args(command)["args_no_hyphens"]
    monkeypatch.chdir(tmp_path)
    result = cli("train", *arguments, "trainer.max_epochs=1", "vectors.epochs=1")
    assert result.code == 0, result.err
    (run,) = (tmp_path / "runs").iterdir()
    assert values(of_kind(run, "run")[0].config.update)["model"]["lr"] == drawn["model.lr"]
    summary = values(item for each in of_kind(run, "summary") for item in each.update)
    assert sweep["metric"]["name"] in summary


@pytest.mark.parametrize(
    ("mode", "environment", "expected"),
    [
        (None, {}, "offline"),
        (None, {"WANDB_API_KEY": "x"}, "offline"),
        (None, {"WANDB_MODE": "online"}, "online"),
        (None, {"WANDB_SWEEP_ID": "abc"}, "online"),
        ("offline", {"WANDB_MODE": "online"}, "offline"),
        ("online", {}, "online"),
    ],
)
def test_online_only_when_asked(monkeypatch, mode, environment, expected):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert WandbTracker(mode, None, None, False).mode == expected


def test_a_disabled_run_gives_spawned_workers_no_logger(tmp_path):
    with (tracker := WandbTracker("disabled", None, None, False)).tracking(tmp_path, {}, None):
        assert tracker.lightning_logger() is None
