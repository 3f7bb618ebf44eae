"""Finding the header and the body among a file's rows."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from tweetclf.data.columns import ID_NAMES, LABEL_NAMES, TEXT_NAMES, plain
from tweetclf.errors import UserError

_TITLE_ROWS = 20
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]


def arrange(rows: list[Row], names: Collection[str]) -> tuple[list[str], list[list[str]], str]:
    """Return the column names, the data rows, and a note on what else the file held."""
    # In a file of one column, "" is an empty text. Elsewhere a row with no content is no row.
    single = all(len(row.cells) <= 1 for row in rows)
    rows = [row for row in rows if "".join(row.cells).strip() or (single and row.cells)]
    if not rows:
        raise UserError("every row is empty. Give a CSV or TSV file with a column of texts.")
    known = {*TEXT_NAMES, *LABEL_NAMES, *ID_NAMES}
    known |= {plain(name) for name in names if not name.isdecimal()}
    start = _first_row(rows, known)
    first, body = rows[start].cells, _rectangle(rows[start:])
    note = f", below {start} title row(s)" if start else ""
    if not _is_header(first, body[1:], known):
        return [str(n + 1) for n in range(len(first))], body, f"{note}, no header"
    # Files joined end to end repeat their header.
    data = [cells for cells in body[1:] if single or cells != first]
    if repeats := len(body) - 1 - len(data):
        note += f", without {repeats} repeat(s) of the header"
    return _distinct(first), data, note


def _first_row(rows: list[Row], known: set[str]) -> int:
    """Pass over titles, which fill fewer cells than the table has."""
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in rows[:1000]]
    usual = Counter(filled).most_common(1)[0][0]
    width = Counter(len(row.cells) for row in rows[-1000:]).most_common(1)[0][0]
    # With one row of each width, the wider one is the table's.
    if len(rows) <= _TITLE_ROWS and filled.count(usual) == 1:
        usual, width = max(filled), max(len(row.cells) for row in rows)
    top = range(min(len(rows), _TITLE_ROWS))
    whole = [n for n in top if filled[n] >= min(usual, 2) and len(rows[n].cells) >= width]
    named = [n for n in top if filled[n] >= min(usual, 2) and _names_columns(rows[n].cells, known)]
    # A header fills most of its cells, and is not looked for far inside the data.
    named = [n for n in named if sum(m < n and filled[m] >= usual for m in whole) <= 3]
    return next(iter(named or whole), 0)


def _names_columns(cells: list[str], known: set[str]) -> bool:
    return any(plain(cell) in known for cell in cells) and not any(map(_is_sentence, cells))


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 4


def _is_header(first: list[str], body: list[list[str]], known: set[str]) -> bool:
    if sum(plain(cell) in known for cell in first) >= min(2, len(first)):
        return True
    if any(plain(cell) in TEXT_NAMES for cell in first):
        return True
    others = [cells for cells in body[:1000] if cells != first]
    return len(first) > 1 and not any(
        _NUMBER.fullmatch(cell.strip())
        or (_is_sentence(cell) and not any(plain(name) in known for name in first))
        or (cell.strip() and any(cells[n] == cell for cells in others))
        for n, cell in enumerate(first)
    )


def _rectangle(rows: list[Row]) -> list[list[str]]:
    width = len(rows[0].cells)
    # A separator at the end of a line adds no column.
    needed = max((n + 1 for n, cell in enumerate(rows[0].cells) if cell.strip()), default=0)
    for line, cells in rows:
        if len(cells) == width:
            continue
        if len(cells) < needed or "".join(cells[width:]).strip():
            raise UserError(
                f"line {line} has {len(cells)} cell(s), but line {rows[0].line} has {width}. "
                "Put texts that hold the separator in double quotes, or set data.sep=."
            )
        cells[:] = (cells + [""] * width)[:width]
    return [row.cells for row in rows]


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(header, start=1):
        name = cell.strip() or f"column_{position}"
        names.append(f"{name}_{position}" if name in names else name)
    return names
