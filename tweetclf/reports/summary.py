"""The table that closes a training run."""

from typing import Any

from tweetclf.reports.wording import aligned, in_words, metric_name
from tweetclf.tasks.kinds import TASKS

_CHOICES = {
    "chose_epoch": "the epoch",
    "chose_settings": "the settings",
    "chose_calibration": "the calibration",
    "chose_thresholds": "the thresholds",
}


def summarise(metrics: dict[str, Any]) -> str:
    blocks = [_block(split, metrics) for split in ("val", "test") if split in metrics]
    return "\n\n".join(blocks) or "No rows were held out, so this run has no score."


def choices_made(val_scores: list[dict[str, Any]]) -> list[str]:
    """What these runs' validation rows were used to choose."""
    return [_CHOICES[flag] for flag in _CHOICES if any(each.get(flag) for each in val_scores)]


def split_title(split: str, metrics: dict[str, Any]) -> str:
    scores = metrics[split]
    title = f"Test: {scores['rows']:,} rows that chose nothing"
    if split == "val":
        folds = metrics["folds"]
        title = f"Validation: {scores['rows']:,} rows"
        title += f", each scored by one of {len(folds)} folds" if len(folds) > 1 else ""
        if chosen := choices_made([scores]):
            title += f". They also chose {in_words(chosen)}, so the scores lean high"
        if scores.get("cross_fitted"):
            title += ". Each is scored with ensemble weights that were fitted on other rows"
    return title


def _block(split: str, metrics: dict[str, Any]) -> str:
    scores, title = metrics[split], split_title(split, metrics)
    baseline, headline = scores["baseline"], TASKS[metrics["task"]].headline
    shown = dict.fromkeys([*headline[1:], headline[0], metrics["metric"]])
    if not metrics["positive"] and metrics["metric"] != "f1":
        shown.pop("f1", None)  # It is then macro F1.
    overall = [
        ["", *(metric_name(name, metrics["positive"]) for name in shown)],
        ["this model", *(f"{scores[name]:.3f}" for name in shown)],
        [baseline["name"], *(f"{baseline[name]:.3f}" for name in shown)],
    ]
    tables = [overall, class_table(scores["per_class"])] if scores["per_class"] else [overall]
    return "\n\n".join([title, *map(aligned, tables)])


def class_table(per_class: list[dict[str, Any]]) -> list[list[str]]:
    names = [name for name in per_class[0] if name not in ("label", "rows")]
    return [["class", *(metric_name(name, []) for name in names), "rows"]] + [
        [str(each["label"]), *(f"{each[name]:.3f}" for name in names), f"{each['rows']:,}"]
        for each in per_class
    ]
