"""The error that is shown to users, and the phrases its messages share."""

import difflib
import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_RIGHT = (errno.EACCES, errno.EPERM, errno.EROFS)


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


@contextmanager
def loading(path: Path, remedy: str = "Copy it again, or repeat its run.") -> Iterator[None]:
    """Name a stored file that cannot be read. The libraries' errors share no narrower base."""
    try:
        yield
    except (UserError, ImportError, MemoryError, PermissionError):
        raise
    except Exception as error:
        raise UserError(f"{path} is damaged ({first_line(error)}). {remedy}") from error


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def describe(error: Exception) -> str | None:
    """One line for a fault of the user's or of the machine's. None means that it is a bug."""
    match error:
        case OSError(errno=int(number)) if number in errno.errorcode:
            place = f"{error.filename}: " if error.filename else ""
            remedy = " Make room, or choose another place." * (number in NO_ROOM)
            remedy += " Change its permissions, or choose another place." * (number in _NO_RIGHT)
            return f"{place}{os.strerror(number)}.{remedy}"
        case UserError() | OSError():
            return " ".join(str(error).splitlines())
        case MemoryError():
            return "The memory is full. Use fewer rows, a smaller model or smaller batches."
        case ModuleNotFoundError(name=str(name)):
            return (
                f"This needs the package {name.partition('.')[0]}, which is not installed. "
                "A prediction-only install leaves it out; docs/install.md says how to add it."
            )
    return None
