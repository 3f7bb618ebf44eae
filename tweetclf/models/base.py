"""What every neural classifier shares: the loss, the optimizer and its schedule."""

from typing import Any, NamedTuple

import pytorch_lightning as pl
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tweetclf.models.layers import Projection, WordTable
from tweetclf.ranges import NonNegative, Positive, Share


class Batch(NamedTuple):
    ids: Tensor
    mask: Tensor  # 1 on tokens, 0 on the padding to their right.
    targets: Tensor
    weights: Tensor  # One for each term of the loss.
    rows: Tensor


class Classifier(pl.LightningModule):
    """A subclass defines `forward(ids, mask)`, which returns logits and ignores padding."""

    is_large = False  # Large models train in bf16 on a CPU that has it, and are saved in 8 bits.
    loss = "cross_entropy"  # The task sets it.

    def __init__(self, lr: Positive, weight_decay: NonNegative, warmup: Share, decay: bool) -> None:
        super().__init__()
        # Records the subclass's arguments too, so a checkpoint loads without its config.
        self.save_hyperparameters(logger=False)
        self.lr, self.weight_decay, self.warmup, self.decay = lr, weight_decay, warmup, decay

    def __setattr__(self, name: str, value: Any) -> None:
        # Lightning sets this around each of its hooks, and torch's checks add up in a quick step.
        if name == "_current_fx_name":
            self.__dict__[name] = value
        else:
            super().__setattr__(name, value)

    @property
    def _ddp_params_and_buffers_to_ignore(self) -> list[str]:
        """DDP would send a fixed word table to every process at every step."""
        tables = (name for name, module in self.named_modules() if isinstance(module, WordTable))
        return [f"{name}.{buffer}" for name in tables for buffer in ("table", "slots")]

    def training_step(self, batch: Batch, _index: int) -> Tensor:
        logits = self(batch.ids, batch.mask).float()
        losses: Tensor = getattr(F, self.loss)(logits, batch.targets, reduction="none")
        return (losses * batch.weights).mean()

    def validation_step(self, batch: Batch, _index: int) -> Any:
        return self(batch.ids, batch.mask)

    def fixed_layers(self) -> list[nn.Module]:
        """Lower layers that training leaves as they are, so that their output can be reused."""
        return []

    def stages(self) -> tuple[Projection, nn.Module] | None:
        """For faster prediction: what depends on a word alone, and the rest.

        The first is given distinct ids and returns a table. The second is given ids that number
        those words, the mask and the table, and returns what `forward` does.
        """
        return None

    def configure_optimizers(self) -> Any:
        trained = [parameter for parameter in self.parameters() if parameter.requires_grad]
        groups = [
            {"params": [p for p in trained if p.ndim > 1], "weight_decay": self.weight_decay},
            {"params": [p for p in trained if p.ndim <= 1], "weight_decay": 0.0},
        ]
        # Under fp16, a fused optimizer would leave gradients scaled while they are clipped.
        optimizer = torch.optim.AdamW(groups, self.lr, fused=self.trainer.precision != "16-mixed")
        steps = self.trainer.estimated_stepping_batches
        rising = int(self.warmup * steps)

        def factor(step: int) -> float:
            if step < rising:
                return (step + 1) / rising
            return (steps - step) / max(steps - rising, 1) if self.decay else 1.0

        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, factor)
        return [optimizer], [{"scheduler": schedule, "interval": "step"}]

    def configure_gradient_clipping(
        self, optimizer: Any, gradient_clip_val: Any = None, gradient_clip_algorithm: Any = None
    ) -> None:
        # Lightning's own version refuses a fused optimizer even under bf16, which scales nothing.
        if gradient_clip_val and gradient_clip_algorithm == "value":
            torch.nn.utils.clip_grad_value_(self.parameters(), gradient_clip_val)
        elif gradient_clip_val:
            torch.nn.utils.clip_grad_norm_(self.parameters(), gradient_clip_val)
