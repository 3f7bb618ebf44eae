"""The choices of `logger=`."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
import pandas as pd

from tweetclf.errors import Pruned, UserError, first_line
from tweetclf.runs.settings import flatten
from tweetclf.tasks.kinds import METRICS

if TYPE_CHECKING:
    from pytorch_lightning.loggers import Logger

log = logging.getLogger(__name__)


class Tracker:
    """Logs nowhere."""

    sync_folder: Path | None = None  # Set if a W&B run waits to be synced.

    @contextmanager
    def tracking(
        self, folder: Path, config: dict[str, Any], sweep: str | None, kind: str = "train"
    ) -> Iterator[None]:
        yield

    def lightning_logger(self) -> "Logger | None":
        return None

    def log_scores(self, split: str, scores: dict[str, Any]) -> None:
        pass

    def log_predictions(self, predictions: pd.DataFrame) -> None:
        pass

    def log_comparison(
        self, key: str, leaderboard: pd.DataFrame, curves: dict[str, list[float]]
    ) -> None:
        """`curves` holds each configuration's validation metric by epoch."""


class WandbTracker(Tracker):
    def __init__(
        self,
        mode: Literal["offline", "online", "disabled"] | None,
        project: str | None,
        entity: str | None,
        predictions: bool,
    ) -> None:
        by_agent = "online" if os.environ.get("WANDB_SWEEP_ID") else "offline"
        self.mode = mode or os.environ.get("WANDB_MODE") or by_agent
        self.project = project or os.environ.get("WANDB_PROJECT") or "tweetclf"
        self.entity, self.predictions = entity, predictions

    @contextmanager
    def tracking(
        self, folder: Path, config: dict[str, Any], sweep: str | None, kind: str = "train"
    ) -> Iterator[None]:
        import wandb

        settings = wandb.Settings(
            silent=True,
            console="off",  # Captured output could quote the user's rows.
            disable_git=True,
            reinit="create_new",  # A caller's own run stays theirs.
            save_code=False,
            # Left to itself, W&B would wait for ever for a server that has gone.
            finish_timeout=float(os.environ.get("WANDB_FINISH_TIMEOUT", 120)),
            finish_timeout_raises=True,
        )
        if self.mode == "online":
            log.info("Connecting to W&B")
        try:
            # Started here because WandbLogger would pass an argument that W&B warns about.
            self._run = wandb.init(
                name=folder.absolute().name,
                dir=folder.absolute(),
                project=self.project,
                entity=self.entity,
                group=sweep,
                job_type=kind,
                mode=cast(Any, self.mode),
                # An agent locks each key it sets, such as `model`, and all that is nested in it.
                config=flatten(config) if os.environ.get("WANDB_SWEEP_ID") else config,
                settings=settings,
            )
        except wandb.Error as error:
            raise UserError(
                f"W&B could not start ({first_line(error)}). Check the network and `wandb login`, "
                "or set logger.mode=offline."
            ) from None
        self._folder, self._own = folder, folder / "wandb" / Path(self._run.dir).parent.name
        self.sync_folder = self._own if self._run.offline else None
        exit_code = 1
        try:
            yield
            exit_code = 0
        except Pruned:
            exit_code = 0
            raise
        finally:
            with self._uploading():
                self._run.finish(exit_code=exit_code)  # Or a sweep's next job would join this run.

    @contextmanager
    def _uploading(self) -> Iterator[None]:
        import wandb

        try:
            yield
        except (wandb.Error, TimeoutError) as error:
            log.warning(f"Not everything reached W&B ({first_line(error)})")
            self.sync_folder = self._own

    def _log(self, name: str, media: Any) -> None:
        with self._uploading():  # A table is an artifact, about which the server is asked at once.
            self._run.log({name: media})

    def lightning_logger(self) -> "Logger | None":
        from pytorch_lightning.loggers import WandbLogger

        if self._run.disabled:  # A spawned worker could not attach to it, and would go online.
            return None
        self._run.define_metric("*", step_metric="trainer/global_step")
        return WandbLogger(experiment=self._run, save_dir=self._folder)

    def log_scores(self, split: str, scores: dict[str, Any]) -> None:
        import wandb

        # These replace the last epoch's scores, which W&B would otherwise show.
        self._run.summary.update(_summary(split, scores))
        if "confusion" not in scores:
            return
        counts = np.array(scores["confusion"])
        gold, predicted = np.divmod(np.repeat(np.arange(counts.size), counts.flat), len(counts))
        chart = wandb.plot.confusion_matrix(
            y_true=gold.tolist(),
            preds=predicted.tolist(),
            class_names=[str(each["label"]) for each in scores["per_class"]],
        )
        self._log(f"{split}_confusion", chart)

    def log_predictions(self, predictions: pd.DataFrame) -> None:
        import wandb

        if self.predictions:
            self._log("predictions", wandb.Table(dataframe=predictions))

    def log_comparison(
        self, key: str, leaderboard: pd.DataFrame, curves: dict[str, list[float]]
    ) -> None:
        import wandb

        self._log(f"leaderboard{key}", wandb.Table(dataframe=leaderboard))
        if curves:
            epochs = [list(range(1, len(curve) + 1)) for curve in curves.values()]
            chart = wandb.plot.line_series(
                epochs, list(curves.values()), list(curves), "Validation score", "epoch"
            )
            self._log(f"curves{key}", chart)


class TensorBoardTracker(Tracker):
    @contextmanager
    def tracking(
        self, folder: Path, config: dict[str, Any], sweep: str | None, kind: str = "train"
    ) -> Iterator[None]:
        from pytorch_lightning.loggers import TensorBoardLogger

        self._logger = TensorBoardLogger(folder, "tensorboard", "", default_hp_metric=False)
        self._settings, self._scores = flatten(config), dict[str, float]()
        try:
            yield
            if self._scores:
                self._logger.log_hyperparams(self._settings, self._scores)
        finally:
            self._logger.finalize("done")

    def lightning_logger(self) -> "Logger":
        return self._logger

    def log_scores(self, split: str, scores: dict[str, Any]) -> None:
        self._scores |= {f"final/{name}": value for name, value in _summary(split, scores).items()}


def _summary(split: str, scores: dict[str, Any]) -> dict[str, Any]:
    flags = [name for name in scores if name.startswith("chose_")]
    return {f"{split}_{name}": scores[name] for name in (*METRICS, *flags) if name in scores}
