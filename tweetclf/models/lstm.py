"""An LSTM over word vectors."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tweetclf.models.layers import Projection
from tweetclf.models.recurrent import Recurrent, backwards
from tweetclf.ranges import Share


class LSTM(Recurrent):
    def __init__(self, *arguments: Any, recurrent_dropout: Share = 0.0, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        for cell in self.modules():
            if isinstance(cell, _Cell):
                cell.recurrent_dropout = recurrent_dropout

    def cell(self, size: int, hidden: int) -> nn.Module:
        return _Cell(size, hidden, batch_first=True)

    def stages(self) -> tuple[Projection, nn.Module] | None:
        if len(self.layers) > 1:
            return None
        cells: list[Any] = list(self.layers[0].children())
        inputs = torch.stack([cell.weight_ih_l0 for cell in cells])
        bias = torch.cat([cell.bias_ih_l0 + cell.bias_hh_l0 for cell in cells])
        return Projection(self.words, inputs, bias), _Stepped(cells, self.pooling, self.head)


class _Cell(nn.LSTM):
    """Adds recurrent dropout: each text loses the same units of its state at every step."""

    recurrent_dropout = 0.0

    def forward(self, vectors: Any, _state: Any = None) -> Any:
        if not (self.training and self.recurrent_dropout):
            return super().forward(vectors)
        state = memory = vectors.new_zeros(len(vectors), self.hidden_size)
        kept, states = F.dropout(torch.ones_like(state), self.recurrent_dropout), []
        for vector in vectors.unbind(1):
            state, memory = torch.lstm_cell(vector, (state * kept, memory), *self.all_weights[0])
            states.append(state)
        return torch.stack(states, dim=1), None


class _Stepped(nn.Module):
    """Steps through gates whose input part is looked up, which ONNX's own LSTM cannot do."""

    def __init__(self, cells: list[Any], pooling: str, head: nn.Module) -> None:
        super().__init__()
        self.pooling, self.head = pooling, head
        self.weights = torch.stack([cell.weight_hh_l0.T for cell in cells]).detach()

    def forward(self, ids: Tensor, mask: Tensor, table: Tensor) -> Tensor:
        ways, size, _ = map(int, self.weights.shape)
        orders = [ids, ids.gather(1, backwards(mask))][:ways]
        rows = torch.stack([(order.T + 1) * ways + way for way, order in enumerate(orders)], dim=1)
        counted = mask.T[..., None].float()
        shares = {
            "max": (counted - 1) * 4,  # Puts the padding below every state.
            "mean": counted / counted.sum(0),
            "last": counted - F.pad(counted[1:], (0, 0, 0, 0, 0, 1)),
        }[self.pooling]
        zeros = torch.zeros(ways, ids.shape[0], size)
        is_max = self.pooling == "max"
        steps = torch.jit.script(_steps)
        pooled = steps(rows, table, self.weights, shares, zeros, is_max, size)
        logits: Tensor = self.head(pooled.transpose(0, 1).flatten(1))
        return logits


def _steps(
    rows: Tensor,
    table: Tensor,
    weights: Tensor,
    shares: Tensor,
    zeros: Tensor,
    is_max: bool,
    size: int,
) -> Tensor:
    state, memory, pooled = zeros, zeros, zeros - 2 if is_max else zeros
    for step in range(rows.size(0)):
        gates = torch.embedding(table, rows[step]) + state @ weights
        enter, keep, new, show = gates.split([size, size, size, size], dim=2)
        memory = keep.sigmoid() * memory + enter.sigmoid() * new.tanh()
        state = show.sigmoid() * memory.tanh()
        pooled = (
            torch.max(pooled, state + shares[step]) if is_max else pooled + state * shares[step]
        )
    return pooled
