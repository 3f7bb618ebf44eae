"""Each fault ends in a clear message or the right result, and harms nothing that was whole."""

import errno
import json
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import wandb
from conftest import CUES, FILLER, ROOT, assert_same, cli, forked, toy_rows, write_csv

import tweetclf
from tweetclf.runs.folder import RunFolder
from tweetclf.vectors import sources

KILLS = int(os.environ.get("TWEETCLF_KILLS", 4))


@pytest.fixture
def settings(toy, server):
    """Those of a short run that downloads its vectors."""
    rng, words = random.Random(0), [*FILLER, *(cue for own in CUES.values() for cue in own)]
    lines = (" ".join([word, *(f"{rng.gauss():.3f}" for _ in range(8))]) for word in words)
    server.files["vectors.txt"] = "\n".join(lines).encode()
    keys = f"data.path={toy} vectors.url={server.url}/vectors.txt logger=none trainer.gpus=0"
    return ["train", *keys.split(), "trainer.max_epochs=3", "model.filters=8", "model.kernels=[2]"]


def killed(folder, arguments, seconds):
    """Kills the command that long after it has read its file. Returns how long it ran."""
    with forked(folder, *arguments) as (process, lines):
        lines.readline()
        started = time.monotonic()
        process.join(seconds)
        process.kill()
    return time.monotonic() - started


def test_training_killed_at_random_moments_resumes_to_the_same_result(
    settings, toy, tmp_path, monkeypatch
):
    before, rng = toy.read_bytes(), random.Random(0)
    seconds = killed(tmp_path, [*settings, "out=whole"], None)
    for number in range(KILLS):
        monkeypatch.setenv("TWEETCLF_CACHE", str(tmp_path / f"cache-{number}"))
        out = tmp_path / f"cut-{number}"
        killed(tmp_path, [*settings, f"out={out}"], seconds * (number + rng.random()) / KILLS)
        if cli("predict", f"run={out}", "text=smoke").code == 0:
            assert_same(tmp_path / "whole", out)
        result = cli(*settings, f"out={out}", "resume=true")
        assert result.code == 0, result.err
        assert_same(tmp_path / "whole", out)
    assert toy.read_bytes() == before


def test_prediction_killed_at_random_moments_leaves_the_old_output_or_the_new(toy_run, tmp_path):
    rows, rng = write_csv(tmp_path / "rows.csv", toy_rows(3000)), random.Random(0)
    output = tmp_path / "answers.csv"
    arguments = "predict", f"run={toy_run}", f"input={rows}", f"output={output}"
    seconds = killed(tmp_path, arguments, None)
    whole = output.read_text()
    for number in range(KILLS):
        output.write_text("earlier")
        killed(tmp_path, arguments, seconds * (number + rng.random()) / KILLS)
        assert output.read_text() in ("earlier", whole)


@pytest.mark.parametrize("most_bytes", [100, 1500, 6000])
def test_training_on_a_full_disk_says_so_and_resumes(settings, tmp_path, most_bytes):
    with forked(tmp_path, *settings, "out=cut", most_bytes=most_bytes) as (process, lines):
        said = lines.read()
    assert (process.exitcode, "Traceback" in said) == (1, False), said
    assert "Make room" in said.splitlines()[-1]
    assert ".partial" not in said
    assert not RunFolder(tmp_path / "cut").model.exists()
    for name in "cut", "whole":
        assert cli(*settings, f"out={tmp_path / name}", "resume=true").code == 0
    assert_same(tmp_path / "whole", tmp_path / "cut")


def test_a_search_on_a_full_disk_says_so(tmp_path):
    arguments = "train", "model=words", "search.trials=2", "logger=none"
    with forked(tmp_path, *arguments, most_bytes=9000) as (_, lines):
        assert "search.db cannot be used" in lines.read().splitlines()[-1]


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx"])
def test_prediction_on_a_full_disk_keeps_the_earlier_output(toy, toy_run, tmp_path, ending):
    (output := tmp_path / f"answers.{ending}").write_text("earlier")
    arguments = "predict", f"run={toy_run}", f"input={toy}", f"output={output}"
    with forked(tmp_path, *arguments, most_bytes=2000) as (process, lines):
        said = lines.read()
    assert (process.exitcode, "Traceback" in said) == (1, False), said
    assert said.splitlines()[-1].startswith(f"Error: {output}: File too large. Make room")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_read_only_place_is_named_and_a_read_only_model_predicts(
    toy, toy_run, tmp_path, monkeypatch
):
    def refuse(path, *_):  # Permissions would not stop root.
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    monkeypatch.setattr(os, "mkdir", refuse)
    predict, output = ["predict", f"run={toy_run}", f"input={toy}"], tmp_path / "out.csv"
    assert cli(*predict).code == 0
    for place, arguments in {
        output: [*predict, f"output={output}"],
        tmp_path / "run": ["train", "model=words", f"out={tmp_path / 'run'}"],
        toy_run.parent / "selection.html": ["compare", toy_run],
    }.items():
        said = cli(*arguments).err.splitlines()[-1]
        assert said.startswith(f"Error: {place}: Read-only file system. Change its permissions")


