"""The table that closes a training run."""

from pathlib import PureWindowsPath
from typing import Any

from tweetclf.tasks.kinds import TASKS

_NAMES = {"f1": "F1", "mcc": "MCC", "roc": "ROC", "auc": "AUC", "jaccard": "Jaccard"}
_CHOICES = {
    "chose_epoch": "the epoch",
    "chose_settings": "the settings",
    "chose_thresholds": "the calibration",
}


def summarise(metrics: dict[str, Any]) -> str:
    blocks = [_block(split, metrics) for split in ("val", "test") if split in metrics]
    return "\n\n".join(blocks) or "No rows were held out, so this run has no score."


def data_name(data: dict[str, Any]) -> str:
    """A short name for a config's `data` section, without its folders."""
    if data["name"]:
        return " ".join(filter(None, (data["name"], data["task"])))
    return PureWindowsPath(data["path"] or "Built-in sample").name


def metric_name(metric: str, positive: list[Any]) -> str:
    if metric == "f1" and positive:
        return f"F1 of {in_words(positive)}"
    return " ".join(_NAMES.get(word, word) for word in metric.split("_"))


def choices_made(val_scores: list[dict[str, Any]]) -> list[str]:
    """What these runs' validation rows were used to choose."""
    return [_CHOICES[flag] for flag in _CHOICES if any(each.get(flag) for each in val_scores)]


def in_one(answer: Any) -> str:
    """A label, or a list of them, as one string."""
    return ", ".join(map(str, answer)) or "(none)" if isinstance(answer, list) else str(answer)


def in_words(items: list[Any]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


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
    scores, baseline, title = (
        metrics[split],
        metrics[split]["baseline"],
        split_title(split, metrics),
    )
    # A run of format 1 names no task, and its baseline only by the class.
    headline = TASKS[metrics.get("task", "single_label")].headline
    shown = dict.fromkeys([*headline[1:], headline[0], metrics["metric"]])
    plain = baseline.get("name") or f"majority class ({baseline['label']})"
    overall = [
        ["", *(metric_name(name, metrics["positive"]) for name in shown)],
        ["this model", *(f"{scores[name]:.3f}" for name in shown)],
        [plain, *(f"{baseline[name]:.3f}" for name in shown)],
    ]
    tables = [overall, class_table(scores["per_class"])] if scores["per_class"] else [overall]
    return "\n\n".join([title, *map(aligned, tables)])


def class_table(per_class: list[dict[str, Any]]) -> list[list[str]]:
    names = [name for name in per_class[0] if name not in ("label", "rows")]
    return [["class", *(metric_name(name, []) for name in names), "rows"]] + [
        [str(each["label"]), *(f"{each[name]:.3f}" for name in names), f"{each['rows']:,}"]
        for each in per_class
    ]


def aligned(rows: list[list[str]], left: int = 1) -> str:
    """The first `left` columns are aligned on the left, and the others on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pattern = "   ".join(f"{{:{'<' if n < left else '>'}{size}}}" for n, size in enumerate(widths))
    return "\n".join(f"  {pattern.format(*row)}".rstrip() for row in rows)
