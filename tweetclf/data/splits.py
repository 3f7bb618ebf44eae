"""Stratified splits that keep each group of rows on one side."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tweetclf.arrays import Ints
from tweetclf.errors import UserError
from tweetclf.ranges import Count, Share, Whole


@dataclass(frozen=True)
class Split:
    val: Share
    test: Share
    seed: Whole
    folds: Count = 1
    group: str | None = None
    duplicates: Literal["together", "ignore"] = "together"

    def __post_init__(self) -> None:
        if self.folds == 1 and self.val + self.test >= 1:
            raise UserError(
                f"split.val={self.val} and split.test={self.test} leave nothing to train on. "
                "Lower one of them."
            )


def hold_out(targets: Ints, groups: Ints, share: float, seed: int) -> NDArray[np.bool_]:
    """Mark about `share` of each class, in whole groups, and never all of a class."""
    if not share:
        return np.zeros(len(targets), bool)
    members = _shuffled_members(targets, groups, seed)
    left = np.bincount(targets).tolist()
    room = [max(round(size * share), 1) for size in left]

    def allowed(group: int) -> bool:
        return all(count < left[target] for target, count in members[group].items())

    def overshoot(group: int) -> int:
        """The change in squared distance from the wanted class sizes."""
        return sum(count * (count - 2 * room[target]) for target, count in members[group].items())

    held = []
    for group in members:
        if allowed(group) and overshoot(group) < 0:
            held.append(group)
            for target, count in members[group].items():
                room[target] -= count
                left[target] -= count
    # With a few large groups, such as one for each disaster, even the smallest overshoots.
    return np.isin(groups, held or sorted(filter(allowed, members), key=overshoot)[:1])


def deal_folds(targets: Ints, groups: Ints, folds: int, seed: int) -> Ints:
    """Give each row a fold from 1. A group goes whole to the fold that most lacks its classes."""
    members = _shuffled_members(targets, groups, seed)
    sizes = np.bincount(targets).tolist()
    dealt: list[Counter[int]] = [Counter() for _ in range(folds)]
    totals, fold_of = [0] * folds, {}
    for group in sorted(members, key=lambda group: -members[group].total()):
        counts = members[group]
        *_, fold = min(
            (sum(n * dealt[fold][c] / sizes[c] for c, n in counts.items()), totals[fold], fold)
            for fold in range(folds)
        )
        dealt[fold].update(counts)
        totals[fold] += counts.total()
        fold_of[group] = fold + 1
    return np.array([fold_of[group] for group in groups.tolist()], np.int64)


def _shuffled_members(targets: Ints, groups: Ints, seed: int) -> dict[int, Counter[int]]:
    """How many rows of each class each group has."""
    members: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for group, target in zip(groups.tolist(), targets.tolist(), strict=True):
        members[group][target] += 1
    order = np.random.default_rng(seed).permutation(list(members)).tolist()
    return {group: members[group] for group in order}
