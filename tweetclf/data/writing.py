"""The one writer: named columns as CSV, TSV, JSON, Parquet or Excel."""

import csv
import json
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from tweetclf.atomic import staged
from tweetclf.data.spreadsheet import guard
from tweetclf.errors import UserError, listing

Columns = Mapping[str, Sequence[Any]]

_ENDINGS = (".csv", ".tsv", ".jsonl", ".json", ".parquet", ".xlsx")


def check_output(path: Path) -> None:
    if path.suffix.lower() not in _ENDINGS or path.is_dir():
        raise UserError(f"output={path} is no file of a known kind. End it in {listing(_ENDINGS)}.")


def make_way(inputs: Iterable[str], ours: Collection[str]) -> dict[str, str]:
    """New names for the input's columns, so that none clashes with a column of ours."""
    names = {name: name for name in inputs}
    for name in [name for name in names if name in ours]:
        while names[name] in ours or (names[name] != name and names[name] in names):
            names[name] = f"input_{names[name]}"
    return names


def write_table(columns: Columns, path: Path | None, verbatim: bool = False) -> None:
    """Write to `path`, or as CSV to standard output. `verbatim` leaves out the formula guard."""
    if path is None:
        _delimited(columns, sys.stdout, ",", verbatim)
        return
    ending = path.suffix.lower()
    with staged(path) as draft:
        if ending in (".parquet", ".xlsx"):
            (_parquet if ending == ".parquet" else _workbook)(columns, draft)
            return
        with draft.open("w", encoding="utf-8", newline="") as file:
            if ending in (".json", ".jsonl"):
                _json(columns, file, as_list=ending == ".json")
            else:
                _delimited(columns, file, "," if ending == ".csv" else "\t", verbatim)


def _rows(columns: Columns) -> Iterator[Sequence[Any]]:
    yield list(columns)
    yield from zip(*columns.values(), strict=True)


def _delimited(columns: Columns, file: TextIO, sep: str, verbatim: bool) -> None:
    writer = partial(csv.writer, file, delimiter=sep, lineterminator="\n")
    # Before Python 3.13, a bare carriage return is not reason enough for quotes.
    usual, quoted = writer(), writer(quoting=csv.QUOTE_ALL)
    for row in _rows(columns):
        cells = ["" if cell is None else str(cell) for cell in row]
        cells = cells if verbatim else list(map(guard, cells))
        (quoted if "\r" in "".join(cells) else usual).writerow(cells)


def _json(columns: Columns, file: TextIO, as_list: bool) -> None:
    header, *rows = _rows(columns)
    records = (dict(zip(header, row, strict=True)) for row in rows)
    for value in [list(records)] if as_list else records:
        line = json.dumps(value, ensure_ascii=False)
        # Some readers end a line at these too.
        for character in "\x85\u2028\u2029":
            line = line.replace(character, f"\\u{ord(character):04x}")
        file.write(f"{line}\n")


def _parquet(columns: Columns, path: Path) -> None:
    import pandas as pd

    pd.DataFrame(dict(columns)).to_parquet(path, index=False)


def _workbook(columns: Columns, path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for y, row in enumerate(_rows(columns)):
            for x, cell in enumerate(row):
                # A string cell is never run as a formula, nor rounded as a long number is.
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                if write(y, x, cell):
                    raise UserError(
                        f"Row {y:,} does not fit in a workbook, which holds 1,048,575 rows and "
                        "32,767 characters in a cell. Write a .csv or .parquet file."
                    )
