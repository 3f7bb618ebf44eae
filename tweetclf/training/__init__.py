"""The DataModule, fitting, logging and export."""

import logging
import warnings

import pytorch_lightning  # noqa: F401  It sets its log levels on import, so ours come after.

# Set on import, because each process of a multi-GPU run needs it.
for _name in ("pytorch_lightning", "lightning_fabric"):
    logging.getLogger(_name).setLevel(logging.WARNING)

for _message in (
    r".*does not have many workers",  # Batches are cut from arrays; workers would be slower.
    r".*`ddp_spawn`",
    r"Total length of `list` across ranks is zero",  # split.val=0
    r"Found \d+ module\(s\) in eval mode",  # Frozen layers.
    r"GPU available but not used",  # trainer.gpus=0
    r"The number of training batches .* is smaller than the logging interval",
    r"It is recommended to use .*sync_dist=True",  # Scores are gathered before they are logged.
    r"`isinstance\(treespec, LeafSpec\)` is deprecated",  # Lightning's own use of torch.
):
    warnings.filterwarnings("ignore", message=_message)
