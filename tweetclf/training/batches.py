"""Choosing which rows make up each batch."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from torch.utils.data import Sampler

from tweetclf.arrays import Ints


class SimilarLengths(Sampler[Ints]):
    """Batches of texts of similar length, shuffled by `seed` and shared out among processes."""

    def __init__(
        self, lengths: Ints, batch_size: int, seed: int | None, rank: int = 0, processes: int = 1
    ) -> None:
        self.lengths, self.seed = lengths, seed
        self.batches = math.ceil(len(lengths) / batch_size)
        self.rank, self.processes = rank, processes
        self.epoch = 0
        self.already_done: Callable[[], int] = int  # Batches to skip when resuming inside an epoch.

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return math.ceil(self.batches / self.processes)

    def __iter__(self) -> Iterator[Ints]:
        sizes, order = self.lengths.astype(float), np.arange(self.batches)
        if self.seed is not None:
            rng = np.random.default_rng([self.seed, self.epoch])
            # Neighbouring lengths mingle a little, so a batch has other members in every epoch.
            sizes += rng.uniform(0, 1.2, len(sizes))
            rng.shuffle(order)
        batches = np.array_split(np.argsort(sizes, kind="stable"), self.batches)
        # Processes wait for each other at every step, so a short share is filled with repeats.
        share = np.resize(order, len(self) * self.processes)[self.rank :: self.processes]
        for number in share[self.already_done() :]:
            yield batches[number]
