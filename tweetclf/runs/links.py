"""Keeping reads and writes inside a folder that someone else may have made."""

from collections.abc import Iterable
from pathlib import Path

from tweetclf.errors import UserError


def refuse_links(folder: Path, entries: Iterable[Path]) -> None:
    for entry in entries:
        if not entry.resolve().is_relative_to(folder.resolve()):
            raise UserError(f"{entry} links out of its folder. Put a copy in its place.")
