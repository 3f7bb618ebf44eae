"""`tweetclf compare`."""

from pathlib import Path

from tweetclf.cli.closing import comparison_message
from tweetclf.cli.config import unknown_key


def usage() -> str:
    return """Usage: tweetclf compare [FOLDER ...] [metric=NAME] [output=FILE ...]

  tweetclf compare runs/
  tweetclf compare runs/lstm runs/bert metric=accuracy output=table.tex output=report.html

FOLDER   runs, or folders to look for runs in; runs/ by default
metric=  macro_f1, f1, accuracy, macro_recall or loss; by default the runs' own
output=  a .md, .csv or .tex file for the leaderboard, or a .html file for the dashboard,
         which is otherwise dashboard.html in the first folder"""


def run(arguments: list[str]) -> None:
    paths, outputs, metric = [], [], None
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals or Path(argument).exists():
            paths.append(Path(argument).expanduser())
        elif key == "metric":
            metric = value
        elif key == "output":
            outputs.append(Path(value).expanduser())
        else:
            raise unknown_key(key, ["metric", "output"])

    from tweetclf.workflows.compare import compare

    print(comparison_message(compare(paths or [Path("runs")], metric, outputs)))
