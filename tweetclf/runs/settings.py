"""Which of a run's settings decide its result."""

from collections.abc import Callable, Mapping
from typing import Any

# The files are known by their contents' fingerprint, and the rest changes no weight.
_INCIDENTAL = (
    *("out", "resume", "logger", "search.trials", "search.workers", "upgraded_from"),
    *("data.path", "data.val", "data.test", "data.dir", "trainer.enable_progress_bar"),
)
_SINCE_FORMAT_1: dict[str, Any] = {
    "task": "single_label",
    "data": {"span": None, "extra": [], "unlabelled": None},
    "class_weights": None,
    "decision": {"calibrate": False, "threshold": None},
    "quantise": False,
    "teacher": None,
}


def flatten(config: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in config.items():
        nested = isinstance(value, Mapping)
        flat |= flatten(value, f"{prefix}{key}.") if nested else {f"{prefix}{key}": value}
    return flat


def decisive(config: Mapping[str, Any], *but: str) -> dict[str, Any]:
    """The flat settings that decide a result, without the keys and sections in `but`."""
    prefixes = tuple(f"{key}." for key in (*_INCIDENTAL, *but))
    flat = flatten(config)
    return {key: flat[key] for key in flat if not f"{key}.".startswith(prefixes)}


def upgraded(config: dict[str, Any]) -> dict[str, Any]:
    """A config of format 1 gets the later keys, with the values that do what it did."""
    if config["job"] == "tweetclf.workflows.linear.LinearJob":
        config = config | {"job": "tweetclf.workflows.estimator.EstimatorJob"}
    if "task" in config:
        return config
    data = _SINCE_FORMAT_1["data"] | config["data"]
    return config | _SINCE_FORMAT_1 | {"data": data, "upgraded_from": 1}


def settled(config: dict[str, Any]) -> Callable[[str], bool]:
    """Whether a started run had a say in a key. One of format 1 had none in the later keys."""
    known = flatten(config).keys() - flatten(_SINCE_FORMAT_1).keys()
    return lambda key: "upgraded_from" not in config or key in known
