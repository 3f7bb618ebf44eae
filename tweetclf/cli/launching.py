"""Handing one run, a sweep or a search to Hydra, which composes the config of each job."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

import hydra
from hydra.errors import HydraException
from hydra.experimental.callback import Callback
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from tweetclf.cli import closing
from tweetclf.cli.job import JobFailed, RunFailed, run_job
from tweetclf.config.composing import explain
from tweetclf.config.files import CONF
from tweetclf.config.overrides import check_choices, quote, sample_vectors, translate, unquote
from tweetclf.errors import UserError
from tweetclf.runs.folder import is_empty, new_path
from tweetclf.runs.links import refuse_links
from tweetclf.training.cluster import is_leader

# Given here and not in YAML, so that they also hold when a run's own config.yaml is repeated.
_HYDRA = [
    "hydra.run.dir=.",
    "hydra.output_subdir=null",
    "hydra.sweep.dir=${out}",
    "hydra.sweep.subdir=.",
    "hydra/job_logging=none",
    "hydra/hydra_logging=none",
    f"+hydra.callbacks.start._target_={__name__}.Start",
]
_SWEEP_FILE = "multirun.yaml"


class Start(Callback):
    """Keeps this command's logger settings. Those in a resumed folder may be anyone's."""

    logger: Any = None

    def on_run_start(self, config: DictConfig, **_: Any) -> None:
        Start.logger = config.logger

    on_multirun_start = on_run_start


def launch(arguments: list[str]) -> None:
    program, sweep = sys.argv[0], bool({"-m", "--multirun"} & set(arguments))
    flags = [each for each in arguments if not re.match(r"~|[^-].*=", each)]
    if flags and not flags[0].startswith("-"):
        raise UserError(f"{flags[0]!r} is not key=value. Put a value with spaces in quotes.")
    typed = [each for each in arguments if each not in flags]
    given = {key.lstrip("+"): value for key, _, value in (each.partition("=") for each in typed)}
    typed = [each for each in typed if not each.lstrip("+").startswith("out=")]
    flags = [part for flag in flags for part in flag.split("=", 1)]
    if not {"-cd", "--config-dir"} & set(flags):  # The user's own folder has more choices.
        check_choices(typed)
    overrides = [translate(argument, sweep) for argument in typed]
    repeats_a_run = bool({"-cn", "--config-name"} & set(flags))
    overrides += [] if repeats_a_run else sample_vectors(typed)

    resume = given.get("resume", "").lower() == "true"
    if given.get("out", "") not in ("", "null"):
        out = Path(unquote(given["out"])).expanduser()
    elif resume:
        raise UserError("resume=true needs the folder to go on with. Set out= to it.")
    else:
        out = new_path("sweep" if sweep else given.get("model") or given.get("experiment", "run"))
    if sweep and is_leader():
        _check_sweep_folder(out, resume)

    try:
        failed = _call_hydra([*overrides, f"out={quote(str(out))}"], flags, program)
    except UserError:
        # Hydra makes a sweep's folder before it checks the settings.
        if sweep and [each.name for each in out.glob("*")] == [_SWEEP_FILE]:
            shutil.rmtree(out)
        raise
    except KeyboardInterrupt:
        again = [*flags, *(each for each in typed if not each.startswith("resume=")), f"out={out}"]
        line = closing.command(program, "train", *again, "resume=true")
        raise KeyboardInterrupt(f"To go on: {line}") from None
    several = sweep or given.get("search.trials", "0") != "0"
    if several and is_leader() and out.is_dir() and Start.logger is not None:
        _conclude(out, program)
    if failed:
        raise UserError("Not every job of the sweep finished. Their errors are above.")


def _check_sweep_folder(folder: Path, resume: bool) -> None:
    if not is_empty(folder) and not (resume and (folder / _SWEEP_FILE).exists()):
        raise UserError(
            f"out={folder} is already in use. Give a new folder, or add resume=true to go on with "
            "the sweep in it."
        )
    refuse_links(folder, folder.glob("*"))


def _call_hydra(overrides: list[str], flags: list[str], program: str) -> bool:
    """Returns whether a job of a sweep failed."""

    @hydra.main(config_path=str(CONF), config_name="train", version_base="1.3")
    def job(composed: DictConfig) -> float | None:
        return run_job(composed, program)

    os.environ["HYDRA_FULL_ERROR"] = "1"  # Raise, and leave the printing to us.
    sys.argv[1:] = [*_HYDRA, *overrides, *flags]
    try:
        job()
    except JobFailed:
        return True
    except RunFailed as failure:
        if isinstance(failure.error, OmegaConfBaseException):
            raise explain(failure.error, overrides) from None
        raise failure.error from failure.error.__cause__
    except (HydraException, OmegaConfBaseException) as error:
        raise explain(error, overrides) from None
    return False


def _conclude(folder: Path, program: str) -> None:
    from tweetclf.workflows.compare import NothingToRank
    from tweetclf.workflows.sweep import conclude

    try:
        comparison, wandb_folder = conclude(folder, dict(Start.logger))
    except NothingToRank:  # Every job failed, or had no validation rows; each has said so.
        return
    best = comparison.boards[0].runs[0].folder.path
    lines = [("Predict", closing.predict_command(program, best))]
    if wandb_folder:
        lines.append(("Upload to W&B", closing.sync_command(folder)))
    print(f"\n{closing.comparison_message(comparison)}\n{closing.labelled(lines)}")
