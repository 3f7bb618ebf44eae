"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""

import re
from collections.abc import Iterable
from itertools import chain

# Apostrophes already in front are counted in, so that guarding can be undone exactly.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def is_guarded(rows: Iterable[list[str]]) -> bool:
    """A bare formula shows that any apostrophes are the texts' own. Goes through every row."""
    guards = bare = False
    for cell in filter(_FORMULA.match, chain.from_iterable(rows)):
        if not bare:
            has_guard = guard(cell[1:]) == cell
            guards, bare = guards or has_guard, not has_guard and guard(cell) != cell
    return guards and not bare


def unguard(row: list[str]) -> list[str]:
    return [cell[1:] if cell[:1] == "'" and guard(cell[1:]) == cell else cell for cell in row]
