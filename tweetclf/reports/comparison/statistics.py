"""Intervals and paired tests, from one bootstrap that all runs share."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from tweetclf.arrays import Floats, Ints
from tweetclf.reports.comparison.results import Scored
from tweetclf.tasks.base import Task

LEVEL = 0.05

_SAMPLES = 2000
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Estimate:
    """One configuration's score on one split."""

    seeds: Floats  # The score of each run.
    samples: Floats  # The mean of those scores in each bootstrap sample.
    rows: int

    @property
    def mean(self) -> float:
        return float(self.seeds.mean())

    @property
    def spread(self) -> float | None:
        return float(self.seeds.std(ddof=1)) if len(self.seeds) > 1 else None

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.quantile(self.samples, [LEVEL / 2, 1 - LEVEL / 2])
        return float(low), float(high)


def estimate(metric: str, configurations: list[list[tuple[Task, Scored]]]) -> list[Estimate]:
    """Resample groups of duplicates, not rows: copies of a tweet are right or wrong together."""
    runs = [run for seeds in configurations for run in seeds]
    task, (targets, _, numbers) = runs[0]
    resample = task.resampler(
        metric, targets, [(own, run.predictions) for own, run in runs], numbers
    )
    groups = numbers.max() + 1

    def scores(drawn: Ints, axis: int = -1) -> Floats:
        counts = np.apply_along_axis(np.bincount, axis, drawn, minlength=groups).astype(float)
        return resample(counts).T

    observed = scores(np.arange(groups))
    samples = observed[:, None].repeat(2, axis=1)  # One group can be drawn in only one way.
    if groups > 1:
        samples = stats.bootstrap(
            [np.arange(groups)],
            scores,
            n_resamples=_SAMPLES,
            batch=max(1, _CELLS_AT_ONCE // max(len(targets), 4 * task.outputs * len(runs))),
            method="percentile",
            rng=np.random.default_rng(0),
        ).bootstrap_distribution
    ends = np.cumsum([len(seeds) for seeds in configurations])[:-1]
    return [
        Estimate(seeds, resampled.mean(axis=0), len(targets))
        for seeds, resampled in zip(np.split(observed, ends), np.split(samples, ends), strict=True)
    ]


def p_value(one: Estimate, other: Estimate, comparisons: int) -> float:
    """Two-sided, paired by row, and multiplied by the number of comparisons (Bonferroni)."""
    # Each source of chance, as a variance and its degrees of freedom: the rows, then the seeds.
    sources = [(float(np.var(one.samples - other.samples, ddof=1)), one.rows - 1)]
    for each in one, other:
        if each.spread:
            sources.append((each.spread**2 / len(each.seeds), len(each.seeds) - 1))
    variance = sum(part for part, _ in sources)
    # A score moves a row at a time, so one row's worth is taken off (a continuity correction).
    gap = abs(one.mean - other.mean) - 1 / one.rows
    if gap <= 0 or not variance or one.rows < 2:
        return 1.0
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in sources)  # Satterthwaite.
    return min(1.0, float(2 * stats.t.sf(gap / variance**0.5, freedom)) * comparisons)
