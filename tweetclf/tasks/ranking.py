"""Measures of how well probabilities rank the rows of one class above the others."""

import numpy as np

from tweetclf.arrays import Array, Floats

METRICS = ("average_precision", "roc_auc")


def flagged(is_class: Array, probability: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Each distinct probability from the highest, and the right and wrong rows that reach it.

    `weights` counts each row, on its last axis.
    """
    order = np.argsort(-probability, kind="stable")
    # Rows of equal probability fall on the same side of any threshold.
    ends = np.flatnonzero(np.diff(probability[order], append=-1))
    right, wrong = (
        (weights[..., order] * rows[order]).cumsum(axis=-1)[..., ends]
        for rows in (is_class, ~is_class)
    )
    return probability[order][ends], right, wrong


def at_recalls(is_class: Array, probability: Floats, recalls: Floats) -> Floats:
    """The highest threshold that reaches each recall, with its precision and its own recall."""
    thresholds, right, wrong = flagged(is_class, probability, np.ones(len(is_class)))
    points = np.column_stack([thresholds, right / (right + wrong), right / max(right[-1], 1)])
    return points[np.searchsorted(right, recalls * right[-1] - 1e-9)]


def rank_scores(marks: Array, probabilities: Floats, weights: Floats) -> dict[str, Floats]:
    """The mean over the columns, leaving out any that has no row on one side."""
    sums, classes = dict.fromkeys(METRICS, np.zeros(weights.shape[:-1])), np.zeros(())
    for is_class, probability in zip(marks.T, probabilities.T, strict=True):
        _, right, wrong = flagged(is_class, probability, weights)
        gained, lost = (np.diff(each, prepend=0) for each in (right, wrong))
        precision = (gained * right / np.maximum(right + wrong, 1)).sum(axis=-1)
        pairs = right[..., -1] * wrong[..., -1]
        areas = (
            precision / np.maximum(right[..., -1], 1) * (pairs > 0),
            (lost * (right - gained / 2)).sum(axis=-1) / np.maximum(pairs, 1),
        )
        sums = {name: sums[name] + area for name, area in zip(METRICS, areas, strict=True)}
        classes = classes + (pairs > 0)
    return {name: sums[name] / np.maximum(classes, 1) for name in METRICS}
