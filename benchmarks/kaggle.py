"""Validation scores and whole-command times on Kaggle's disaster tweets."""

import shutil
import sys
from statistics import fmean

from shared import GLOVE, KAGGLE, OUT, print_table, timed

from tweetclf.runs.folder import RunFolder

FOLDER = OUT / "accuracy"
# Each row's settings, and how many splits it is run on.
ROWS = {
    "tfidf": (["model=tfidf"], 3),
    "textcnn-glove": (["model=textcnn", GLOVE], 3),
    "lstm-glove": (["model=lstm", GLOVE], 3),
    "textcnn-encoder": (["model=textcnn", "vectors=encoder"], 3),
    "lstm-encoder": (["model=lstm", "vectors=encoder"], 3),
    "textcnn-corpus": (["model=textcnn", "vectors=corpus"], 3),
    "bert": (["model=bert"], 2),
}
SPLITS = {
    "random": "split.duplicates=ignore",
    "duplicates together": "split.duplicates=together",
    "keywords together": "split.group=keyword",
}


def train(name: str, *settings: str) -> tuple[dict, float]:
    shutil.rmtree(FOLDER / name, ignore_errors=True)
    seconds, _ = timed("train", f"data.path={KAGGLE}", *settings, f"out={FOLDER / name}")
    return RunFolder(FOLDER / name).read_metrics(), seconds


def model_row(name: str) -> dict[str, object]:
    settings, splits = ROWS[name]
    runs = [train(f"split{n}/{name}", *settings, f"split.seed={n}") for n in range(splits)]
    accuracies = [metrics["val"]["accuracy"] for metrics, _ in runs]
    return {
        "model": name,
        "accuracy": f"{fmean(accuracies):.3f}",
        "by split": ", ".join(f"{accuracy:.3f}" for accuracy in accuracies),
        "macro F1": f"{fmean(metrics['val']['macro_f1'] for metrics, _ in runs):.3f}",
        "seconds": f"{fmean(seconds for _, seconds in runs):.0f}",
        "MB": f"{runs[0][0]['model_bytes'] / 1e6:.0f}",
    }


def split_row(name: str) -> dict[str, object]:
    settings = ["model=tfidf", "split.folds=5", SPLITS[name]]
    runs = [train(f"folds/{name}-{n}", *settings, f"split.seed={n}")[0] for n in range(3)]
    accuracies = [metrics["val"]["accuracy"] for metrics in runs]
    return {
        "folds": name,
        "accuracy": f"{fmean(accuracies):.3f}",
        "by split seed": ", ".join(f"{accuracy:.3f}" for accuracy in accuracies),
    }


if __name__ == "__main__":
    chosen = sys.argv[1:] or [*ROWS, "splits"]
    if models := [name for name in chosen if name in ROWS]:
        print_table(list(map(model_row, models)))
    if "splits" in chosen:
        print_table(list(map(split_row, SPLITS)))
