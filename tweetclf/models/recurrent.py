"""What the LSTM and the GRU share."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import torch
from torch import Tensor, nn

from tweetclf.models.base import Classifier
from tweetclf.models.layers import SpatialDropout, WordTable, max_pool, mean_pool
from tweetclf.ranges import Count, Share


class Recurrent(Classifier):
    """Each direction meets a text's words before its padding, so padding reaches no used state.

    Packed sequences would do the same, but are slower on a CPU.
    """

    def cell(self, size: int, hidden: int) -> nn.Module:
        """One direction of one layer."""
        raise NotImplementedError

    def __init__(
        self,
        outputs: int,
        table: Tensor,
        tuned: Tensor,
        hidden: Count,
        layers: Count,
        bidirectional: bool,
        pooling: Literal["max", "mean", "last"],
        spatial_dropout: Share,
        dropout: Share,
        **optimizer: Any,
    ) -> None:
        super().__init__(**optimizer)
        self.pooling = pooling
        self.words = WordTable(table, tuned)
        self.spatial_dropout = SpatialDropout(spatial_dropout)
        width = hidden * (1 + bidirectional)
        sizes = [table.shape[1]] + [width] * (layers - 1)
        self.layers = nn.ModuleList(
            _Layer(partial(self.cell, size, hidden), bidirectional) for size in sizes
        )
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(width, outputs)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.spatial_dropout(self.words(ids))
        last, mirrored = mask.sum(dim=1, keepdim=True) - 1, backwards(mask)
        for depth, layer in enumerate(self.layers):
            ahead, *behind = layer(self.dropout(states) if depth else states, mirrored)
            states = torch.cat([ahead, *(_take(each, mirrored) for each in behind)], dim=2)
        if self.pooling == "last":
            pooled = torch.cat([_take(each, last)[:, 0] for each in (ahead, *behind)], dim=1)
        else:
            pooled = (max_pool if self.pooling == "max" else mean_pool)(states, mask)
        return self.head(self.dropout(pooled))


class _Layer(nn.Module):
    def __init__(self, cell: Callable[[], nn.Module], bidirectional: bool) -> None:
        super().__init__()
        self.ahead = cell()
        self.behind = cell() if bidirectional else None

    def forward(self, states: Tensor, mirrored: Tensor) -> list[Tensor]:
        """Each direction's states, in the order in which it read the words."""
        if self.behind is None:
            return [self.ahead(states)[0]]
        return [self.ahead(states)[0], self.behind(_take(states, mirrored))[0]]


def backwards(mask: Tensor) -> Tensor:
    """The positions of each text's words from last to first, and then those of its padding."""
    last = mask.sum(dim=1, keepdim=True) - 1
    positions = torch.arange(mask.shape[1], device=mask.device)
    return torch.where(positions <= last, last - positions, positions)


def _take(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[2]))
