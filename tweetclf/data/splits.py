"""Stratified splits that keep each group of duplicates on one side."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tweetclf.errors import UserError
from tweetclf.ranges import Share, Whole

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Split:
    val: Share
    test: Share
    seed: Whole

    def __post_init__(self) -> None:
        if self.val + self.test >= 1:
            raise UserError(
                f"split.val={self.val} and split.test={self.test} leave nothing to train on. "
                "Lower one of them."
            )


def hold_out(targets: Ints, groups: Ints, share: float, seed: int) -> NDArray[np.bool_]:
    """Mark about `share` of each class, in whole groups, and never all of a class."""
    if not share:
        return np.zeros(len(targets), bool)
    members: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for group, target in zip(groups.tolist(), targets.tolist(), strict=True):
        members[group][target] += 1
    sizes = np.bincount(targets).tolist()
    room = [min(max(round(size * share), 1), size - 1) for size in sizes]
    held = []
    for group in np.random.default_rng(seed).permutation(list(members)).tolist():
        if all(count <= room[target] for target, count in members[group].items()):
            held.append(group)
            for target, count in members[group].items():
                room[target] -= count
    return np.isin(groups, held)
