"""Weighting several classifiers' probabilities."""

from typing import NamedTuple

import numpy as np

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.tasks.base import Decision
from tweetclf.tasks.classification import Classification

_ROUNDS = 200
_LEAST_SHARE = 0.2  # Of an equal weight. A model below it would cost more time than it is worth.
_PARTS = 5


class Blended(NamedTuple):
    weights: Floats
    task: Classification  # Tuned to the weighted mean.

    def __call__(self, probabilities: Floats) -> Floats:
        return self.task.adjust(np.average(probabilities, axis=0, weights=self.weights))


def blend(
    task: Classification, targets: Array, probabilities: Floats, metric: str, decision: Decision
) -> Blended:
    """`probabilities` has one model on each place of its first axis."""
    likelihoods = (
        np.stack([task.likelihood(targets, each).ravel() for each in probabilities]) + 1e-12
    )
    weights = _mixture(likelihoods, np.ones(len(likelihoods)))
    weights = _mixture(likelihoods, weights * (weights >= _LEAST_SHARE / len(weights)))
    mean = np.average(probabilities, axis=0, weights=weights)
    return Blended(weights, task.tuned(targets, mean, metric, decision))


def cross_fitted(
    task: Classification,
    targets: Array,
    probabilities: Floats,
    groups: Ints,
    metric: str,
    decision: Decision,
) -> Floats:
    """Each row's probabilities under weights and a calibration from other groups of rows."""
    parts = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % _PARTS
    blended = np.asarray(probabilities.mean(axis=0))
    for own in (parts == part for part in np.unique(parts)):
        if not own.all():
            others = blend(task, targets[~own], probabilities[:, ~own], metric, decision)
            blended[own] = others(probabilities[:, own])
    return blended


def _mixture(likelihoods: Floats, weights: Floats) -> Floats:
    """The weights of the lowest log loss, by expectation-maximisation. A weight of 0 stays 0."""
    for _ in range(_ROUNDS):
        weights = weights * (likelihoods / (weights @ likelihoods)).mean(axis=1)
    return weights
