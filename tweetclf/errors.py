"""The error that is shown to users, and the phrases its messages share."""

import difflib
from collections.abc import Iterable
from pathlib import Path


class UserError(Exception):
    """A fault that the user can mend. Its message gives the value, the place and the remedy."""


class Diverged(UserError):
    """Training gave a loss that is not finite."""


class Pruned(Exception):
    """A search has given up a trial that lags behind the others."""


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """Name the nearest choice, or all of them if none is near."""
    choices = list(choices)
    if near := difflib.get_close_matches(wrong, choices, n=1):
        return f"Did you mean {near[0]}?"
    return f"Choose from {listing(choices, most=20)}."


def listing(values: Iterable[object], most: int = 8) -> str:
    names = [str(value) for value in values]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def missing_path(path: Path) -> UserError:
    """Say what the nearest existing folder holds instead."""
    folder = next(parent for parent in path.absolute().parents if parent.is_dir())
    names = sorted(entry.name for entry in folder.iterdir() if not entry.name.startswith("."))
    wanted = path.absolute().relative_to(folder).parts[0]
    names = difflib.get_close_matches(wanted, names) or names
    return UserError(
        f"{path} does not exist. Check the path: {folder} holds {listing(names) or 'nothing'}."
    )
