"""A leaderboard as a table, for the terminal, Markdown and spreadsheets."""

from typing import Any

from tweetclf.reports import markdown
from tweetclf.reports.comparison.leaderboard import Entry, Leaderboard
from tweetclf.reports.comparison.statistics import Estimate
from tweetclf.reports.wording import aligned


def records(board: Leaderboard) -> list[dict[str, Any]]:
    """Unrounded, one for each configuration."""
    return [
        {
            "data": board.title,
            "model": entry.configuration.label,
            "settings": settings(entry),
            "seeds": len(entry.configuration.runs),
            "metric": board.metric,
            **_numbers("val", entry.scores["val"]),
            **_numbers("test", entry.scores.get("test")),
            "p_value": entry.p_value,
            "verdict": entry.verdict,
            **entry.costs,
            "note": board.caveat,
            "runs": " ".join(run.name for run in entry.configuration.runs),
        }
        for entry in board.entries
    ]


def as_text(board: Leaderboard) -> str:
    cells = _cells(board, folders=True)
    table = aligned(cells, left=len(cells[0]))
    return f"{board.title}\n\n{table}\n\n{board.sentence}\n{_legend(board)}"


def as_markdown(board: Leaderboard) -> str:
    notes = markdown.escape(f"{board.sentence} {_legend(board)}")
    return f"### {markdown.escape(board.title)}\n\n{markdown.table(_cells(board))}\n\n{notes}\n"


def _cells(board: Leaderboard, folders: bool = False) -> list[list[str]]:
    rows = [
        {
            "model": entry.configuration.label,
            "seeds": str(len(entry.configuration.runs)),
            **{f"{s} {board.metric_name}": _figure(entry.scores[s]) for s in entry.scores},
            "verdict": entry.verdict,
            "p": p_text(entry.p_value),
            "train s": f"{entry.costs['train_seconds']:,.1f}",
            "texts/s": f"{entry.costs['texts_per_second']:,.0f}",
            "MB": f"{entry.costs['megabytes']:,.1f}",
            "settings": settings(entry),
            "first run": entry.configuration.runs[0].name if folders else "",
        }
        for entry in board.entries
    ]
    return as_grid(rows)


def as_grid(rows: list[dict[str, str]]) -> list[list[str]]:
    """The header and the rows, without the columns that are empty."""
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    return [columns, *([row[column] for column in columns] for row in rows)]


def _legend(board: Leaderboard) -> str:
    return (
        f"Scores are mean ± standard deviation over seeds [95% interval over rows]. {board.caveat}"
    )


def settings(entry: Entry) -> str:
    return " ".join(f"{key}={value}" for key, value in entry.configuration.differences.items())


def _figure(score: Estimate) -> str:
    return f"{mean_text(score)} {interval_text(score)}"


def mean_text(score: Estimate) -> str:
    spread = "" if score.spread is None else f" ± {score.spread:.3f}"
    return f"{score.mean:.3f}{spread}"


def interval_text(score: Estimate) -> str:
    return "[{:.3f}, {:.3f}]".format(*score.interval)


def p_text(p: float | None) -> str:
    return "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _numbers(split: str, score: Estimate | None) -> dict[str, float | None]:
    values = (score.mean, score.spread, *score.interval) if score else (None,) * 4
    names = (f"{split}_{name}" for name in ("score", "spread", "low", "high"))
    return dict(zip(names, values, strict=True))
