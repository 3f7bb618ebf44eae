"""Silencing what Lightning says about things that we do on purpose."""

import logging
import warnings

_EXPECTED = (
    r".*does not have many workers",  # Batches are cut from arrays; workers would be slower.
    r".*`ddp_spawn`",
    r"The `srun` command is available",
    r"Total length of `list` across ranks is zero",  # split.val=0
    r"Found \d+ module\(s\) in eval mode",  # Frozen layers.
    r"GPU available but not used",  # trainer.gpus=0
    r"The number of training batches .* is smaller than the logging interval",
    r"It is recommended to use .*sync_dist=True",  # Scores are gathered before they are logged.
    r"You're resuming from a checkpoint that ended before",  # The sampler skips what was done.
    r"`isinstance\(treespec, LeafSpec\)` is deprecated",  # Lightning's own use of torch.
)


def quieten() -> None:
    for name in "pytorch_lightning", "lightning_fabric":
        logging.getLogger(name).setLevel(logging.WARNING)
    for message in _EXPECTED:
        warnings.filterwarnings("ignore", message=message)
