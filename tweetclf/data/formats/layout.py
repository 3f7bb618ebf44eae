"""Finding the header and the body among the rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from tweetclf.data.columns import ID_NAMES, LABEL_NAMES, TEXT_NAMES, plain
from tweetclf.data.formats.grid import Grid
from tweetclf.errors import UserError

_SURE_NAMES = ("text", "tweet", "tweettext", "fulltext", "label")
_TITLE_ROWS = 20
_SAMPLE_ROWS = 1000
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]


def named_header(rows: list[list[str]], names: Collection[str]) -> int | None:
    """Which of the first rows is a header that can be told by its names.

    `names` are those that the user gave or the training file had.
    """
    sure = {*_SURE_NAMES, *(plain(name) for name in names if not name.isdecimal())} - {""}
    known = {*sure, *TEXT_NAMES, *LABEL_NAMES, *ID_NAMES}
    width = _usual_width(rows)
    full_rows_above = 0
    for position, cells in enumerate(rows[:_TITLE_ROWS]):
        found = [name for name in map(plain, cells) if name in known]
        if _filled(cells) >= min(width, 2):
            # A word such as "message" is also a tweet or a label, so alone it proves little.
            may_be_alone = not full_rows_above and not _is_data(cells, rows)
            is_sure = bool(sure & set(found)) and not (full_rows_above and width > 1)
            if len(found) > 1 or is_sure or (found and may_be_alone):
                return position
        # Known names are not looked for far inside the data.
        if (full_rows_above := full_rows_above + (_filled(cells) >= width)) > 3:
            break
    return None


def arrange(everything: list[Row], names: Collection[str]) -> Grid:
    # In a file of one column, "" is an empty text. Elsewhere a row with no content is no row.
    kept = [""] if all(len(row.cells) <= 1 for row in everything) else None
    rows = [row for row in everything if any(map(str.strip, row.cells)) or row.cells == kept]
    if not rows:
        raise UserError("every row is empty. Give a file with a column of texts.")
    start = _header_position([row.cells for row in rows[:_SAMPLE_ROWS]], names)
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


def _header_position(rows: list[list[str]], names: Collection[str]) -> int | None:
    if (position := named_header(rows, names)) is not None:
        return position
    # Otherwise it is the first row that fills as many cells as most do, unless that is data.
    width = _usual_width(rows)
    position = next(n for n, cells in enumerate(rows) if _filled(cells) >= width)
    return None if width < 2 or _is_data(rows[position], rows) else position


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(_filled, rows))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _is_data(row: list[str], rows: list[list[str]]) -> bool:
    """A column's name is no number and no sentence, and does not come again below."""
    others = [cells for cells in rows if cells != row]
    return any(
        _NUMBER.fullmatch(cell.strip())
        or len(cell.split()) > (2 if cell.islower() else 4)
        or (len(row) > 1 and cell.strip() and any(cells[n : n + 1] == [cell] for cells in others))
        for n, cell in enumerate(row)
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
