"""From `search.space` in a config to Optuna's distributions."""

from collections.abc import Collection, Iterator
from typing import Any

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from tweetclf.errors import UserError, suggest
from tweetclf.runs.settings import flatten

Space = dict[str, BaseDistribution]


def read_space(config: dict[str, Any], fixed: Collection[str]) -> Space:
    """The keys in `fixed` are left out."""
    settings, space = flatten(config), {}
    for key, rule in _rules(config["search"]["space"]):
        if key.startswith(("split.", "metric")) or (
            key.startswith("data.") and key not in _BATCHES
        ):
            raise UserError(f"{key} cannot be searched: trials must share their rows and metric.")
        if key not in settings:
            raise UserError(f"search.space names {key}, which is no key. {suggest(key, settings)}")
        if key not in fixed:
            space[key] = _distribution(key, rule)
    if not space:
        raise UserError("There is nothing to search. Add a key, as in search.space.seed=[0,1].")
    return space


def defaults(config: dict[str, Any], space: Space) -> dict[str, Any]:
    """The config's own values, where they lie in the space."""

    def allows(rule: Any, value: Any) -> bool:
        if isinstance(rule, CategoricalDistribution):
            return value in rule.choices
        return isinstance(value, int | float) and bool(rule.low <= value <= rule.high)

    settings = flatten(config)
    return {key: settings[key] for key in space if allows(space[key], settings[key])}


_BATCHES = ("data.batch_size", "data.max_length")


def _rules(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, rule in section.items():
        if isinstance(rule, dict) and not {"low", "high"} & rule.keys():
            yield from _rules(rule, f"{prefix}{name}.")
        elif rule is not None:
            yield prefix + name, rule


def _distribution(key: str, rule: Any) -> BaseDistribution:
    try:
        if isinstance(rule, list) and not any(isinstance(each, list | dict) for each in rule):
            return CategoricalDistribution(rule)
        whole = isinstance(rule["low"], int) and isinstance(rule["high"], int)
        return IntDistribution(**rule) if whole else FloatDistribution(**rule)
    except (TypeError, KeyError, ValueError) as error:
        raise UserError(
            f"search.space.{key}={rule} is not allowed ({error}). "
            "Give a list of plain values, or low, high and optionally log."
        ) from None
