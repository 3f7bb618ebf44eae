"""Checking config values against the annotations of the code that receives them."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from hydra.utils import get_object
from pydantic import ConfigDict, TypeAdapter, ValidationError

from tweetclf.errors import UserError, suggest

_RULES = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True, allow_inf_nan=False)


def check(key: str, value: Any, annotation: Any) -> Any:
    """Return the value as the annotated type."""
    try:
        return TypeAdapter(annotation, config=_RULES).validate_python(value)
    except ValidationError as error:
        rules = dict.fromkeys(each["msg"].removeprefix("Input ") for each in error.errors())
        raise UserError(f"{key}={value} is not allowed: it {', or '.join(rules)}.") from None


def arguments(section: str, values: dict[str, Any], target: Callable[..., Any]) -> dict[str, Any]:
    """Return a config section as checked keyword arguments for `target`."""
    annotations = _annotations(target)
    for name in values:
        if name not in annotations:
            keys = [f"{section}.{known}" for known in annotations]
            raise UserError(
                f"There is no key {section}.{name}. {suggest(f'{section}.{name}', keys)}"
            )
    return {name: check(f"{section}.{name}", values[name], annotations[name]) for name in values}


def bind(section: str, values: dict[str, Any]) -> partial[Any]:
    """Return the section's `_target_`, with its other keys as arguments."""
    values = dict(values)
    target = get_object(values.pop("_target_"))
    return partial(target, **arguments(section, values, target))


def takes(target: Callable[..., Any], name: str) -> bool:
    return name in _annotations(target)


def _annotations(target: Callable[..., Any]) -> dict[str, Any]:
    """A class that takes **kwargs also takes the arguments of its base."""
    found: dict[str, Any] = {}
    for each in getattr(target, "__mro__", [target]):
        parameters = inspect.signature(each, eval_str=True).parameters.values()
        for parameter in parameters:
            if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
                empty = parameter.annotation is parameter.empty
                found.setdefault(parameter.name, Any if empty else parameter.annotation)
        if all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters):
            break
    return found
