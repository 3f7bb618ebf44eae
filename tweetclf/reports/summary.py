"""The table that closes a training run."""

from typing import Any

_SCORES = ("accuracy", "f1", "macro_f1")


def summarise(metrics: dict[str, Any]) -> str:
    blocks = [_block(split, metrics) for split in ("val", "test") if split in metrics]
    return "\n\n".join(blocks) or "No rows were held out, so this run has no score."


def _block(split: str, metrics: dict[str, Any]) -> str:
    scores, baseline = metrics[split], metrics[split]["baseline"]
    title = f"Test: {scores['rows']:,} rows that chose nothing"
    if split == "val":
        title = f"Validation: {scores['rows']:,} rows"
        if scores["chose_epoch"]:
            epoch = metrics["training"]["best_epoch"]
            title += f", which also chose the epoch ({epoch}), so the scores lean high"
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
    return f"{title}\n\n{_table(overall)}\n\n{_table(per_class)}"


def _table(rows: list[list[str]]) -> str:
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  " + "   ".join([name.ljust(first), *map(str.rjust, cells, rest)])
        for name, *cells in rows
    )
