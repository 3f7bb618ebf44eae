"""CSV, TSV, and plain text with one tweet a line."""

import csv
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain
from typing import Any

import clevercsv

from tweetclf.data.columns import TEXT_NAMES, plain
from tweetclf.data.formats.decoding import Text
from tweetclf.data.formats.grid import Grid
from tweetclf.data.formats.layout import Layout, Row, named_header
from tweetclf.data.spreadsheet import is_guarded, unguard
from tweetclf.errors import UserError

_SEPARATORS = ",;\t|"
_NONE = "\uffff"  # Not a character, so it separates nothing.
_SAMPLE = 20_000

_QUOTED: list[dict[str, Any]] = [{}, {"skipinitialspace": True}]
_UNQUOTED: dict[str, Any] = {"quoting": csv.QUOTE_NONE}


class _Unclosed(UserError):
    """The file ends inside a quoted text."""


def read_delimited(text: Text, sep: str | None, names: Collection[str], is_csv: bool) -> Grid:
    """`is_csv` is false for a name such as .txt, which promises no table."""
    sep = _detect(text, names, is_csv) if sep is None else _given(sep)
    dialects = [*_QUOTED, _UNQUOTED]
    if sep == _NONE and not is_csv:
        dialects = [_UNQUOTED]
    elif sep == "\t" and any(line.count('"') % 2 for line in text.open()):
        # Many TSV files quote nothing. There, two stray quotes would join the rows between them.
        dialects = [_UNQUOTED, *_QUOTED]
    # The first way of quoting under which every row has the same columns is the file's.
    errors = []
    for dialect in dialects:
        try:
            layout = Layout(partial(_rows, text, sep, dialect), names)
            guarded = is_guarded(chain([layout.header], layout.body()))
        except _Unclosed as error:
            errors.append(str(error))
            if sep != "\t":  # Read without quotes, a cut-off CSV file could pass for whole.
                break
        except UserError as error:
            errors.append(str(error))
        else:
            rows = chain([layout.header], layout.body())
            plain_rows = map(unguard, rows) if guarded else rows
            return Grid(next(plain_rows), plain_rows, layout.size, layout.notes)
    raise UserError(errors[0])


def _given(sep: str) -> str:
    sep = {"tab": "\t", r"\t": "\t", "none": _NONE}.get(sep, sep)
    if len(sep) != 1:
        raise UserError(f"data.sep={sep} is not one character, tab or none. Try data.sep=';'.")
    return sep


def _detect(text: Text, names: Collection[str], is_csv: bool) -> str:
    sample = text.open().read(_SAMPLE)
    # Only the separator is taken from the sample: quotes may first appear far below it.
    found = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=_SEPARATORS)
    sep = found.delimiter if found and found.delimiter else ","
    whole = sample.replace("\r", "\n").split("\n")[: -1 if len(sample) == _SAMPLE else None]
    lines = [line.split(sep) for line in whole if line.strip()] or [[""]]
    if (
        len(lines[0]) == 1
        and plain(lines[0][0]) in TEXT_NAMES
        and named_header(lines[1:], names) is None
    ):
        return _NONE  # The header says that there is one column.
    if (header := named_header(lines, names)) is not None and len(lines[header]) > 1:
        return sep
    return sep if is_csv or _has_columns(lines, sep) else _NONE


def _has_columns(lines: list[list[str]], sep: str) -> bool:
    """Tweets hold commas too, but not a bare id or label at the same end of nearly every line."""
    split = [cells for cells in lines if len(cells) > 1]
    if sep != "\t":
        ends = (
            [cells for cells in split if cells[end] and " " not in cells[end]] for end in (0, -1)
        )
        split = max(ends, key=len) if len(lines) >= 5 else []
    return len(split) >= 0.8 * len(lines)


def _rows(text: Text, sep: str, dialect: dict[str, Any]) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(text.open(), delimiter=sep, strict=True, **dialect)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "end of data" in str(error):
            raise _Unclosed(
                f"the text that opens on line {line} has no closing quote. "
                "Add it, or copy the file again if it was cut off."
            ) from None
        raise UserError(
            f"the row on line {line} is broken ({error}). Check its quotes, or set data.sep=."
        ) from None
