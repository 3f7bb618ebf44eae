"""The one reader: any supported file, as a table of strings."""

import gc
import gzip
import io
import logging
import re
import sys
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from tweetclf.data.formats.decoding import decode
from tweetclf.data.formats.delimited import read_delimited
from tweetclf.data.formats.grid import Grid, from_frame
from tweetclf.data.formats.records import read_records
from tweetclf.data.formats.workbook import read_workbook
from tweetclf.errors import UserError
from tweetclf.text.tokens import encodable

log = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")

_CSV = (".csv", ".tsv")
_JSON = (".json", ".jsonl", ".ndjson", ".js")
_WORKBOOK = (".xlsx", ".xlsm", ".xls", ".ods")
ENDINGS = (*_CSV, *_JSON, *_WORKBOOK, ".parquet", ".txt")

_OPENS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')


@dataclass(frozen=True)
class Reader:
    """Each option is detected where it is None."""

    encoding: str | None = None
    sep: str | None = None
    sheet: str | None = None
    names: Collection[str] = ()  # Columns that the header is expected to hold.

    def __call__(self, path: Path) -> pd.DataFrame:
        piped = path == STANDARD_INPUT
        name = "standard input" if piped else path
        gc.disable()  # Collections would walk the growing list of rows again and again.
        try:
            grid = self._grid(sys.stdin.buffer.read() if piped else path.read_bytes(), ending(path))
            table = _table(grid)
        except UserError as error:
            raise UserError(f"{name}: {error}") from None
        finally:
            gc.enable()
        log.info(f"Read {name}: {len(table):,} rows{''.join(f'; {n}' for n in grid.notes)}")
        return table

    def _grid(self, data: bytes, kind: str) -> Grid:
        if data.startswith(b"\x1f\x8b"):
            try:
                data = gzip.decompress(data)
            except (EOFError, OSError, zlib.error) as error:
                raise UserError(f"it is cut off or damaged ({error}). Copy it again.") from None
        if not data or data.isspace():
            raise UserError("it is empty. Give a file with a column of texts.")
        if kind == ".parquet":
            return _read_parquet(data)
        if kind in _WORKBOOK:
            return read_workbook(data, self.sheet, self.names)
        text = decode(data, self.encoding)
        if kind in _JSON or (kind not in _CSV and _OPENS_AS_JSON.match(text.open().read(100))):
            grid = read_records(text)
        else:
            grid = read_delimited(text, self.sep, self.names, is_csv=kind in _CSV)
        unusual = not text.encoding.startswith("utf-8") and not data.isascii()
        return grid._replace(notes=[text.encoding] * unusual + grid.notes)


def ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_frame(frame: pd.DataFrame) -> pd.DataFrame:
    return _table(from_frame(frame))


def _read_parquet(data: bytes) -> Grid:
    import pyarrow as pa

    try:
        # With Arrow's types, a column of ids with gaps is not rounded to floats.
        return from_frame(pd.read_parquet(io.BytesIO(data), dtype_backend="pyarrow"))
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"it is no whole Parquet file ({error}). Copy it again.") from None


def _table(grid: Grid) -> pd.DataFrame:
    names: list[str] = []
    for position, cell in enumerate(grid.header, start=1):
        name = cell.strip() or f"column_{position}"
        names.append(f"{name}_{position}" if name in names else name)
    if not names:
        raise UserError("it holds no records. Give a file with a column of texts.")
    try:
        return pd.DataFrame(grid.rows, columns=names, dtype=str)
    except UnicodeEncodeError:
        # JSON can hold half a surrogate pair, where a tweet was cut inside an emoji.
        return pd.DataFrame(list(map(encodable, grid.rows)), columns=names, dtype=str)
