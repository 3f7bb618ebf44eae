"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""

import re

# Apostrophes already in front are counted in, so that guarding can be undone exactly.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguard(rows: list[list[str]]) -> list[list[str]]:
    """Take the guards off, unless a bare formula shows that the apostrophes are the texts' own."""
    marked = (cell for row in rows for cell in row if _FORMULA.match(cell))
    bare = {}
    for cell in marked:
        if guard(cell[1:]) == cell:
            bare[cell] = cell[1:]
        elif guard(cell) != cell:
            return rows
    return [[bare.get(cell, cell) for cell in row] for row in rows] if bare else rows
