"""Which rows train, validate and test, given the user's files and `split.` settings."""

import logging
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweetclf.arrays import Ints
from tweetclf.data.splits import Split, deal_folds, hold_out
from tweetclf.errors import UserError

log = logging.getLogger(__name__)


class Fold(NamedTuple):
    number: int  # From 1.
    train: Ints
    val: Ints


@dataclass(frozen=True)
class Partition:
    folds: list[Fold]  # A single validation split is one fold.
    test: Ints

    @cached_property
    def train(self) -> Ints:
        return np.unique(np.concatenate([fold.train for fold in self.folds]))

    @cached_property
    def val(self) -> Ints:
        return np.sort(np.concatenate([fold.val for fold in self.folds]))


def partition(
    origins: NDArray[np.str_], targets: Ints, duplicates: Ints, named: Ints | None, split: Split
) -> Partition:
    """`origins` says which file each row is from: "train", "val", "test", or "" to leave it out."""
    if split.duplicates == "ignore":
        duplicates = np.arange(len(targets))
    groups = duplicates if named is None else named
    pool, val, test = (np.flatnonzero(origins == name) for name in ("train", "val", "test"))
    if len(val) and split.folds > 1:
        raise UserError(
            "split.folds= makes its own validation rows, and this data brings some. Leave it out."
        )
    if len(val) and named is not None and (len(test) or not split.test):
        raise UserError(
            "split.group= has no split to make, as this data brings its own. Leave it out."
        )

    def take(name: str, share: float) -> Ints:
        held = pool[hold_out(targets[pool], groups[pool], share, split.seed)]
        if share and not len(held):
            raise UserError(
                f"There are too few distinct texts or groups for a {name} split. "
                f"Add rows, or set split.{name}=0."
            )
        return held

    def without(rows: Ints, held: Ints, what: str, kind: str = "training") -> Ints:
        """Given files and named groups stay whole, so their copies elsewhere give way."""
        rest = np.setdiff1d(rows, held)
        copies = np.isin(duplicates[rest], duplicates[held])
        if copies.any():
            log.info(f"Left out {copies.sum():,} {kind} row(s) that copy a row of {what}")
        return rest[~copies]

    if len(val):
        pool = without(pool, val, "the validation set")
        if not len(val := without(val, test, "the test set", "validation")):
            raise UserError("Every row of data.val= copies a test row. Give two different files.")
    # The test rows come first, so that they stay the same however the rest is split.
    val_share = split.val if len(test) else split.val / (1 - split.test)
    test = test if len(test) else take("test", split.test)
    pool = without(pool, test, "the test set")
    if split.folds == 1:
        val = val if len(val) else take("val", val_share)
        return Partition([Fold(1, without(pool, val, "the validation set"), val)], test)

    if (count := len(np.unique(groups[pool]))) < split.folds:
        raise UserError(
            f"split.folds={split.folds} needs as many distinct texts or groups, and there are "
            f"{count}. Lower it."
        )
    numbers = deal_folds(targets[pool], groups[pool], split.folds, split.seed)
    held = {number: pool[numbers == number] for number in range(1, split.folds + 1)}
    return Partition([Fold(n, without(pool, held[n], f"fold {n}"), held[n]) for n in held], test)
