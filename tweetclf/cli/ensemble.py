"""`tweetclf ensemble`."""

import sys
from pathlib import Path

from tweetclf.cli.closing import run_message
from tweetclf.cli.keys import folders_and_keys
from tweetclf.runs.folder import new_path


def usage() -> str:
    return """Usage: tweetclf ensemble FOLDER ... [out=FOLDER]

  tweetclf ensemble runs/tfidf runs/lstm runs/minilm out=runs/together
  tweetclf ensemble runs/grid

FOLDER  finished runs on the same data and split, or folders to look for them in
out=    the new run's folder; by default a new one under runs/"""


def run(arguments: list[str]) -> None:
    paths, keys = folders_and_keys(arguments, ["out"])

    from tweetclf.workflows.ensemble import ensemble

    out = Path(dict(keys).get("out") or new_path("ensemble")).expanduser()
    print(run_message(ensemble(paths, out), sys.argv[0]))
