"""The points of a run's learning, precision-recall and calibration curves."""

from typing import Any

import numpy as np
import pandas as pd

from tweetclf.arrays import Floats
from tweetclf.tasks.ranking import at_recalls

RECALLS = np.linspace(0.02, 1, 50)

_BINS = 10


def learning(history: pd.DataFrame, metric: str) -> dict[str, list[float]]:
    """The mean over folds, for the epochs that every fold reached."""
    if f"val_{metric}" not in history:
        return {"epoch": [], "train_loss": [], "val_loss": [], "score": []}
    points = history.dropna().groupby(["fold", "epoch"]).last().groupby("epoch")
    means = points.mean()[points.size() == history["fold"].nunique()].reset_index().round(4)
    means["score"] = means[f"val_{metric}"]
    return {
        name: means[name].tolist() if name in means else []
        for name in ("epoch", "train_loss", "val_loss", "score")
    }


def precisions(is_class: Any, probability: Floats) -> list[float]:
    return list(at_recalls(is_class, probability, RECALLS)[:, 1].round(3).tolist())


def calibration(right: Any, confidence: Floats) -> dict[str, list[float]]:
    """How often the prediction is right, in equal bins of its probability."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    rows = np.bincount(bins)

    def means(values: Any) -> list[float]:
        return list((np.bincount(bins, values)[rows > 0] / rows[rows > 0]).round(3).tolist())

    return {"confidence": means(confidence), "right": means(right), "rows": rows[rows > 0].tolist()}
