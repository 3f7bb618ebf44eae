"""Training a model with Lightning, and leaving it with its best epoch's weights."""

import logging
import math
from dataclasses import dataclass
from typing import Any, Literal

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint
from pytorch_lightning.loggers import Logger
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from tweetclf.errors import UserError
from tweetclf.models.base import Classifier
from tweetclf.ranges import Count
from tweetclf.runs.folder import RunFolder
from tweetclf.tasks.single_label import METRICS, SingleLabel
from tweetclf.training.datamodule import TweetDataModule
from tweetclf.training.progress import Progress
from tweetclf.training.scoring import Scorer

log = logging.getLogger(__name__)

# Trainer arguments that `fit` sets itself, each with the key to use instead.
RESERVED = {
    "logger": "logger=",
    "callbacks": "schedule.patience= and metric=",
    "default_root_dir": "out=",
    "enable_checkpointing": "out=",
    "use_distributed_sampler": "trainer.gpus=",
}


@dataclass(frozen=True)
class Schedule:
    steps: Count
    min_epochs: Count
    max_epochs: Count
    patience: Count | Literal["auto"] | None

    def epochs(self, batches: int) -> int:
        """Enough epochs for about `steps` batches, so that small files are seen more often."""
        return min(max(round(self.steps / batches), self.min_epochs), self.max_epochs)


def fit(
    model: Classifier,
    data: TweetDataModule,
    task: SingleLabel,
    run: RunFolder,
    metric: str,
    schedule: Schedule,
    logger: Logger | None,
    options: dict[str, Any],
) -> dict[str, Any]:
    """`options` go to Lightning's Trainer. Returns what was done, for `metrics.json`."""
    watched: dict[str, Any] = (
        {"monitor": f"val_{metric}", "mode": METRICS[metric]} if len(data.val.tokens) else {}
    )
    scorer = Scorer(task, data.val.targets, run)
    best = ModelCheckpoint(
        run.checkpoints, run.best_checkpoint.stem, save_weights_only=True, **watched
    )
    callbacks: list[pl.Callback] = [scorer, best]
    epochs = options.get("max_epochs") or schedule.epochs(
        math.ceil(len(data.train.tokens) / data.batch_size)
    )
    if watched and schedule.patience:
        # A fixed patience could run out within the warm-up of many short epochs.
        patience = max(3, round(epochs * 0.4)) if schedule.patience == "auto" else schedule.patience
        callbacks.append(EarlyStopping(patience=patience, strict=False, **watched))
    if options.get("enable_progress_bar", True):
        callbacks.append(Progress(scorer, metric))

    defaults: dict[str, Any] = {
        "max_epochs": epochs,
        "num_sanity_val_steps": 0,
        "enable_model_summary": False,
        # A CPU repeats itself unasked, and is slower when asked.
        "deterministic": options["accelerator"] != "cpu" and "warn",
        # Workers are spawned to train only, so this process alone exports and writes the run.
        "strategy": "auto" if options["devices"] == 1 else "ddp_spawn",
    }
    try:
        trainer = pl.Trainer(
            **defaults | options,
            callbacks=callbacks,
            logger=logger or False,
            default_root_dir=run.path,
            use_distributed_sampler=False,
        )
    except (MisconfigurationException, ValueError) as error:
        raise UserError(f"Lightning refuses a trainer. setting: {error}") from None
    device = trainer.strategy.root_device.type
    log.info(f"Training on {trainer.num_devices} {device} device(s), precision {trainer.precision}")
    try:
        trainer.fit(model, datamodule=data)
    except SystemExit:  # Lightning's answer to Ctrl-C and SIGTERM; for the latter, a success.
        raise KeyboardInterrupt from None

    kept = {"epoch": trainer.current_epoch - 1}
    if run.best_checkpoint.exists():  # Not so if trainer.max_steps came before any validation.
        kept = torch.load(run.best_checkpoint, map_location="cpu", weights_only=True, mmap=True)
        model.load_state_dict(kept["state_dict"])
    return {
        "best_epoch": kept["epoch"] + 1,
        "max_epochs": trainer.max_epochs,
        "device": device,
        "devices": trainer.num_devices,
        "precision": trainer.precision,
    }
