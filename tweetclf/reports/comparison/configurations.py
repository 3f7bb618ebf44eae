"""Grouping runs that differ only in their seed, and saying how the groups differ."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PureWindowsPath
from statistics import fmean
from typing import Any

import numpy as np

from tweetclf.reports.comparison.results import Result
from tweetclf.runs.settings import decisive

# Seeds are what is grouped; the others are the same in effect for all runs on the same rows.
_NO_SETTING = (
    *("seed", "vectors.seed", "split", "search", "ignores", "tokenizer", "official"),
    *("data.name", "data.task", "data.text", "data.label", "data.id", "data.positive"),
    *("task", "data.span", "ensemble.weights"),
    *("data.encoding", "data.sep", "data.sheet"),
)


@dataclass(frozen=True)
class Configuration:
    model: str
    label: str  # The model's name, numbered by rank if it has several configurations.
    differences: dict[str, str]  # From the same model's other configurations.
    settings: dict[str, str]
    runs: list[Result]


def group_seeds(results: list[Result], merit: Callable[[Result], float]) -> list[Configuration]:
    """The configuration with the highest mean `merit` comes first."""
    groups: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        runs = groups[json.dumps(decisive(result.config, *_NO_SETTING), sort_keys=True)]
        if not any(_repeats(result, run) for run in runs):  # A repeat would shrink the spread.
            runs.append(result)
    ranked = sorted(groups.values(), key=lambda runs: -fmean(map(merit, runs)))
    settings = [shown_settings(runs[0].config) for runs in ranked]
    configurations, seen = [], Counter[str]()
    for own, runs in zip(settings, ranked, strict=True):
        model = own["name"]
        peers = [each for each in settings if each["name"] == model]
        seen[model] += 1
        label = f"{model} #{seen[model]}" if len(peers) > 1 else model
        differences = {key: own[key] for key in own if any(_differ(key, own, p) for p in peers)}
        configurations.append(Configuration(model, label, differences, own, runs))
    return configurations


def _repeats(one: Result, other: Result) -> bool:
    return one.config["seed"] == other.config["seed"] and np.array_equal(
        one.splits["val"].predictions, other.splits["val"].predictions
    )


def _differ(key: str, own: dict[str, str], peer: dict[str, str]) -> bool:
    section = key.partition(".")[0]
    # Under another kind of vectors all keys differ, and the kind says enough.
    if key != section and own.get(section) != peer.get(section):
        return False
    return own[key] != peer.get(key)


def shown_settings(config: dict[str, Any]) -> dict[str, str]:
    shown = {}
    for key, value in decisive(config, *_NO_SETTING, "job").items():
        if key.endswith("._target_"):
            key, value = key.removesuffix("._target_"), value.rpartition(".")[2]
        elif isinstance(value, str) and (key == "vectors.url" or PureWindowsPath(value).root):
            value = PureWindowsPath(value).name  # The page is sent on; its folders are private.
        shown[key] = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
    return shown
