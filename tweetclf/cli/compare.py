"""`tweetclf compare`."""

from pathlib import Path

from tweetclf.cli.closing import comparison_message
from tweetclf.cli.keys import folders_and_keys


def usage() -> str:
    return """Usage: tweetclf compare [FOLDER ...] [metric=NAME] [output=FILE ...]

  tweetclf compare runs/
  tweetclf compare runs/lstm runs/bert metric=accuracy output=table.tex output=report.html

FOLDER   runs, or folders to look for runs in; runs/ by default
metric=  such as accuracy, f1, mcc, roc_auc or jaccard; by default the runs' own
output=  a .md, .csv or .tex file for the leaderboard, or a .html file for the dashboard,
         which is otherwise dashboard.html in the first folder, or selection.html beside a run"""


def run(arguments: list[str]) -> None:
    paths, keys = folders_and_keys(arguments, ["metric", "output"])
    outputs = [Path(value).expanduser() for key, value in keys if key == "output"]

    from tweetclf.workflows.compare import compare

    print(comparison_message(compare(paths, dict(keys).get("metric"), outputs)))
