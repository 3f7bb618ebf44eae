"""The one writer: named columns as CSV, TSV, JSON, Parquet or Excel."""

import csv
import json
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from tweetclf.atomic import staged
from tweetclf.data.spreadsheet import guard
from tweetclf.errors import UserError, listing

Columns = Mapping[str, Sequence[Any]]

_ENDINGS = (".csv", ".tsv", ".jsonl", ".json", ".parquet", ".xlsx")
_MEASURED_ROWS = 200
_WIDEST_COLUMN = 80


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


def write_table(columns: Columns, path: Path | None) -> None:
    write_chunks([columns], path)


def write_chunks(chunks: Iterable[Columns], path: Path | None, verbatim: bool = False) -> None:
    """Write to `path`, or as CSV to standard output. `verbatim` leaves out the formula guard."""
    if path is None:
        _delimited(chunks, sys.stdout, ",", verbatim)
        return
    ending = path.suffix.lower()
    with staged(path) as draft:
        if ending in (".parquet", ".xlsx"):
            (_parquet if ending == ".parquet" else _workbook)(chunks, draft)
            return
        with draft.open("w", encoding="utf-8", newline="") as file:
            if ending in (".json", ".jsonl"):
                _json(chunks, file, as_list=ending == ".json")
            else:
                _delimited(chunks, file, "," if ending == ".csv" else "\t", verbatim)


def _flat(chunks: Iterable[Columns]) -> Iterator[list[Sequence[Any]]]:
    """The header and then each chunk, as columns in which a list of labels is JSON text."""
    for number, chunk in enumerate(chunks):
        if not number:
            yield [[name] for name in chunk]
        yield [
            [json.dumps(cell, ensure_ascii=False) for cell in cells]
            if cells and isinstance(cells[0], list)
            else cells
            for cells in chunk.values()
        ]


def _delimited(chunks: Iterable[Columns], file: TextIO, sep: str, verbatim: bool) -> None:
    writer = partial(csv.writer, file, delimiter=sep, lineterminator="\n")
    usual, quoted = writer(), writer(quoting=csv.QUOTE_ALL)
    for columns in _flat(chunks):
        has_return = False
        for number, cells in enumerate(columns):
            # A column's few labels are looked at once each, and its numbers not at all.
            if str in set(map(type, cells)):
                texts = {cell for cell in cells if isinstance(cell, str)}
                has_return |= "\r" in "".join(texts)
                if not verbatim and (safe := {t: g for t in texts if (g := guard(t)) is not t}):
                    columns[number] = list(map(safe.get, cells, cells))
        rows = zip(*columns, strict=True)
        if has_return:  # Before Python 3.13, that is not reason enough for quotes.
            for row in rows:
                (quoted if "\r" in "".join(map(str, row)) else usual).writerow(row)
        else:
            usual.writerows(rows)


def _json(chunks: Iterable[Columns], file: TextIO, as_list: bool) -> None:
    rows = ((chunk, row) for chunk in chunks for row in zip(*chunk.values(), strict=True))
    file.write("[" * as_list)
    for number, (names, row) in enumerate(rows):
        line = json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False)
        # Some readers end a line at these too.
        for character in "\x85\u2028\u2029":
            line = line.replace(character, f"\\u{ord(character):04x}")
        file.write(f"{', ' * bool(number)}{line}" if as_list else f"{line}\n")
    file.write("]\n" * as_list)


def _parquet(chunks: Iterable[Columns], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    tables = (pa.table(dict(chunk)) for chunk in chunks)
    # Empty lists of labels do not show their type, so they wait for a chunk that does.
    head = []
    for table in tables:
        head.append(table)
        if not any("null" in str(kind) for kind in table.schema.types):
            break
    schema = pa.unify_schemas([table.schema for table in head], promote_options="permissive")
    with pq.ParquetWriter(path, schema) as writer:
        for table in chain(head, tables):
            writer.write_table(table.cast(schema))


def _workbook(chunks: Iterable[Columns], path: Path) -> None:
    import xlsxwriter

    rows = (row for columns in _flat(chunks) for row in zip(*columns, strict=True))
    head = list(islice(rows, _MEASURED_ROWS))
    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": str(path.parent)}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for x, cells in enumerate(zip(*head, strict=True)):
            width = min(max(len(str(cell)) for cell in cells) + 4, _WIDEST_COLUMN)
            sheet.set_column(x, x, width, wrapped)
        for y, row in enumerate(chain(head, rows)):
            for x, cell in enumerate(row):
                # A string cell is never run as a formula, nor rounded as a long number is.
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                if write(y, x, cell):
                    raise UserError(
                        f"Row {y:,} does not fit in a workbook, which holds 1,048,575 rows and "
                        "32,767 characters in a cell. Write a .csv or .parquet file."
                    )
        sheet.autofilter(0, 0, y, x)
