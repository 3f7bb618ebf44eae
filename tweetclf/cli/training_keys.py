"""The keys of a command that also takes those of `train`."""

import difflib
from collections.abc import Collection

from tweetclf.config.files import unknown_key
from tweetclf.errors import UserError


def split_off(arguments: list[str], own: Collection[str]) -> tuple[list[str], list[str]]:
    """A command's own arguments as typed, and the others as overrides of the training config."""
    from tweetclf.config.overrides import check_choices, keys_of, translate  # Help needs no Hydra.

    if stray := [each for each in arguments if "=" not in each]:
        raise UserError(f"{stray[0]!r} is not key=value. Name a file as in data.path={stray[0]}.")
    others = [each for each in arguments if each.partition("=")[0] not in own]
    check_choices(others)
    for key in keys_of(others):  # Hydra would suggest only the keys of `train`.
        if "." not in key and (near := difflib.get_close_matches(key, own, n=1, cutoff=0.8)):
            raise unknown_key(key, near)
    typed = [each for each in arguments if each not in others]
    return typed, [translate(each, sweep=False) for each in others]
