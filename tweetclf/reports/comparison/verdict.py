"""The two sentences that end `auto`."""

from tweetclf.reports.comparison.leaderboard import Leaderboard
from tweetclf.reports.comparison.results import Result
from tweetclf.reports.comparison.statistics import estimate


def verdict(board: Leaderboard, tested: Result) -> str:
    """`board` ranks the candidates on validation rows, and `tested` is its first."""
    split, rows = ("test", "test") if "test" in tested.splits else ("val", "validation")
    score = estimate(board.metric, [[(tested.task, tested.splits[split])]])[0]
    low, high = score.interval
    best = (
        f"The best model is {tested.name}, with {board.metric_name} {score.mean:.3f} on "
        f"{score.rows:,} {rows} rows (95% interval {low:.3f} to {high:.3f})."
    )
    level = [
        entry for entry in board.entries if entry.winner != board.entries[0].configuration.label
    ]
    cheapest = max(level, key=lambda entry: entry.costs["texts_per_second"])
    if cheapest is board.entries[0]:
        return f"{best} It is also the cheapest one that is not clearly worse."
    name = cheapest.configuration.runs[0].name
    scores = [entry.scores["val"].mean for entry in (cheapest, board.entries[0])]
    gain = cheapest.costs["texts_per_second"] / board.entries[0].costs["texts_per_second"]
    return (
        f"{best} The cheapest one that is not clearly worse is {name}, "
        f"which predicts {gain:,.1f} times as fast and scores {scores[0]:.3f} against "
        f"{scores[1]:.3f} on the validation rows."
    )
