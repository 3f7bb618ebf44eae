"""Training from Python, with the keys of the commands as keyword arguments."""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from tweetclf.atomic import staged
from tweetclf.config.composing import compose
from tweetclf.config.overrides import check_choices, keys_of, sample_vectors, translate
from tweetclf.data.reading import read_frame
from tweetclf.errors import UserError
from tweetclf.inference.predictor import Predictor
from tweetclf.runs.folder import new_path
from tweetclf.runs.settings import flatten
from tweetclf.workflows import train as training
from tweetclf.workflows.auto.planning import parse_budget
from tweetclf.workflows.sweep import train_or_search

Data = pd.DataFrame | str | os.PathLike[str] | None

# These may be given without `data.` in front.
_SHORT = ("text", "label", "id", "span", "extra", "positive", "val", "test", "unlabelled")


class Trained(Predictor):
    """A model that predicts, with the `path` and the `metrics` of its run."""

    def __init__(self, finished: training.Finished, summary: str) -> None:
        super().__init__(finished.run.model)
        self.path, self.metrics, self._summary = finished.run.path, finished.metrics, summary

    def __repr__(self) -> str:
        return f"{self._summary}\n\nRun: {self.path}"


def train(data: Data, settings: dict[str, Any]) -> Trained:
    from tweetclf.reports.summary import summarise

    out = _out(settings, str(settings.get("model", "run")))
    overrides = _overrides(data, settings, out)
    config = compose([*overrides, *sample_vectors(overrides)])
    config["out"] = str(out)
    if (finished := train_or_search(config, keys_of(overrides))) is None:
        raise UserError("Under torchrun or srun, use the command tweetclf train.")
    return Trained(finished, summarise(finished.metrics))


def auto(
    data: Data,
    budget: Any,
    latency_ms: float | None,
    size_mb: float | None,
    settings: dict[str, Any],
) -> Trained:
    from tweetclf.workflows.auto.run import Limits, auto

    limits = Limits(time.monotonic() + parse_budget(budget), latency_ms, size_mb)
    out = _out(settings, "auto")
    outcome = auto(_overrides(data, settings, out), out, limits)
    return Trained(outcome.best, f"{outcome.verdict}\n\nDashboard: {outcome.comparison.written[0]}")


def _out(settings: dict[str, Any], name: str) -> Path:
    if settings.get("resume") and not settings.get("out"):
        raise UserError("resume=True needs the folder to go on with. Set out= to it.")
    return Path(settings.pop("out", None) or new_path(name)).expanduser()


def _overrides(data: Data, settings: dict[str, Any], out: Path) -> list[str]:
    given = {f"data.{key}" if key in _SHORT else key: value for key, value in settings.items()}
    given |= {} if data is None else {"data.path": data}
    flat = flatten(
        {key: value for key, value in given.items() if not isinstance(value, Mapping) or value}
    )
    arguments = [f"{key}={_as_typed(value, out)}" for key, value in flat.items()]
    check_choices(arguments)
    return [translate(argument, sweep=False) for argument in arguments]


def _as_typed(value: Any, out: Path) -> str:
    if isinstance(value, pd.DataFrame):
        return str(_save(value, out.parent))
    if value is None or isinstance(value, bool | list | tuple):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return str(value)


def _save(frame: pd.DataFrame, folder: Path) -> Path:
    """Beside the run and named by its content, so that the run can be repeated and distilled."""
    content = read_frame(frame).to_parquet(index=False)
    path = folder / f"frame-{hashlib.sha256(content).hexdigest()[:12]}.parquet"
    with staged(path) as draft:
        draft.write_bytes(content)
    return path
