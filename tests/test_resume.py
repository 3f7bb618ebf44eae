import os
import shlex
import shutil
import signal
from types import SimpleNamespace

import pytest
import torch
from conftest import assert_same, cli, forked, toy_rows, train, write_csv

from tweetclf.errors import UserError
from tweetclf.models.base import Classifier
from tweetclf.training import checkpoints
from tweetclf.training.scoring import Scorer
from tweetclf.workflows.resuming import check_same

SETTINGS = ["vectors=random", "vectors.dim=8", "logger=none", "trainer.gpus=0"]


def interrupted(monkeypatch, after, *arguments):
    """Run the command, with Ctrl-C after this many training steps."""
    step, steps = Classifier.training_step, iter(range(after + 1))

    def counted(self, *inputs):
        if next(steps) == after:
            raise KeyboardInterrupt
        return step(self, *inputs)

    handler = signal.getsignal(signal.SIGINT)
    with monkeypatch.context() as patch:
        patch.setattr(Classifier, "training_step", counted)
        result = cli("train", *arguments)
    signal.signal(signal.SIGINT, handler)
    assert result.code == 130, result.err
    return shlex.split(result.err.splitlines()[-1].removeprefix("Interrupted. To go on: tweetclf"))


@pytest.mark.parametrize(
    ("after", "inside_epochs", "extra"),
    [
        (2, False, ""),
        (6, False, ""),
        (2, True, ""),
        (7, True, "model=lstm"),
        (7, True, "trainer.accumulate_grad_batches=2"),
        (7, True, "trainer.val_check_interval=2"),
        (7, True, "split.val=0"),
        (18, True, "split.folds=2"),
        (6, True, "model=bert model.name={encoder}"),
    ],
)
def test_resumed_run_ends_as_it_would_have(
    toy, encoder, tmp_path, monkeypatch, after, inside_epochs, extra
):
    if inside_epochs:
        monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", -1)
    arguments = [f"data.path={toy}", *SETTINGS, "trainer.max_epochs=4"]
    arguments += extra.format(encoder=encoder).split()
    assert cli("train", *arguments, f"out={tmp_path / 'whole'}").code == 0
    again = interrupted(monkeypatch, after, *arguments, f"out={tmp_path / 'cut'}")
    result = cli(*again)
    assert result.code == 0, result.err
    assert ("from the last checkpoint" in result.err) == (inside_epochs or after > 4)
    assert_same(tmp_path / "whole", tmp_path / "cut")
    assert not list((tmp_path / "cut").rglob("last*"))


def test_resuming_needs_the_same_settings_and_data_but_not_the_same_place(tmp_path, monkeypatch):
    data = write_csv(tmp_path / "data.csv", toy_rows(300))
    arguments = [f"data.path={data}", *SETTINGS, "trainer.max_epochs=3"]
    interrupted(monkeypatch, 6, *arguments, f"out={tmp_path / 'cut'}")
    arguments.append(f"out={shutil.move(tmp_path / 'cut', tmp_path / 'moved')}")
    assert "Add resume=true" in cli("train", *arguments).err
    assert "seed=0, not 1" in cli("train", *arguments, "resume=true", "seed=1").err
    write_csv(data, toy_rows(300, seed=1))
    assert "other data" in cli("train", *arguments, "resume=true").err
    write_csv(data, toy_rows(300))
    assert cli("train", *arguments, "resume=true").code == 0
    assert "already finished" in cli("train", *arguments, "resume=true").err


def test_resumed_sweep_skips_finished_jobs_and_may_grow(toy, tmp_path, monkeypatch):
    arguments = [f"data.path={toy}", *SETTINGS, "trainer.max_epochs=2", f"out={tmp_path / 'grid'}"]
    again = interrupted(monkeypatch, 14, "-m", "seed=1,2", *arguments)
    result = cli(*again)
    assert (result.err.count("already finished"), result.err.count("last checkpoint")) == (1, 1)
    result = cli("train", "-m", "seed=0,1,2", *arguments, "resume=true")
    assert (result.err.count("already finished"), result.err.count("Training on")) == (2, 1)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "code"), [("SIGKILL", -9), ("SIGINT", 130), ("SIGTERM", 130)])
def test_killed_run_resumes(toy, tmp_path, name, code):
    settings = [*SETTINGS, "trainer.max_epochs=7", "schedule.patience=null", "data.batch_size=16"]
    with forked(tmp_path, "train", f"data.path={toy}", *settings, "out=cut") as (process, lines):
        next(line for line in lines if line.startswith("Epoch 2"))
        os.kill(process.pid, getattr(signal, name))
        said = lines.read()
    assert (process.exitcode, "Traceback" in said) == (code, False)
    assert code < 0 or said.endswith("out=cut resume=true\n")
    assert "holds no finished model" in cli("predict", f"run={tmp_path / 'cut'}", "text=x").err

    assert "last checkpoint" in train(toy, tmp_path / "cut", *settings, "resume=true").err
    train(toy, tmp_path / "whole", *settings)
    assert_same(tmp_path / "whole", tmp_path / "cut")
    assert not list(tmp_path.rglob(".partial-*"))


def test_a_checkpoint_of_format_1_has_a_loss_for_each_step():
    scorer = Scorer(SimpleNamespace(metric="f1"), "", print)
    scorer.load_state_dict({"history": [], "losses": [torch.tensor(1.0), torch.tensor(2.0)]})
    assert scorer.state_dict() == {"history": [], "losses": [3.0], "steps": 2}


def test_a_run_of_format_1_may_name_its_encoder_by_a_relative_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old, new, other = (
        ({"job": "", "task": "", "model": {"name": name}}, None)
        for name in ("mine", str(tmp_path / "mine"), str(tmp_path / "other"))
    )
    check_same("run", old, new)
    with pytest.raises(UserError, match="was started with"):
        check_same("run", old, other)
