"""What every neural classifier shares: the loss, the optimizer and its schedule."""

from typing import Any, NamedTuple

import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.nn import functional as F

from tweetclf.ranges import NonNegative, Positive, Share


class Batch(NamedTuple):
    ids: Tensor
    mask: Tensor  # 1 on tokens, 0 on the padding to their right.
    targets: Tensor
    rows: Tensor


class Classifier(pl.LightningModule):
    """A subclass defines `forward(ids, mask)`, which returns logits and ignores padding."""

    gains_from_cpu_bf16 = False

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

    def training_step(self, batch: Batch, _index: int) -> Tensor:
        return F.cross_entropy(self(batch.ids, batch.mask), batch.targets)

    def validation_step(self, batch: Batch, _index: int) -> Any:
        return self(batch.ids, batch.mask)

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
