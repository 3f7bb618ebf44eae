"""Writing named columns as CSV or TSV."""

import csv
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from tweetclf.atomic import staged
from tweetclf.data.spreadsheet import guard
from tweetclf.errors import UserError

Columns = Sequence[tuple[str, Iterable[Any]]]

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def check_output(path: Path) -> None:
    if path.suffix.lower() not in _SEPARATORS or path.is_dir():
        raise UserError(f"output={path} is not a .csv or .tsv file. Give it one of those endings.")


def write_table(columns: Columns, path: Path | None, verbatim: bool = False) -> None:
    """Write to `path`, or to standard output. `verbatim` leaves out the spreadsheet guard."""
    if path is None:
        _write(columns, sys.stdout, ",", verbatim)
        return
    with staged(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        _write(columns, file, _SEPARATORS[path.suffix.lower()], verbatim)


def _write(columns: Columns, file: TextIO, sep: str, verbatim: bool) -> None:
    usual = csv.writer(file, delimiter=sep, lineterminator="\n")
    # Before Python 3.13, a bare carriage return is not reason enough for quotes.
    quoted = csv.writer(file, delimiter=sep, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in zip(*([name, *values] for name, values in columns), strict=True):
        cells = [cell if verbatim else guard(cell) for cell in map(str, row)]
        (quoted if "\r" in "".join(cells) else usual).writerow(cells)