def test_runs_started_together_get_a_folder_each_and_fill_one_cache(settings, server, tmp_path):
    with ExitStack() as stack:
        processes = [stack.enter_context(forked(tmp_path, *settings))[0] for _ in range(2)]
    assert [process.exitcode for process in processes] == [0, 0]
    assert_same(*(tmp_path / "runs").iterdir())
    assert server.sent == len(server.files["vectors.txt"])


def halve(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def test_a_cut_off_cache_or_checkpoint_is_named(settings, tmp_path):
    run = RunFolder(tmp_path / "run")
    assert cli(*settings, f"out={run.path}").code == 0
    shutil.rmtree(run.model.path)
    halve(shutil.copy(*run.checkpoints(1, 1)))
    resume = [*settings, f"out={run.path}", "resume=true"]
    assert "last.ckpt is damaged" in cli(*resume).err
    run.drop_checkpoints()
    halve(table := next(tmp_path.rglob("table.npy")))
    sources._vocabulary.cache_clear()  # As in a new process.
    assert f"{table.parent} is damaged" in cli(*resume).err
    shutil.rmtree(table.parent)
    assert cli(*resume).code == 0


@pytest.mark.parametrize("harm", [halve, os.remove])
def test_no_cut_off_or_missing_file_of_a_run_gives_a_wrong_answer(toy_run, tmp_path, harm):
    ask = "text=smoke", "recall=0.9", "class=fire"
    expected = cli("predict", f"run={toy_run}", *ask).out
    for file in filter(os.path.isfile, toy_run.rglob("*")):
        run = shutil.copytree(toy_run, tmp_path / file.name / "run")
        harm(run / file.relative_to(toy_run))
        result = cli("predict", f"run={run}", *ask)
        assert result.out == expected or (result.code, result.out) == (1, "")
        if (result := cli("compare", run)).code:
            assert "no run that can be ranked" in result.err


class Vanishing(BaseHTTPRequestHandler):
    """Answers as W&B does when a run starts, and takes none of its data."""

    def do_POST(self):
        asked = self.rfile.read(int(self.headers["Content-Length"]))
        if self.server.down or b"upsertBucket" not in asked:
            return self.send_error(503 if self.server.down or "stream" in self.path else 404)
        project = {"name": "p", "entity": {"name": "e"}}
        run = {"id": "1", "name": "n", "displayName": "d", "project": project}
        answer = json.dumps({"data": {"upsertBucket": {"bucket": run}}}).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(answer))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


def test_wandb_unreachable_at_the_start_or_later(toy, tmp_path, monkeypatch):
    arguments = "train", "model=words", f"data.path={toy}", "logger.mode=online", "out=run"
    with ThreadingHTTPServer(("127.0.0.1", 0), Vanishing) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("WANDB_API_KEY", "a" * 40)
        monkeypatch.setenv("WANDB_FINISH_TIMEOUT", "0.5")
        for server.down, seconds, code, phrase in [
            (True, "1", 1, "or set logger.mode=offline"),
            (False, "30", 0, "Not everything reached W&B"),
        ]:
            monkeypatch.setenv("WANDB_INIT_TIMEOUT", seconds)
            with forked(tmp_path, *arguments) as (process, lines):
                said = lines.read()
            assert (process.exitcode, phrase in said) == (code, True), said
        server.shutdown()
    assert tweetclf.load(tmp_path / "run").predict("smoke") == ["fire"]


def test_a_callers_own_wandb_run_is_left_alone(toy, tmp_path):
    with wandb.init(mode="offline", dir=tmp_path) as own:
        tweetclf.train(toy, model="words", out=tmp_path / "run")
        own.log({"still": 1})
        assert "val_accuracy" not in own.summary.keys()  # noqa: SIM118
    assert len(list((tmp_path / "run").glob("wandb/offline-run-*"))) == 1


def test_a_pipe_gets_utf_8_in_any_locale(toy_run):
    command = [sys.executable, ROOT / "predict.py", f"run={toy_run}", "text=火 🔥", "keep=true"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "火 🔥".encode() in subprocess.check_output(command, env=environment)
