"""The folder that one training run writes."""

import json
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import yaml

from tweetclf.atomic import DRAFT_PREFIX, clear_drafts, staged, write_text
from tweetclf.errors import UserError, loading
from tweetclf.runs.links import refuse_links
from tweetclf.runs.model_folder import ModelFolder, check_version
from tweetclf.runs.settings import upgraded

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 2
DASHBOARD = "dashboard.html"

_LOCK = ".lock"
_CONFIG_HEADING = "# The resolved settings of a tweetclf run."


def new_path(name: str) -> Path:
    """A fresh folder name under runs/. The random end parts runs started in the same second."""
    name = re.sub(r"\W", "", name)
    return Path("runs", f"{datetime.now():%Y%m%d-%H%M%S}-{name}-{secrets.token_hex(2)}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder for this process. The system lets go of it if the process is killed."""
    import filelock

    folder.mkdir(parents=True, exist_ok=True)
    refuse_links(folder, folder.iterdir())
    try:
        lock = filelock.FileLock(folder / _LOCK, blocking=False).acquire()
    except filelock.Timeout:
        raise UserError(f"Another run is writing to {folder}. Give another out=.") from None
    with lock:
        yield


def is_empty(folder: Path) -> bool:
    return not folder.is_file() and all(
        entry.name == _LOCK or entry.name.startswith(DRAFT_PREFIX) for entry in folder.glob("*")
    )


class Checkpoints(NamedTuple):
    best: Path  # The weights of the best epoch so far.
    last: Path  # All that resuming needs. Removed when the run has finished.


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.model = ModelFolder(path / "model")
        self.submission = path / "submission.csv"
        self._checkpoints = path / "checkpoints"
        self._fingerprints = self._checkpoints / "fingerprints.json"
        self._config = path / "config.yaml"
        self._metrics = path / "metrics.json"
        self._history = path / "history.csv"
        self._predictions = path / "predictions.parquet"
        self.files = self._config, self._metrics, self._history, self._predictions

    def is_started(self) -> bool:
        return self._config.is_file() and self._config.read_bytes().startswith(
            _CONFIG_HEADING.encode()
        )

    def has_results(self) -> bool:
        return self._predictions.exists() or self.model.exists()

    def can_resume(self) -> bool:
        return any(self._checkpoints.glob("last*.ckpt"))

    def checkpoints(self, fold: int, folds: int) -> Checkpoints:
        end = f"-fold-{fold}" if folds > 1 else ""
        return Checkpoints(*(self._checkpoints / f"{name}{end}.ckpt" for name in ("best", "last")))

    def start(self, config: dict[str, Any], fingerprints: Any, resume: bool) -> None:
        """Record the settings. Unless resuming, first clear an earlier attempt's results."""
        clear_drafts(self.path)
        if not resume:
            self.drop_checkpoints()
            for file in self._metrics, self._history, self._predictions, self.submission:
                file.unlink(missing_ok=True)
        # Text of the user's that looks like an interpolation must read back as text in Hydra.
        text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True).replace("${", r"\${")
        write_text(self._config, f"{_CONFIG_HEADING}\n{text}")
        write_text(self._fingerprints, json.dumps(fingerprints))

    @contextmanager
    def finishing(self) -> Iterator[ModelFolder]:
        """Yield a draft of the model. Its arrival as `model/` marks the run as finished."""
        with staged(self.model.path) as draft:
            yield ModelFolder(draft)
        for file in self._checkpoints.glob("last*.ckpt"):
            file.unlink()

    def drop_checkpoints(self) -> None:
        shutil.rmtree(self._checkpoints, ignore_errors=True)

    def read_config(self) -> dict[str, Any]:
        with loading(self._config):
            text = self._config.read_text(encoding="utf-8").replace(r"\${", "${")
            return upgraded(yaml.safe_load(text))

    def read_fingerprints(self) -> dict[str, str] | None:
        if self.model.exists():
            return dict(self.read_metrics()["fingerprints"])
        if not self._fingerprints.exists():
            return None
        with loading(self._fingerprints):
            return json.loads(self._fingerprints.read_bytes())

    def write_metrics(self, metrics: dict[str, Any]) -> None:
        content = {"format_version": FORMAT_VERSION, **metrics}
        write_text(self._metrics, json.dumps(content, indent=2))

    def read_metrics(self) -> dict[str, Any]:
        with loading(self._metrics):
            metrics = dict(json.loads(self._metrics.read_bytes()))
            check_version(metrics, FORMAT_VERSION, self.path)
            if metrics["format_version"] == 1:
                metrics["task"] = "single_label"
                for baseline in (metrics[s]["baseline"] for s in ("val", "test") if s in metrics):
                    baseline["name"] = f"majority class ({baseline['label']})"
        return metrics

    def write_history(self, fold: int, points: list[dict[str, float]]) -> None:
        """Replace one fold's curves, and keep those of the others."""
        import pandas as pd

        earlier = self.read_history().to_dict("records") if self._history.exists() else []
        rows: list[Any] = [row for row in earlier if row["fold"] != fold]
        rows += [{"fold": fold, **point} for point in points]
        table = pd.DataFrame(rows) if rows else pd.DataFrame(columns=["fold", "step", "epoch"])
        table = table.sort_values(["fold", "step"])
        write_text(self._history, table.to_csv(index=False, lineterminator="\n"))

    def read_history(self) -> "pd.DataFrame":
        import pandas as pd

        with loading(self._history):
            return pd.read_csv(self._history, float_precision="round_trip")

    def write_predictions(self, predictions: "pd.DataFrame") -> None:
        with staged(self._predictions) as draft:
            predictions.to_parquet(draft, index=False)

    def read_predictions(self) -> "pd.DataFrame":
        import pandas as pd

        with loading(self._predictions):
            return pd.read_parquet(self._predictions)
