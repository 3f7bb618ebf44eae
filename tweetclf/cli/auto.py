"""`tweetclf auto`."""

import sys
import time
from pathlib import Path

import yaml

from tweetclf.cli import closing
from tweetclf.cli.keys import Keys, listed
from tweetclf.cli.training_keys import split_off
from tweetclf.runs.folder import new_path

_OWN = ("budget", "max_latency_ms", "max_size_mb", "out")


def usage() -> str:
    own = listed("auto").partition("\n\n")[0]
    candidates = yaml.safe_load(listed("auto"))["candidates"]
    return f"""Usage: tweetclf auto data.path=FILE [budget=10m] [key=value ...]

  tweetclf auto data.path=train.csv budget=10m
  tweetclf auto data.path=train.csv data.test=test.csv max_latency_ms=2 max_size_mb=50

It takes the data., split., task=, metric= and trainer. keys of `tweetclf train`, and:
{own}

It tries those of these that suit the texts and the budget: {", ".join(candidates)}"""


def run(arguments: list[str]) -> None:
    started = time.monotonic()
    own, overrides = split_off(arguments, _OWN)
    keys = Keys("auto", own)

    from tweetclf.workflows.auto.planning import parse_budget
    from tweetclf.workflows.auto.run import Limits, auto

    most = (keys.number(key, float, 0.001) for key in ("max_latency_ms", "max_size_mb"))
    limits = Limits(started + parse_budget(keys["budget"]), *most)
    out = Path(keys["out"] or new_path("auto")).expanduser()
    outcome = auto(overrides, out, limits)
    lines = [("Skipped", f"{name}: {reason}") for name, reason in outcome.skipped.items()]
    names = ", ".join(run.folder.path.name for run in outcome.comparison.boards[0].runs)
    lines.append(("Runs", f"{names}, each a folder in {out}"))
    lines.append(("Model", f"{outcome.best.run.model.path}, which can be copied anywhere"))
    lines.append(("Predict", closing.predict_command(sys.argv[0], out)))
    if outcome.best.run.submission.exists():
        lines.append(("Submission", str(outcome.best.run.submission)))
    print(f"\n{closing.comparison_message(outcome.comparison)}\n{closing.labelled(lines)}")
    print(f"\n{outcome.verdict}")
