"""Convolutions over word vectors, with the maximum taken over time."""

from typing import Annotated, Any

import torch
from annotated_types import MinLen
from torch import Tensor, nn
from torch.nn import functional as F

from tweetclf.models.base import Classifier
from tweetclf.models.layers import SpatialDropout, WordTable, max_pool
from tweetclf.ranges import Count, Share


class TextCNN(Classifier):
    def __init__(
        self,
        outputs: int,
        table: Tensor,
        tuned: Tensor,
        filters: Count,
        kernels: Annotated[list[Count], MinLen(1)],
        spatial_dropout: Share,
        dropout: Share,
        **optimizer: Any,
    ) -> None:
        super().__init__(**optimizer)
        self.words = WordTable(table, tuned)
        self.spatial_dropout = SpatialDropout(spatial_dropout)
        # Conv2d reads channels-last memory as it lies, which Conv1d would first rearrange.
        self.convolutions = nn.ModuleList(
            nn.Conv2d(table.shape[1], filters, (1, width), padding=(0, width // 2))
            for width in kernels
        )
        self.head = nn.Sequential(nn.Dropout(dropout), nn.Linear(filters * len(kernels), outputs))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        # Zeroed padding looks to a window just as the end of the text does.
        vectors = self.spatial_dropout(self.words(ids)) * mask[..., None]
        image = vectors[:, None].permute(0, 3, 1, 2)
        # One window for each word, so a text shorter than the window still has one.
        windows = [
            each(image)[:, :, 0, : ids.shape[1]].transpose(1, 2) for each in self.convolutions
        ]
        features = torch.cat(windows, dim=2)
        # Mish falls and then rises, so over time it peaks at the lowest or the highest input.
        lowest, highest = -max_pool(-features, mask), max_pool(features, mask)
        return self.head(torch.maximum(F.mish(lowest), F.mish(highest)))
