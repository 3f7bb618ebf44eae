"""The table that closes a training run."""

from typing import Any

_SCORES = ("accuracy", "f1", "macro_f1")


def summarise(metrics: dict[str, Any]) -> str:
    blocks = [_block(split, metrics) for split in ("val", "test") if split in metrics]
    return "\n\n".join(blocks) or "No rows were held out, so this run has no score."


def choices_made(val_scores: list[dict[str, Any]]) -> str:
    """What these runs' validation rows were used to choose, in words."""
    names = {"chose_epoch": "the epoch", "chose_settings": "the settings"}
    return " and ".join(names[flag] for flag in names if any(each[flag] for each in val_scores))


def _block(split: str, metrics: dict[str, Any]) -> str:
    scores, baseline = metrics[split], metrics[split]["baseline"]
    title = f"Test: {scores['rows']:,} rows that chose nothing"
    if split == "val":
        folds = metrics["folds"]
        title = f"Validation: {scores['rows']:,} rows"
        title += f", each scored by one of {len(folds)} folds" if len(folds) > 1 else ""
        if chosen := choices_made([scores]):
            title += f". They also chose {chosen}, so the scores lean high"
    f1 = "F1" if metrics["positive"] is None else f"F1 of {metrics['positive']}"
    overall = [
        ["", "accuracy", f1, "macro F1"],
        ["this model", *(f"{scores[name]:.3f}" for name in _SCORES)],
        [f"majority class ({baseline['label']})", *(f"{baseline[name]:.3f}" for name in _SCORES)],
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
