"""Names, lists and tables as the reports write them."""

from pathlib import PureWindowsPath
from typing import Any

_NAMES = {"f1": "F1", "mcc": "MCC", "roc": "ROC", "auc": "AUC", "jaccard": "Jaccard"}


def data_name(data: dict[str, Any]) -> str:
    """A short name for a config's `data` section, without its folders."""
    if data["name"]:
        return " ".join(filter(None, (data["name"], data["task"])))
    return PureWindowsPath(data["path"] or "Built-in sample").name


def metric_name(metric: str, positive: list[Any]) -> str:
    if metric == "f1" and positive:
        return f"F1 of {in_words(positive)}"
    return " ".join(_NAMES.get(word, word) for word in metric.split("_"))


def in_one(answer: Any) -> str:
    """A label, or a list of them, as one string."""
    return ", ".join(map(str, answer)) or "(none)" if isinstance(answer, list) else str(answer)


def in_words(items: list[Any]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def aligned(rows: list[list[str]], left: int = 1) -> str:
    """The first `left` columns are aligned on the left, and the others on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pattern = "   ".join(f"{{:{'<' if n < left else '>'}{size}}}" for n, size in enumerate(widths))
    return "\n".join(f"  {pattern.format(*row)}".rstrip() for row in rows)
