"""Comparing the runs under some folders, and writing the dashboard and the tables."""

from dataclasses import dataclass
from pathlib import Path

from tweetclf.atomic import write_text
from tweetclf.data.writing import write_table
from tweetclf.errors import UserError, listing, suggest
from tweetclf.reports.comparison import dashboard, latex, tables
from tweetclf.reports.comparison.leaderboard import Leaderboard, rank
from tweetclf.reports.comparison.results import find_results
from tweetclf.runs.folder import DASHBOARD, RunFolder
from tweetclf.tasks.kinds import METRICS

_DOCUMENTS = {".md": tables.as_markdown, ".tex": latex.as_latex}
_ENDINGS = (".html", ".csv", *_DOCUMENTS)


class NothingToRank(UserError):
    """No run is finished, whole and validated."""


@dataclass(frozen=True)
class Comparison:
    boards: list[Leaderboard]
    left_out: dict[str, str]
    written: list[Path]


def compare(paths: list[Path], metric: str | None, outputs: list[Path]) -> Comparison:
    """Each output's ending chooses its format. The dashboard is written in any case."""
    if metric not in (None, *METRICS):
        raise UserError(f"There is no metric={metric}. {suggest(str(metric), METRICS)}")
    for output in outputs:
        if output.suffix.lower() not in _ENDINGS:
            raise UserError(f"output={output} has no known ending. Use {listing(_ENDINGS)}.")
        if output.suffix.lower() == ".csv" and output.exists() and not _is_export(output):
            raise UserError(f"output={output} holds other data. Give another name.")
    found = find_results(paths)
    if not found.cohorts:
        reasons = listing(f"{name}: {reason}" for name, reason in found.left_out.items())
        raise NothingToRank(
            f"{listing(paths)} holds no run that can be ranked{f' ({reasons})' * bool(reasons)}. "
            "Name a folder of finished runs."
        )
    ranked = []
    for runs in found.cohorts:
        if metric in (None, *(task := runs[0].task).metrics):
            ranked.append(runs)
        else:
            found.left_out |= {run.name: f"task={task.kind} has no metric={metric}" for run in runs}
    boards = [rank(runs, metric) for runs in ranked or found.cohorts]
    if not any(output.suffix.lower() == ".html" for output in outputs):
        # A finished run's folder is left as it is, and so is the dashboard of all the runs there.
        beside = paths[0].absolute().parent / "selection.html"
        outputs = [*outputs, beside if RunFolder(paths[0]).is_started() else paths[0] / DASHBOARD]
    for output in outputs:
        ending = output.suffix.lower()
        if ending == ".html":
            write_text(output, dashboard.render(boards, found))
        elif ending == ".csv":
            rows = [record for board in boards for record in tables.records(board)]
            write_table({key: [row[key] for row in rows] for key in rows[0]}, output)
        else:
            write_text(output, "\n".join(map(_DOCUMENTS[ending], boards)))
    return Comparison(boards, found.left_out, outputs)


def _is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(20) in (b"", b"data,model,settings,")
