"""The choices of `logger=`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np
from pytorch_lightning.loggers import Logger, WandbLogger

from tweetclf.errors import UserError
from tweetclf.tasks.single_label import METRICS


class Tracker:
    """Logs nowhere."""

    logger: Logger | None = None
    sync_folder: Path | None = None

    @contextmanager
    def tracking(self, folder: Path, config: dict[str, Any], sweep: str | None) -> Iterator[None]:
        yield

    def log_scores(self, split: str, scores: dict[str, Any]) -> None:
        pass


class WandbTracker(Tracker):
    def __init__(
        self,
        mode: Literal["offline", "online", "disabled"] | None,
        project: str | None,
        entity: str | None,
    ) -> None:
        by_agent = "online" if os.environ.get("WANDB_SWEEP_ID") else "offline"
        self.mode = mode or os.environ.get("WANDB_MODE") or by_agent
        self.project = project or os.environ.get("WANDB_PROJECT") or "tweetclf"
        self.entity = entity

    @contextmanager
    def tracking(self, folder: Path, config: dict[str, Any], sweep: str | None) -> Iterator[None]:
        import wandb

        # Captured console output could quote the user's rows.
        settings = wandb.Settings(silent=True, console="off", disable_git=True, save_code=False)
        try:
            # Started here because WandbLogger would pass an argument that W&B warns about.
            self._run = wandb.init(
                name=folder.absolute().name,
                dir=folder,
                project=self.project,
                entity=self.entity,
                group=sweep,
                mode=cast(Any, self.mode),
                config=config,
                settings=settings,
            )
        except wandb.Error as error:
            raise UserError(
                f"W&B could not start ({error}). Run `wandb login`, or set logger.mode=offline."
            ) from None
        self._run.define_metric("*", step_metric="trainer/global_step")
        self.logger = WandbLogger(experiment=self._run, save_dir=folder)
        if self._run.offline:
            self.sync_folder = folder / "wandb" / Path(self._run.dir).parent.name
        exit_code = 1
        try:
            yield
            exit_code = 0
        finally:
            self._run.finish(exit_code=exit_code)  # Or the next job of a sweep would join this run.

    def log_scores(self, split: str, scores: dict[str, Any]) -> None:
        import wandb

        counts = np.array(scores["confusion"])
        gold, predicted = np.divmod(np.repeat(np.arange(counts.size), counts.flat), len(counts))
        chart = wandb.plot.confusion_matrix(
            y_true=gold.tolist(),
            preds=predicted.tolist(),
            class_names=[str(each["label"]) for each in scores["per_class"]],
        )
        self._run.log({f"{split}_confusion": chart})
        # These replace the last epoch's scores, which W&B would otherwise show.
        self._run.summary.update({f"{split}_{name}": scores[name] for name in METRICS})
