"""Convolutions over word vectors, with the maximum taken over time."""

from typing import Annotated, Any

import torch
from annotated_types import MinLen
from torch import Tensor, nn
from torch.nn import functional as F

from tweetclf.models.base import Classifier
from tweetclf.models.layers import Projection, SpatialDropout, WordTable, max_pool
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
        return self.conclude(-max_pool(-features, mask), max_pool(features, mask))

    def conclude(self, lowest: Tensor, highest: Tensor) -> Tensor:
        # Mish falls and then rises, so over time it peaks at the lowest or the highest input.
        return self.head(torch.maximum(F.mish(lowest), F.mish(highest)))

    def stages(self) -> tuple[Projection, nn.Module]:
        weights = [each.weight[:, :, 0].permute(2, 0, 1) for each in self.convolutions]  # type: ignore[index]
        return Projection(self.words, torch.cat(weights)), _SummedWindows(self)


class _SummedWindows(nn.Module):
    """A window's value is the sum of what its words give at their places in it."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.head, self.conclude = model.head, model.conclude
        self.widths = [each.kernel_size[1] for each in model.convolutions]
        self.bias = torch.cat([each.bias for each in model.convolutions]).detach()

    def forward(self, ids: Tensor, mask: Tensor, table: Tensor) -> Tensor:
        reach, places = max(self.widths), sum(self.widths)
        # Time comes first, because ONNX Runtime reduces over a leading axis fastest.
        words = F.pad(((ids + 1) * mask * places).T, (0, 0, reach, reach))
        lowest, highest, first = [], [], 0
        for width in self.widths:
            starts = torch.arange(width)[:, None] + reach - width // 2
            rows = words[starts + torch.arange(ids.shape[1])]
            # A window on padding repeats the text's first, and so changes no extreme.
            rows = torch.where(mask.T == 1, rows, rows[:, :1])
            parts = [F.embedding(rows[place] + first + place, table) for place in range(width)]
            sums = sum(parts[1:], parts[0])  # ONNX Runtime adds faster than it reduces.
            lowest.append(sums.amin(0))
            highest.append(sums.amax(0))
            first += width
        logits: Tensor = self.conclude(
            *(torch.cat(each, 1) + self.bias for each in (lowest, highest))
        )
        return logits
