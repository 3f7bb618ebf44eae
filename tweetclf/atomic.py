"""Writing a file or folder so that it appears whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tweetclf.errors import NO_ROOM

DRAFT_PREFIX = ".partial-"


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A folder that goes at the end of the block, or by `clear_drafts` if the process is killed."""
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=parent) as folder:
        yield Path(folder)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to create, and move it to `target` if the block ends without error."""
    try:
        with scratch(target.parent) as folder:
            draft = folder / target.name
            yield draft
            draft.replace(target)
    except Exception as error:
        # torch and XlsxWriter raise errors of their own over the system's.
        for cause in error, error.__context__:
            if isinstance(cause, OSError) and _is_about_draft(cause):
                raise OSError(cause.errno, cause.strerror, str(target)) from error
        raise


def _is_about_draft(error: OSError) -> bool:
    return DRAFT_PREFIX in str(error.filename) if error.filename else error.errno in NO_ROOM


def write_text(target: Path, text: str) -> None:
    with staged(target) as draft:
        draft.write_text(text, encoding="utf-8")


def clear_drafts(folder: Path) -> None:
    """Remove what a killed process left at or below a folder."""
    for draft in list(folder.rglob(f"{DRAFT_PREFIX}*")):
        shutil.rmtree(draft, ignore_errors=True)
