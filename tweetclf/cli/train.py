"""`tweetclf train`. Hydra composes the config of each job, and the workflow runs it."""

import os
import re
import sys
import traceback
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from tweetclf.cli.closing import closing_message
from tweetclf.cli.config import CONF, choices, flatten, unknown_key
from tweetclf.cli.overrides import PATH_KEYS, quote, translate
from tweetclf.errors import UserError, listing

# Given here and not in YAML, so that they also hold when a run's own config.yaml is repeated.
_HYDRA = [
    "hydra.run.dir=.",
    "hydra.output_subdir=null",
    "hydra.sweep.dir=${out}",
    "hydra.sweep.subdir=${hydra.job.num}-${oc.select:hydra.runtime.choices.model,run}",
    "hydra/job_logging=none",
    "hydra/hydra_logging=none",
]


def usage() -> str:
    groups = "".join(
        f"  {group + '=':11}{', '.join(choices(group))}\n"
        for group in ("model", "vectors", "cleaning", "logger")
    )
    return f"""Usage: tweetclf train [-m] [key=value ...]

  tweetclf train model=textcnn                         on the built-in sample
  tweetclf train model=bert data.path=train.csv out=runs/bert
  tweetclf train -m model=textcnn,lstm seed=0,1        every combination
  tweetclf train model=lstm --cfg job                  print every key and its value

{groups}"""


def run(arguments: list[str]) -> None:
    sweep = bool({"-m", "--multirun"} & set(arguments))
    flags = [each for each in arguments if not re.match(r"~|[^-].*=", each)]
    typed = [each for each in arguments if each not in flags]
    if stray := [each for each in flags[:1] if not each.startswith("-")]:
        raise UserError(f"{stray[0]!r} is not key=value. Put a value with spaces in quotes.")
    given = {key.lstrip("+"): value for key, _, value in (each.partition("=") for each in typed)}
    overrides = [translate(argument, sweep) for argument in typed]
    repeats_a_run = any(flag.startswith(("-cn", "--config-name")) for flag in flags)
    if not repeats_a_run and not given.keys() & {
        "data.path",
        "vectors",
        "vectors.path",
        "vectors.url",
    }:
        overrides.append("vectors=corpus")  # The sample trains with no download.
    if sweep:
        overrides = [each for each in overrides if not each.startswith("out=")]
        overrides.append(f"out={quote(str(_sweep_folder(given.get('out'))))}")

    _launch(overrides, flags)


def _launch(overrides: list[str], flags: list[str]) -> None:
    failures: dict[str, Exception] = {}

    @hydra.main(config_path=str(CONF), config_name="train", version_base="1.3")
    def job(composed: DictConfig) -> float | None:
        """Run one job, and return its validation metric for Hydra's sweepers."""
        try:
            return _train(composed)
        except Exception as error:
            sweep = HydraConfig.get().mode == RunMode.MULTIRUN
            failures[HydraConfig.get().sweep.subdir if sweep else ""] = error
            if sweep:
                known = isinstance(error, UserError | OSError)
                print(f"Error: {error}" if known else traceback.format_exc(), file=sys.stderr)
            return None

    os.environ["HYDRA_FULL_ERROR"] = "1"  # Raise, and leave the printing to us.
    sys.argv[1:] = [*_HYDRA, *overrides, *flags]
    try:
        job()
        if "" in failures:
            raise failures[""]
    except (HydraException, OmegaConfBaseException) as error:
        raise _explain(error, overrides) from None
    if failures:
        raise UserError(f"These jobs of the sweep failed, as shown above: {listing(failures)}.")


def _sweep_folder(out: str | None) -> Path:
    from tweetclf.runs.folder import new_path

    folder = Path(out).expanduser() if out else new_path("sweep")
    if folder.is_file() or any(folder.glob("*")):
        raise UserError(f"out={folder} is already in use. Give the sweep a new or empty folder.")
    return folder


def _train(composed: DictConfig) -> float | None:
    from tweetclf.runs.folder import new_path
    from tweetclf.workflows.train import train

    job = HydraConfig.get()
    sweep = Path(job.sweep.dir) if job.mode == RunMode.MULTIRUN else None
    config = _resolve(composed)
    if sweep:
        config["out"] = str(sweep / job.sweep.subdir)
        print(f"\nJob {job.sweep.subdir}: {' '.join(job.overrides.task)}", file=sys.stderr)
    out = config["out"] or new_path(job.runtime.choices.get("model", "run"))
    config["out"] = str(Path(out).expanduser())
    finished = train(config, sweep=sweep.absolute().name if sweep else None)
    print(closing_message(finished), flush=True)
    return finished.metrics.get("val", {}).get(config["metric"])


def _resolve(composed: DictConfig) -> dict[str, Any]:
    config: Any = OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)
    if config["tokenizer"]:
        config["vectors"] = None  # The model brings its own.
    for section, name in (key.split(".") for key in PATH_KEYS):
        if path := (config[section] or {}).get(name):
            config[section][name] = str(Path(str(path)).expanduser().absolute())
    return dict(config)


def _explain(error: Exception, overrides: list[str]) -> UserError:
    message = str(error)
    if found := re.search(r"Could not override '([^']+)'", message):
        # The keys that exist depend on the groups that were chosen.
        groups = [each.split(",")[0] for each in overrides if choices(each.partition("=")[0])]
        with hydra.initialize_config_dir(str(CONF), version_base="1.3"):
            config: Any = OmegaConf.to_container(hydra.compose("train", groups))
        groups = [path.name for path in CONF.iterdir() if choices(path.name)]
        return unknown_key(found[1], [*groups, *flatten(config)])
    if found := re.search(r"Ambiguous value for argument '\+*([^']+)'", message):
        return UserError(f"{found[1]} gives several values. Add -m to run each, or write [a,b].")
    reason = message.strip().partition("\n")[0]
    return UserError(f"The settings cannot be read: {reason}. See --help for examples.")
