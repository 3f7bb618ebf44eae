"""Layers that more than one model uses."""

import torch
from torch import Tensor, nn


class WordTable(nn.Module):
    """Fixed word vectors, plus a learned change for each of the rows in `tuned`.

    Most of a pretrained table never occurs in training, so this spares the optimizer those rows.
    """

    table: Tensor
    slots: Tensor

    def __init__(self, table: Tensor, tuned: Tensor) -> None:
        super().__init__()
        slots = torch.zeros(len(table), dtype=torch.long)
        slots[tuned] = torch.arange(1, len(tuned) + 1)
        # A checkpoint already holds these among the model's arguments.
        self.register_buffer("table", table, persistent=False)
        self.register_buffer("slots", slots, persistent=False)
        changes = torch.zeros(len(tuned) + 1, table.shape[1])
        self.changes = (
            nn.Embedding.from_pretrained(changes, freeze=False, padding_idx=0)
            if len(tuned)
            else None
        )

    def forward(self, ids: Tensor) -> Tensor:
        vectors = nn.functional.embedding(ids, self.table)
        return vectors if self.changes is None else vectors + self.changes(self.slots[ids])


class Projection(nn.Module):
    """Multiplies each word's vector by several matrices, and gives the products side by side.

    Cut into rows of `width`, word n's product with matrix m is row (n + 1) * len(matrices) + m.
    The rows before those stand for a vector of zeros.
    """

    def __init__(self, words: WordTable, matrices: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        vectors = words(torch.arange(len(words.table))).detach()
        self.vectors = nn.functional.pad(vectors, (0, 0, 1, 0))
        self.weights, self.width = matrices.flatten(0, 1).detach(), matrices.shape[1]
        self.bias = None if bias is None else bias.detach()

    def forward(self, ids: Tensor) -> Tensor:
        vectors = nn.functional.embedding(nn.functional.pad(ids + 1, (1, 0)), self.vectors)
        return nn.functional.linear(vectors, self.weights, self.bias)


class SpatialDropout(nn.Dropout):
    """Drops the same dimensions from every word of a text."""

    def forward(self, vectors: Tensor) -> Tensor:
        if not self.training:
            return vectors
        return vectors * super().forward(torch.ones_like(vectors[:, :1]))


def max_pool(states: Tensor, mask: Tensor) -> Tensor:
    return states.masked_fill(mask[..., None] == 0, float("-inf")).max(dim=1).values


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
