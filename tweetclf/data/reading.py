"""The one reader: any supported file, as a table of strings."""

import gzip
import io
import logging
import re
import sys
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tweetclf.data.formats.decoding import Opener, decode
from tweetclf.data.formats.delimited import read_delimited
from tweetclf.data.formats.grid import Grid, from_frame
from tweetclf.data.formats.parquet import read_parquet
from tweetclf.data.formats.records import read_records
from tweetclf.data.formats.workbook import read_workbook
from tweetclf.errors import UserError
from tweetclf.text.tokens import encodable

log = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")

_CSV = (".csv", ".tsv")
JSON = (".json", ".jsonl", ".ndjson", ".js")
_WORKBOOK = (".xlsx", ".xlsm", ".xls", ".ods")
ENDINGS = (*_CSV, *JSON, *_WORKBOOK, ".parquet", ".txt")

_OPENS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_CHUNK_ROWS = 20_000


class Stream(NamedTuple):
    """A table that is read a chunk of rows at a time. There is at least one chunk."""

    columns: list[str]
    size: int
    chunks: Iterator[pd.DataFrame]

    def whole(self) -> pd.DataFrame:
        return pd.concat(self.chunks, ignore_index=True)


@dataclass(frozen=True)
class Reader:
    """Each option is detected where it is None."""

    encoding: str | None = None
    sep: str | None = None
    sheet: str | None = None
    names: Collection[str] = ()  # Columns that the header is expected to hold.

    def __call__(self, path: Path) -> pd.DataFrame:
        return self.stream(path).whole()

    def stream(self, path: Path) -> Stream:
        """The whole file is checked first, so a fault shows before any row is used."""
        name = "standard input" if path == STANDARD_INPUT else str(path)
        with _faults_of(name):
            grid = self._grid(_opener(path), ending(path))
            names = _names(grid.header)
        log.info(f"Read {name}: {grid.size:,} rows{''.join(f'; {n}' for n in grid.notes)}")

        def chunks() -> Iterator[pd.DataFrame]:
            with _faults_of(name):
                yield from _chunks(grid, names)

        return Stream(names, grid.size, chunks())

    def _grid(self, opener: Opener, kind: str) -> Grid:
        with opener() as file:
            if not any(map(bytes.strip, iter(partial(file.read, 4096), b""))):
                raise UserError("it is empty. Give a file with a column of texts.")
        if kind == ".parquet":
            return read_parquet(opener)
        if kind in _WORKBOOK:
            with opener() as file:
                return read_workbook(file.read(), self.sheet, self.names)
        text = decode(opener, self.encoding)
        if kind in JSON or (kind not in _CSV and _OPENS_AS_JSON.match(text.open().read(100))):
            grid = read_records(text)
        else:
            grid = read_delimited(text, self.sep, self.names, is_csv=kind in _CSV)
        unusual = not text.encoding.startswith("utf-8") and not text.is_ascii
        return grid._replace(notes=[text.encoding] * unusual + grid.notes)


def ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_frame(frame: pd.DataFrame) -> pd.DataFrame:
    grid = from_frame(frame)
    names = _names(grid.header)
    return Stream(names, grid.size, _chunks(grid, names)).whole()


def _opener(path: Path) -> Opener:
    opener: Opener = partial(path.open, "rb")
    if path == STANDARD_INPUT or not path.is_file():  # A pipe can be read only once.
        data = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
        opener = partial(io.BytesIO, data)
    with opener() as file:
        return (lambda: gzip.open(opener())) if file.read(2) == b"\x1f\x8b" else opener


@contextmanager
def _faults_of(name: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UserError(f"{name}: it is cut off or damaged ({error}). Copy it again.") from None


def _names(header: list[str]) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(encodable(header), start=1):
        name = cell.strip() or f"column_{position}"
        while name in names:
            name = f"{name}_{position}"
        names.append(name)
    if not names:
        raise UserError("it holds no records. Give a file with a column of texts.")
    return names


def _chunks(grid: Grid, names: list[str]) -> Iterator[pd.DataFrame]:
    rows = iter(grid.rows)
    for _ in range(0, max(grid.size, 1), _CHUNK_ROWS):
        chunk = list(islice(rows, _CHUNK_ROWS))
        try:
            yield pd.DataFrame(chunk, columns=names, dtype=str)
        except UnicodeEncodeError:
            # JSON can hold half a surrogate pair, where a tweet was cut inside an emoji.
            yield pd.DataFrame(list(map(encodable, chunk)), columns=names, dtype=str)
