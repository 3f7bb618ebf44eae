"""`tweetclf distil`: `train` with a teacher, on that teacher's data and split."""

import sys

from tweetclf.cli.closing import run_message
from tweetclf.cli.training_keys import split_off
from tweetclf.config.files import groups
from tweetclf.errors import UserError


def usage() -> str:
    return f"""Usage: tweetclf distil run=FOLDER unlabelled=FILE [key=value ...]

  tweetclf distil run=runs/roberta unlabelled=tweets.csv out=runs/small
  tweetclf distil run=runs/roberta unlabelled=tweets/ model=lstm vectors=encoder

run=         the teacher's run folder; its data files must still be there
unlabelled=  a file, folder or glob of texts for the teacher to label
Other keys are those of `tweetclf train`, for the student, which is a TextCNN by default.

{groups("model", "vectors")}"""


def run(arguments: list[str]) -> None:
    own, overrides = split_off(arguments, ("run", "unlabelled", "out"))
    keys = dict(each.split("=", 1) for each in own)
    if not (keys.get("run") and keys.get("unlabelled")):
        raise UserError("Set run= to the teacher's folder, and unlabelled= to a file of texts.")

    from tweetclf.workflows.distil import distil

    finished, comparison = distil(keys["run"], keys["unlabelled"], keys.get("out"), overrides)
    print(f"{run_message(finished, sys.argv[0])}\n\n{comparison}".rstrip())
