"""A GRU over word vectors."""

from torch import nn

from tweetclf.models.recurrent import Recurrent


class GRU(Recurrent):
    def cell(self, size: int, hidden: int) -> nn.Module:
        return nn.GRU(size, hidden, batch_first=True)
