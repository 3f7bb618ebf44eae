"""Finding the header and the body among the rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from tweetclf.data.columns import ID_NAMES, LABEL_NAMES, TEXT_NAMES, plain
from tweetclf.data.formats.grid import Grid
from tweetclf.errors import UserError

_TITLE_ROWS = 20
_SAMPLE_ROWS = 1000
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]


def known_names(names: Collection[str]) -> set[str]:
    """The usual column names, and those that the user gave, unless they are positions."""
    given = {plain(name) for name in names if not name.isdecimal()}
    return {*TEXT_NAMES, *LABEL_NAMES, *ID_NAMES, *given} - {""}


def names_columns(cells: list[str], known: set[str]) -> bool:
    """One known name could be chance, such as the label "comment", unless the rest fit too."""
    count = sum(plain(cell) in known for cell in cells)
    return count > 1 or (count == 1 and not any(map(_is_value, cells)))


def arrange(everything: list[Row], names: Collection[str]) -> Grid:
    # In a file of one column, "" is an empty text. Elsewhere a row with no content is no row.
    kept = [""] if all(len(row.cells) <= 1 for row in everything) else None
    rows = [row for row in everything if any(map(str.strip, row.cells)) or row.cells == kept]
    if not rows:
        raise UserError("every row is empty. Give a file with a column of texts.")
    start = _header_position(rows, known_names(names))
    body = _rectangle(rows[start or 0 :])
    if start is None:
        header, data = [str(n + 1) for n in range(len(body[0]))], body
    else:
        # Files joined end to end repeat their header.
        header, data = body[0], [cells for cells in body[1:] if kept or cells != body[0]]
    notes = {
        "no header": start is None,
        f"{start} title row(s)": start,
        f"{len(everything) - len(rows):,} empty row(s)": len(everything) > len(rows),
        f"{len(body) - 1 - len(data):,} repeated header(s)": len(body) - 1 > len(data),
    }
    return Grid(header, data, [note for note, applies in notes.items() if applies])


def _header_position(rows: list[Row], known: set[str]) -> int | None:
    """Titles above the header fill fewer cells than the table does."""
    sample = [row.cells for row in rows[:_SAMPLE_ROWS]]
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in sample]
    counts = Counter(filled)
    usual = max(counts, key=lambda count: (counts[count], count))
    top = [n for n in range(min(len(sample), _TITLE_ROWS)) if filled[n] >= min(usual, 2)]
    full = [n for n in top if filled[n] >= usual]
    # Known names are not looked for far inside the data.
    for n in (n for n in top if sum(other < n for other in full) <= 3):
        if names_columns(sample[n], known) and not (usual > 1 and _recurs(sample[n], sample)):
            return n
    if usual < 2 or not full:
        return None
    first = sample[full[0]]
    return None if any(map(_is_value, first)) or _recurs(first, sample) else full[0]


def _is_value(cell: str) -> bool:
    return len(cell.split()) > 4 or bool(_NUMBER.fullmatch(cell.strip()))


def _recurs(row: list[str], sample: list[list[str]]) -> bool:
    """A label comes again in its column, as a column's name does not."""
    names = {*TEXT_NAMES[:4], *LABEL_NAMES, *ID_NAMES}
    return not any(plain(cell) in names for cell in row) and any(
        cell == other and cell.strip()
        for cells in sample
        if cells != row
        for cell, other in zip(row, cells, strict=False)
    )


def _rectangle(rows: list[Row]) -> list[list[str]]:
    width = len(rows[0].cells)
    # A separator at the end of a line adds no column.
    needed = max((n + 1 for n, cell in enumerate(rows[0].cells) if cell.strip()), default=0)
    for line, cells in rows:
        if len(cells) == width:
            continue
        if len(cells) < needed or "".join(cells[width:]).strip():
            remedy = "Put texts that hold the separator in double quotes, or set data.sep="
            if line == rows[-1].line and len(cells) < width:
                remedy = "The file seems cut off: copy it again, or remove that line"
            raise UserError(
                f"line {line} has {len(cells)} cell(s), but line {rows[0].line} has {width}. "
                f"{remedy}."
            )
        cells[:] = (cells + [""] * width)[:width]
    return [row.cells for row in rows]
