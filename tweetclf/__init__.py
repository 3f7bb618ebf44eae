"""Train and compare tweet classifiers, and predict with the saved models."""

import os
from typing import TYPE_CHECKING, Any

from tweetclf.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

    from tweetclf.inference.predictor import Predictor
    from tweetclf.workflows.api import Data, Trained

__all__ = ["UserError", "auto", "load", "read", "train"]
__version__ = "0.1.0"

# These libraries report home unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


def load(path: str | os.PathLike[str]) -> "Predictor":
    """Open a run folder, or the `model/` folder from one, for prediction."""
    from tweetclf.inference.predictor import Predictor
    from tweetclf.runs.finding import find_model

    return Predictor(find_model(path))


def train(data: "Data" = None, /, **settings: Any) -> "Trained":
    """Train on a DataFrame or a path. `settings` are the keys of `tweetclf train`."""
    from tweetclf.workflows import api

    return api.train(data, settings)


def auto(
    data: "Data" = None,
    /,
    budget: str = "10m",
    max_latency_ms: float | None = None,
    max_size_mb: float | None = None,
    **settings: Any,
) -> "Trained":
    """The best model that the budget allows. `settings` are the keys of `tweetclf auto`."""
    from tweetclf.workflows import api

    return api.auto(data, budget, max_latency_ms, max_size_mb, settings)


def read(
    source: "str | os.PathLike[str] | pd.DataFrame",
    encoding: str | None = None,
    sep: str | None = None,
    sheet: str | None = None,
) -> "pd.DataFrame":
    """A file, folder, glob or DataFrame as the commands read it: a table of strings."""
    from pathlib import Path

    from tweetclf.data.files import read_path
    from tweetclf.data.reading import Reader, read_frame

    if isinstance(source, str | os.PathLike):
        return read_path(Path(source).expanduser(), Reader(encoding, sep, sheet))
    return read_frame(source)
