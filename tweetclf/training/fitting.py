"""Training a model with Lightning, and leaving it with its best epoch's weights."""

import logging
import math
import multiprocessing
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import EarlyStopping
from pytorch_lightning.loggers import Logger
from pytorch_lightning.plugins.environments import (
    LightningEnvironment,
    SLURMEnvironment,
    TorchElasticEnvironment,
)
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from tweetclf.errors import Diverged, UserError
from tweetclf.models.base import Classifier
from tweetclf.runs.folder import Checkpoints
from tweetclf.tasks.base import sign
from tweetclf.training.checkpoints import AtomicCheckpointIO, Keeper, StepSeeds, read_checkpoint
from tweetclf.training.cluster import is_leader, launched_outside
from tweetclf.training.datamodule import TweetDataModule
from tweetclf.training.frozen import ReuseFrozen
from tweetclf.training.progress import Progress
from tweetclf.training.quiet import quieten
from tweetclf.training.schedule import Schedule
from tweetclf.training.scoring import Scorer

log = logging.getLogger(__name__)

# Trainer arguments that `fit` sets itself, each with the key to use instead.
RESERVED = {
    "logger": "logger=",
    "callbacks": "schedule.patience= and metric=",
    "default_root_dir": "out=",
    "enable_checkpointing": "out=",
    "strategy": "trainer.gpus= and trainer.num_nodes=",
    "plugins": "trainer.precision=",
    "use_distributed_sampler": "trainer.gpus=",
}
_PARTIAL = {"fast_dev_run", "limit_train_batches", "max_steps", "max_time", "overfit_batches"}


def fit(
    model: Classifier,
    data: TweetDataModule,
    scorer: Scorer,
    checkpoints: Checkpoints,
    schedule: Schedule,
    logger: Logger | None,
    options: dict[str, Any],
    folds: int = 1,
) -> dict[str, Any]:
    """Goes on from the last checkpoint if there is one. `options` go to Lightning's Trainer."""
    quieten()
    batches = math.ceil(len(data.train.tokens) / data.batch_size)
    epochs = options.get("max_epochs") or schedule.epochs(batches)
    callbacks: list[pl.Callback] = [StepSeeds(data.seed), scorer]
    if len(data.val.tokens) and schedule.patience:
        # A fixed patience could run out within the warm-up of many short epochs.
        patience = max(3, round(epochs * 0.4)) if schedule.patience == "auto" else schedule.patience
        mode = "max" if sign(scorer.metric) > 0 else "min"
        callbacks.append(EarlyStopping(scorer.watched, patience=patience, mode=mode, strict=False))
    # A trial on a part of the rows would wait for all the others.
    if epochs * folds > 1 and not options.keys() & _PARTIAL:
        callbacks.append(ReuseFrozen())
    if options.get("enable_progress_bar", True):
        callbacks.append(Progress(scorer))
    trainer = _trainer(
        {"max_epochs": epochs, **options},
        callbacks=[*callbacks, Keeper(checkpoints, scorer, schedule.keep == "last")],
        logger=logger or False,
        default_root_dir=checkpoints.best.parent,
    )

    device, processes = trainer.strategy.root_device.type, trainer.num_devices * trainer.num_nodes
    last = checkpoints.last if checkpoints.last.exists() else None
    log.info(
        f"Training on {processes} {device} device(s), precision {trainer.precision}"
        + (", from the last checkpoint" if last else "")
    )
    try:
        trainer.fit(model, datamodule=data, ckpt_path=last, weights_only=True)
    except SystemExit:  # Lightning's answer to Ctrl-C and SIGTERM; for the latter, a success.
        raise KeyboardInterrupt from None
    except torch.multiprocessing.ProcessRaisedException as error:  # It holds only a traceback.
        name, _, message = str(error).strip().rpartition("\n")[2].partition(": ")
        ours = {f"{kind.__module__}.{kind.__name__}": kind for kind in (UserError, Diverged)}
        if name in ours:
            raise ours[name](message) from None
        raise
    if not is_leader():
        return {}

    best = read_checkpoint(checkpoints.best)
    model.load_state_dict(best["state_dict"])
    return {
        "best_epoch": best["epoch"] + 1,
        "max_epochs": epochs,
        "kept_step": best["global_step"],
        "device": device,
        "devices": processes,
        "threads": torch.get_num_threads(),
        "precision": trainer.precision,
    }


def _trainer(options: dict[str, Any], **ours: Any) -> pl.Trainer:
    plugins: list[Any] = [AtomicCheckpointIO()]
    if launched_outside():
        strategy = "ddp"
        # Lightning does not detect Slurm inside an interactive allocation.
        plugins += [] if TorchElasticEnvironment.detect() else [SLURMEnvironment()]
    else:
        # Workers are spawned to train only, so this process alone exports and writes the run.
        alone = options["devices"] == 1 and options.get("num_nodes", 1) == 1
        strategy = "auto" if alone else "ddp_spawn"
        if not alone and multiprocessing.get_start_method(allow_none=True) == "loky":
            # A worker of joblib's would pass on a method that spawned processes do not know.
            multiprocessing.set_start_method("spawn", force=True)
        plugins.append(LightningEnvironment())  # Even inside a Slurm job of one task.
    defaults: dict[str, Any] = {
        "strategy": strategy,
        "num_sanity_val_steps": 0,
        "enable_model_summary": False,
        # A CPU repeats itself unasked, and is slower when asked.
        "deterministic": {"cpu": False, "mps": "warn"}.get(options["accelerator"], True),
    }
    try:
        trainer = pl.Trainer(
            **defaults | options, **ours, plugins=plugins, use_distributed_sampler=False
        )
        if environment := getattr(trainer.strategy, "cluster_environment", None):
            environment.validate_settings(trainer.num_devices, trainer.num_nodes)
    except (MisconfigurationException, ValueError, RuntimeError) as error:
        raise UserError(
            f"Lightning refuses a trainer. setting (its `devices` is trainer.gpus=): {error}"
        ) from None
    return trainer
