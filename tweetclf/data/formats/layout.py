"""Finding the header and the body among the rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

from tweetclf.data.columns import ID_NAMES, LABEL_NAMES, TEXT_NAMES, plain
from tweetclf.errors import UserError

_SURE_NAMES = ("text", "tweet", "tweettext", "fulltext", "label")
_TITLE_ROWS = 20
_SAMPLE_ROWS = 1000
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


Row = tuple[int, list[str]]  # The line that it opens on, and its cells.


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


class Layout:
    """`size` and `notes` hold once `body` has been gone through."""

    def __init__(self, read: Callable[[], Iterable[Row]], names: Collection[str]) -> None:
        self._read, self._empty, self._repeats, self.size = read, 0, 0, 0
        # In a file of one column, "" is an empty text. Elsewhere a row with no content is no row.
        is_column = all(len(cells) <= 1 for _, cells in islice(read(), _SAMPLE_ROWS))
        self._kept = [""] if is_column else None
        if not (sample := list(islice(self._rows(), _SAMPLE_ROWS))):
            raise UserError("every row is empty. Give a file with a column of texts.")
        self._start = _header_position([cells for _, cells in sample], names)
        self._first = sample[self._start or 0]
        numbers = [str(n + 1) for n in range(len(self._first[1]))]
        self.header = numbers if self._start is None else self._first[1]

    def body(self) -> Iterator[list[str]]:
        self._empty = self._repeats = self.size = 0
        # Files joined end to end repeat their header.
        repeated = None if self._kept or self._start is None else self.header
        rows = islice(self._rows(), 0 if self._start is None else self._start + 1, None)
        width = len(self.header)
        for line, cells in rows:
            whole = cells if len(cells) == width else _to_width((line, cells), self._first, rows)
            if whole == repeated:
                self._repeats += 1
            else:
                self.size += 1
                yield whole

    @property
    def notes(self) -> list[str]:
        notes = {
            "no header": self._start is None,
            f"{self._start} title row(s)": self._start,
            f"{self._empty:,} empty row(s)": self._empty,
            f"{self._repeats:,} repeated header(s)": self._repeats,
        }
        return [note for note, applies in notes.items() if applies]

    def _rows(self) -> Iterator[Row]:
        for row in self._read():
            if any(map(str.strip, row[1])) or row[1] == self._kept:
                yield row
            else:
                self._empty += 1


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


def _to_width(row: Row, first: Row, rest: Iterator[Row]) -> list[str]:
    (line, cells), width = row, len(first[1])
    # A separator at the end of a line adds no column.
    needed = max((n + 1 for n, cell in enumerate(first[1]) if cell.strip()), default=0)
    if len(cells) >= needed and not "".join(cells[width:]).strip():
        return (cells + [""] * width)[:width]
    remedy = "Put texts that hold the separator in double quotes, or set data.sep="
    if len(cells) < width and next(rest, None) is None:
        remedy = "The file seems cut off: copy it again, or remove that line"
    raise UserError(
        f"line {line} has {len(cells)} cell(s), but line {first[0]} has {width}. {remedy}."
    )
