"""Reading a delimited text file into a table of strings."""

import csv
import io
import logging
from collections.abc import Collection
from pathlib import Path
from typing import Any

import chardet
import clevercsv
import pandas as pd

from tweetclf.data.layout import Row, arrange
from tweetclf.data.spreadsheet import unguard
from tweetclf.errors import UserError

log = logging.getLogger(__name__)

_SEPARATORS = ",;\t|"
_DIALECT_SAMPLE = 20_000
_DIALECTS: list[dict[str, Any]] = [
    {},
    {"skipinitialspace": True},
    {"quoting": csv.QUOTE_NONE},
]


def read_table(
    path: Path, encoding: str | None = None, sep: str | None = None, names: Collection[str] = ()
) -> pd.DataFrame:
    """Read every cell as written. `names` are columns that the header is expected to hold."""
    text, encoding = _decode(path, encoding)
    try:
        header, rows, note = _parse(text, _separator(text, sep), names)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    log.info(f"Read {path}: {len(rows):,} rows ({encoding}){note}")
    header, *rows = unguard([header, *rows])
    return pd.DataFrame(rows, columns=header, dtype=str)


def _decode(path: Path, encoding: str | None) -> tuple[str, str]:
    data = path.read_bytes()
    if not data.strip():
        raise UserError(f"{path} is empty. Give a CSV or TSV file with a column of texts.")
    encoding = encoding or chardet.detect(
        data, max_bytes=len(data), encoding_era=chardet.EncodingEra.MODERN_WEB
    )["encoding"]  # fmt: skip
    if encoding is None:
        raise UserError(f"{path} is not a text file. Save it as CSV or TSV.")
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding.lower()
    except (UnicodeError, LookupError) as error:
        raise UserError(
            f"{path} cannot be read as {encoding} ({error}). Set data.encoding=, such as cp1252."
        ) from None


def _separator(text: str, given: str | None) -> str:
    if given is None:
        # Only the separator is taken from the sample: quotes may first appear far below it.
        found = clevercsv.Detector().detect(text[:_DIALECT_SAMPLE], delimiters=_SEPARATORS)
        return found.delimiter if found and found.delimiter else ","
    sep = "\t" if given in ("tab", r"\t") else given
    if len(sep) != 1:
        raise UserError(f"data.sep={given} is not one character. Try data.sep=';' or data.sep=tab.")
    return sep


def _parse(text: str, sep: str, names: Collection[str]) -> tuple[list[str], list[list[str]], str]:
    """Take the first way of quoting under which every row has the same columns."""
    dialects = _DIALECTS
    if sep == "\t" and any(line.count('"') % 2 for line in text.split("\n")):
        # Many TSV files quote nothing. There, two stray quotes would join the rows between them.
        dialects = [_DIALECTS[-1], *_DIALECTS[:-1]]
    errors = []
    for dialect in dialects:
        try:
            return arrange(_rows(text, sep, dialect), names)
        except UserError as error:
            errors.append(error)
    raise errors[0]


def _rows(text: str, sep: str, dialect: dict[str, Any]) -> list[Row]:
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=sep, strict=True, **dialect)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"the row on line {line} is broken ({error}). Check its quotes, or set data.sep=."
        ) from None
    return rows
