"""The table that closes a training run."""

from pathlib import PureWindowsPath
from typing import Any

_SCORES = ("accuracy", "f1", "macro_f1")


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
    return metric.replace("_", " ").replace("f1", "F1")


def choices_made(val_scores: list[dict[str, Any]]) -> list[str]:
    """What these runs' validation rows were used to choose."""
    names = {"chose_epoch": "the epoch", "chose_settings": "the settings"}
    return [names[flag] for flag in names if any(each[flag] for each in val_scores)]


def in_words(items: list[Any]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def _block(split: str, metrics: dict[str, Any]) -> str:
    scores, baseline = metrics[split], metrics[split]["baseline"]
    title = f"Test: {scores['rows']:,} rows that chose nothing"
    if split == "val":
        folds = metrics["folds"]
        title = f"Validation: {scores['rows']:,} rows"
        title += f", each scored by one of {len(folds)} folds" if len(folds) > 1 else ""
        if chosen := choices_made([scores]):
            title += f". They also chose {in_words(chosen)}, so the scores lean high"
    shown = dict.fromkeys([*_SCORES, metrics["metric"]])
    overall = [
        ["", *(metric_name(name, metrics["positive"]) for name in shown)],
        ["this model", *(f"{scores[name]:.3f}" for name in shown)],
        [f"majority class ({baseline['label']})", *(f"{baseline[name]:.3f}" for name in shown)],
    ]
    per_class = [["class", "precision", "recall", "F1", "rows"]] + [
        [
            str(each["label"]),
            *(f"{each[name]:.3f}" for name in ("precision", "recall", "f1")),
            f"{each['rows']:,}",
        ]
        for each in scores["per_class"]
    ]
    return f"{title}\n\n{aligned(overall)}\n\n{aligned(per_class)}"


def aligned(rows: list[list[str]], left: int = 1) -> str:
    """The first `left` columns are aligned on the left, and the others on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pattern = "   ".join(f"{{:{'<' if n < left else '>'}{size}}}" for n, size in enumerate(widths))
    return "\n".join(f"  {pattern.format(*row)}".rstrip() for row in rows)
