"""A pretrained Hugging Face encoder, fine-tuned under a linear head."""

from typing import Any, Literal, Self

from torch import Tensor, nn

from tweetclf.errors import UserError
from tweetclf.models.base import Classifier
from tweetclf.models.layers import max_pool, mean_pool
from tweetclf.ranges import Share, Whole
from tweetclf.vectors.hub import load_encoder
from tweetclf.vectors.sources import ENCODER_REMEDY


class Encoder(Classifier):
    is_large = True

    def __init__(
        self,
        outputs: int,
        name: str,
        pooling: Literal["mean", "max", "cls", "pooler"],
        frozen_layers: Whole | Literal["half"],
        dropout: Share,
        checkpointing: bool = False,
        per_token: bool = False,
        **optimizer: Any,
    ) -> None:
        super().__init__(**optimizer)
        self.pooling = None if per_token else pooling
        self.encoder = load_encoder(name, ENCODER_REMEDY)
        self.head = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(self.encoder.config.hidden_size, outputs)
        )
        self.frozen = _lower_modules(self.encoder, frozen_layers)
        if self.pooling != "pooler":
            self.encoder.pooler = None  # Unused weights would stall training on several GPUs.
        elif getattr(self.encoder, "pooler", None) is None:
            raise UserError(f"{name} has no pooler. Set model.pooling=cls or model.pooling=mean.")
        for module in self.frozen:
            module.requires_grad_(False)
        if checkpointing:
            if not self.encoder.supports_gradient_checkpointing:
                raise UserError(
                    f"{name} cannot recompute its layers. Set model.checkpointing=false."
                )
            self.encoder.gradient_checkpointing_enable({"use_reentrant": False})
            self.encoder.disable_input_require_grads()  # Frozen layers need no gradient.
        self.train()  # An encoder is loaded with dropout off, and Lightning would leave it so.

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self.frozen:
            module.eval()
        return self

    def fixed_layers(self) -> list[nn.Module]:
        return self.frozen[1:]

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        output = self.encoder(input_ids=ids, attention_mask=mask)
        match self.pooling:
            case None:
                logits: Tensor = self.head(output.last_hidden_state)
                return logits.masked_fill(mask[..., None] == 0, -1e4)
            case "mean":
                pooled = mean_pool(output.last_hidden_state, mask)
            case "max":
                pooled = max_pool(output.last_hidden_state, mask)
            case "cls":
                pooled = output.last_hidden_state[:, 0]
            case "pooler":
                pooled = output.pooler_output
        return self.head(pooled)


def _lower_modules(encoder: Any, count: int | str) -> list[nn.Module]:
    """The embeddings and the lowest `count` layers; nothing at all for a count of 0."""
    depth = encoder.config.num_hidden_layers
    count = depth // 2 if isinstance(count, str) else count
    if count > depth:
        raise UserError(f"model.frozen_layers={count} is too many. The encoder has {depth}.")
    if not count:
        return []
    # Encoders that share one layer's weights among all, as ALBERT does, have no such list.
    stacks = (m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth)
    layers = list(next(stacks, nn.ModuleList()))
    return [getattr(encoder, "embeddings", encoder.get_input_embeddings()), *layers[:count]]
