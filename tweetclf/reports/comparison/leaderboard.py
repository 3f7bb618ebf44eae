"""Ranking the configurations of one data set and split, and testing them against the best."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from tweetclf.errors import UserError, suggest
from tweetclf.reports.comparison.configurations import Configuration, group_seeds
from tweetclf.reports.comparison.results import Result
from tweetclf.reports.comparison.statistics import LEVEL, Estimate, estimate, p_value
from tweetclf.reports.summary import choices_made
from tweetclf.reports.wording import data_name, in_words, metric_name
from tweetclf.tasks.base import sign


@dataclass(frozen=True)
class Entry:
    configuration: Configuration
    scores: dict[str, Estimate]  # By split.
    p_value: float | None = None  # Against the best; None for the best itself.
    winner: str | None = None  # The label of the better of the two, if that is clear.

    @property
    def verdict(self) -> str:
        if self.p_value is None:
            return "best on validation"
        return f"{self.winner} is better" if self.winner else "no clear difference"

    @property
    def costs(self) -> dict[str, float]:
        runs = [run.metrics for run in self.configuration.runs]
        seconds = [run["timings"]["prepare"] + run["timings"]["train"] for run in runs]
        return {
            "train_seconds": float(np.median(seconds)),
            "texts_per_second": float(np.median([run["texts_per_second"] for run in runs])),
            "megabytes": float(np.median([run["model_bytes"] for run in runs])) / 1e6,
        }


@dataclass(frozen=True)
class Leaderboard:
    metric: str
    entries: list[Entry]  # The best on validation rows comes first.

    @property
    def runs(self) -> list[Result]:
        return [run for entry in self.entries for run in entry.configuration.runs]

    @property
    def tested_on(self) -> str:
        return "test" if "test" in self.entries[0].scores else "val"

    @property
    def metric_name(self) -> str:
        return metric_name(self.metric, self.runs[0].metrics["positive"])

    @property
    def title(self) -> str:
        config, metrics = self.runs[0].config, self.runs[0].metrics
        split, folds = config["split"], len(metrics["folds"])
        parts: list[Any] = [
            f"{metrics['val']['rows']:,} validation rows" + f" in {folds} folds" * (folds > 1),
            self.tested_on == "test" and f"{metrics['test']['rows']:,} test rows",
            split["group"] and f"validation by {split['group']}",
            split["duplicates"] == "ignore" and "duplicates on both sides",
            f"split seed {split['seed']}",
        ]
        return f"{data_name(config['data'])}: {', '.join(filter(None, parts))}"

    @property
    def caveat(self) -> str:
        """What the validation rows chose, which makes their scores lean to the good side."""
        chosen = choices_made([run.metrics["val"] for run in self.runs])
        chosen += ["the ranking"] * (len(self.entries) > 1)
        lean = "low" if sign(self.metric) < 0 else "high"
        notes = ["The validation rows chose nothing."]
        if chosen:
            notes = [
                f"The validation rows also chose {in_words(chosen)}, so their scores lean {lean}."
            ]
        if self.tested_on == "test":
            notes.append("The test rows chose nothing, and give the verdicts.")
        if group := self.runs[0].config["split"]["group"]:
            notes.append(f"The intervals hold for these values of {group}; others may differ more.")
        return " ".join(notes)

    @property
    def sentence(self) -> str:
        best, *others = self.entries
        name, score = best.configuration.label, best.scores[self.tested_on]
        low, high = score.interval
        rows = "test" if self.tested_on == "test" else "validation"
        figure = f"{rows} {self.metric_name} {score.mean:.3f}, 95% interval {low:.3f} to {high:.3f}"
        if not others:
            return f"{name} is the only configuration on these rows ({figure})."
        phrases = {
            "is better than": [each for each in others if each.winner == name],
            "shows no clear difference from": [each for each in others if not each.winner],
            "is beaten by": [each for each in others if each.winner not in (None, name)],
        }
        claims = [f"{phrase} {_names(entries)}" for phrase, entries in phrases.items() if entries]
        return f"{name} ranks first ({figure}); it {', and '.join(claims)}."


def _names(entries: list[Entry]) -> str:
    labels = [entry.configuration.label for entry in entries]
    return in_words(labels) if len(labels) <= 3 else f"{len(labels)} others"


def rank(results: list[Result], metric: str | None = None) -> Leaderboard:
    """`results` share their rows. The default metric is theirs, if they agree on one."""
    used = {result.metrics["metric"] for result in results}
    known = results[0].task.metrics
    metric = metric or (used.pop() if len(used) == 1 else known[0])
    if metric not in known:
        raise UserError(f"These runs have no metric={metric}. {suggest(metric, known)}")

    def merit(result: Result) -> float:
        # A run of format 1 lacks the later metrics.
        stored = result.metrics["val"]
        scores = stored if metric in stored else result.task.score(*result.splits["val"][:2])
        return float(sign(metric) * scores[metric])

    configurations = group_seeds(results, merit)
    estimates = {
        split: estimate(
            metric, [[(r.task, r.splits[split]) for r in each.runs] for each in configurations]
        )
        for split in ("val", "test")
        if all(split in result.splits for result in results)  # `auto` tests only its winner.
    }
    best, *others = (
        Entry(each, {split: estimates[split][n] for split in estimates})
        for n, each in enumerate(configurations)
    )
    split = "test" if "test" in estimates else "val"
    # On the rows that picked the best, any pair could have been the one that is tested.
    comparisons = len(others) if split == "test" else math.comb(len(configurations), 2)
    entries = [best]
    for other in others:
        p = p_value(best.scores[split], other.scores[split], comparisons)
        ahead = max(best, other, key=lambda entry: sign(metric) * entry.scores[split].mean)
        winner = ahead.configuration.label if p < LEVEL else None
        entries.append(Entry(other.configuration, other.scores, p, winner))
    return Leaderboard(metric, entries)
