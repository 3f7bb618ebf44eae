"""Deciding what may be done with the folder in `out=`."""

from pathlib import Path
from typing import Any

from tweetclf.errors import UserError
from tweetclf.runs.folder import RunFolder, is_empty
from tweetclf.runs.settings import decisive, settled, upgraded


def check_folder(run: RunFolder, resume: bool) -> None:
    """Refuse a folder in which something would be lost."""
    if run.model.exists() and not resume:
        raise UserError(
            f"out={run.path} holds a finished run. Give another out=, or delete that folder."
        )
    if not run.is_started() and not is_empty(run.path):
        raise UserError(f"out={run.path} is already in use. Give a new or empty folder.")
    if run.can_resume() and not resume:
        raise UserError(
            f"out={run.path} holds an interrupted run. Add resume=true, or delete that folder."
        )


def check_same(
    place: object, before: tuple[dict[str, Any], Any], now: tuple[dict[str, Any], Any]
) -> None:
    """`before` and `now` are each a config and its data's fingerprints."""
    started = upgraded(before[0])
    old, new = decisive(started), decisive(now[0])
    for key in filter(settled(started), old | new):
        # Format 1 kept an encoder's folder as it was typed.
        if new.get(key) not in (old.get(key), str(Path(str(old.get(key))).absolute())):
            raise UserError(
                f"{place} was started with {key}={old.get(key)}, not {new.get(key)}, so it "
                "cannot be resumed. Use the same settings, or another out=."
            )
    if before[1] not in (None, now[1]):
        raise UserError(
            f"{place} was started on other data, so it cannot be resumed. Give another out=."
        )
