"""The folder that one training run writes."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tweetclf.atomic import staged
from tweetclf.errors import UserError, listing, missing_path
from tweetclf.runs.model_folder import ModelFolder

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1

_CONFIG_HEADING = "# The resolved settings of a tweetclf run.\n"


def new_path(name: str) -> Path:
    """A fresh folder name under runs/. The random end parts runs started in the same second."""
    return Path("runs", f"{datetime.now():%Y%m%d-%H%M%S}-{name}-{secrets.token_hex(2)}")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.model = ModelFolder(path / "model")
        self.checkpoints = path / "checkpoints"
        self.best_checkpoint = self.checkpoints / "best.ckpt"
        self.submission = path / "submission.csv"
        self._config = path / "config.yaml"
        self._metrics = path / "metrics.json"
        self._history = path / "history.csv"
        self._predictions = path / "predictions.parquet"
        self._lock = path / ".lock"

    def check_free(self) -> None:
        """Refuse a folder unless it is new, empty, or holds a run that never finished."""
        if self.model.exists():
            raise UserError(
                f"out={self.path} holds a finished run. Give another out=, or delete that folder."
            )
        ours = self._config.is_file() and self._config.read_bytes().startswith(
            _CONFIG_HEADING.strip().encode()
        )
        if not ours and (self.path.is_file() or set(self.path.glob("*")) - {self._lock}):
            raise UserError(f"out={self.path} is already in use. Give a new or empty folder.")

    @contextmanager
    def started(self, config_yaml: str) -> Iterator[None]:
        """Hold the folder for this process, cleared of an earlier attempt's results."""
        import filelock

        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self._lock, blocking=False).acquire()
        except filelock.Timeout:
            raise UserError(f"Another run is writing to {self.path}. Give another out=.") from None
        with lock:
            self.check_free()
            shutil.rmtree(self.checkpoints, ignore_errors=True)
            for file in self._metrics, self._history, self._predictions, self.submission:
                file.unlink(missing_ok=True)
            _write(self._config, _CONFIG_HEADING + config_yaml)
            yield

    @contextmanager
    def finishing(self) -> Iterator[ModelFolder]:
        """Yield a draft of the model. Its arrival as `model/` marks the run as finished."""
        with staged(self.model.path) as draft:
            yield ModelFolder(draft)

    def write_metrics(self, metrics: dict[str, Any]) -> None:
        _write(self._metrics, json.dumps({"format_version": FORMAT_VERSION, **metrics}, indent=2))

    def write_history(self, history: "pd.DataFrame") -> None:
        _write(self._history, history.to_csv(index=False, lineterminator="\n"))

    def write_predictions(self, predictions: "pd.DataFrame") -> None:
        with staged(self._predictions) as draft:
            predictions.to_parquet(draft, index=False)


def find_model(path: str | os.PathLike[str]) -> ModelFolder:
    """The model in a run folder, or the model folder itself."""
    folder = Path(path).expanduser()
    if not folder.exists():
        raise missing_path(folder)
    for model in RunFolder(folder).model, ModelFolder(folder):
        if model.exists():
            return model
    runs = sorted(run for run in folder.glob("*") if RunFolder(run).model.exists())
    remedy = f"Choose one of {listing(runs)}" if runs else "Give the folder of a finished run"
    raise UserError(f"{folder} holds no finished model. {remedy}.")


def _write(path: Path, text: str) -> None:
    with staged(path) as draft:
        draft.write_text(text, encoding="utf-8")
