"""The function that Hydra calls for each job, in this process or in a launcher's worker."""

import sys
import traceback
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from tweetclf.cli.closing import run_message
from tweetclf.config.composing import resolve
from tweetclf.config.overrides import keys_of
from tweetclf.errors import describe
from tweetclf.messages import show_log


class JobFailed(Exception):
    """A job of a sweep has printed its error. Hydra raises this once the others have run."""


class RunFailed(BaseException):
    """Carries a single run's error past Hydra, which would add a report of its own."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def run_job(composed: DictConfig, program: str) -> float | None:
    """Returns the validation metric, for Hydra's sweepers."""
    show_log()
    try:
        return _run(resolve(composed), program)
    except Exception as error:
        if HydraConfig.get().mode != RunMode.MULTIRUN:
            raise RunFailed(error) from None
        message = describe(error)
        print(f"Error: {message}" if message else traceback.format_exc(), file=sys.stderr)
        raise JobFailed from None


def _run(config: dict[str, Any], program: str) -> float | None:
    from tweetclf.workflows.sweep import job_name, train_or_search

    hydra, folder = HydraConfig.get(), Path(config["out"])
    sweep = folder.absolute().name if hydra.mode == RunMode.MULTIRUN else None
    if sweep:
        # The sweep's folder was new or is being resumed, so what a job finds there is its own.
        config |= {"out": str(folder / job_name(config)), "resume": True}
        typed = [each for each in hydra.overrides.task if not each.startswith("out=")]
        print(f"\nJob {Path(config['out']).name}: {' '.join(typed)}", file=sys.stderr)
    if (finished := train_or_search(config, keys_of(hydra.overrides.task), sweep)) is None:
        return None
    print(run_message(finished, program), flush=True)
    return finished.metrics.get("val", {}).get(config["metric"])
