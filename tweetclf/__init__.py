"""Train and compare tweet classifiers, and predict with the saved models."""

import os
from typing import TYPE_CHECKING

from tweetclf.errors import UserError

if TYPE_CHECKING:
    from tweetclf.inference.predictor import Predictor

__all__ = ["UserError", "load"]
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
