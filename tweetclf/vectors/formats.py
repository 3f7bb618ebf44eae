"""Reading the head of a fastText, GloVe or word2vec file."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from tweetclf.errors import UserError, listing

Table = NDArray[np.float32]

_CHUNK = 5000
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")


class WordVectors(NamedTuple):
    words: list[str]
    table: Table


def read_vectors(
    file: Any, name: str, max_words: int | None, dim: int | None = None, member: str | None = None
) -> WordVectors:
    """Read from an open binary file, no further than `max_words` needs.

    In a zip of several files, `dim` chooses one, or else `member` does.
    """
    with _unpacked(file, name, dim, member) as (stream, inner_name):
        first = stream.readline(2**20).removeprefix(b"\xef\xbb\xbf")
        if first.startswith(_FASTTEXT_MODEL):
            raise UserError(f"{name} is a whole fastText model. Give its .vec file instead.")
        fields = first.split()
        has_header = len(fields) == 2 and all(map(bytes.isdigit, fields))
        count, width = map(int, fields) if has_header else (None, len(fields) - 1)
        if width < 1:
            raise ValueError("its first line holds no vector")
        if dim not in (None, width):
            raise UserError(f"{name} has {width} dimensions, not {dim}. Leave out vectors.dim=.")
        if has_header and inner_name.lower().endswith(".bin"):
            chunks = _binary(stream, width, min(filter(None, (count, max_words)), default=0))
        else:
            lines = filter(bytes.strip, stream if has_header else chain([first], stream))
            chunks = _text(islice(lines, max_words), width)
        return _join(chunks, total=min(filter(None, (count, max_words)), default=None))


@contextmanager
def _unpacked(
    file: Any, name: str, dim: int | None, member: str | None
) -> Iterator[tuple[io.BufferedReader, str]]:
    stream: Any = file
    if name.lower().endswith(".zip"):
        archive = zipfile.ZipFile(file)
        name = _choose_member(archive, name, dim, member)
        stream = archive.open(name)
    elif name.lower().endswith(".gz"):
        stream, name = gzip.open(file), name[:-3]  # noqa: SIM115
    with io.BufferedReader(stream, 2**16) as buffered:
        yield buffered, name


def _choose_member(archive: zipfile.ZipFile, name: str, dim: int | None, member: str | None) -> str:
    files = [
        entry
        for entry in archive.namelist()
        if PurePosixPath(entry).suffix in (".txt", ".vec", ".bin") and "__MACOSX" not in entry
    ]
    if len(files) == 1:
        return files[0]
    for entry in files:
        if f".{dim}d." in entry if dim else entry == member:
            return entry
    raise UserError(f"{name} holds {listing(files) or 'no vectors'}. Choose with vectors.dim=.")


def _text(lines: Iterator[bytes], width: int) -> Iterator[WordVectors]:
    # Lines stay bytes until they are split: as text, a word such as U+0085 would be a space.
    while chunk := [line.rstrip() for line in islice(lines, _CHUNK)]:
        words, numbers = [], []
        for line in chunk:
            word, _, rest = line.partition(b" ")
            if rest.count(b" ") >= width:  # Some words hold spaces; the vector is at the end.
                word, *fields = line.rsplit(b" ", width)
                rest = b" ".join(fields)
            elif rest.count(b" ") < width - 1:
                raise ValueError(f"the line of {word[:30]!r} has fewer than {width} numbers")
            words.append(word.decode(errors="replace"))
            numbers.append(rest.decode("latin-1"))
        yield WordVectors(words, np.loadtxt(numbers, np.float32, comments=None, ndmin=2))


def _binary(stream: io.BufferedReader, width: int, count: int) -> Iterator[WordVectors]:
    for _ in range(count):
        word = b"".join(iter(lambda: stream.read(1) or b" ", b" ")).strip()
        vector = np.frombuffer(stream.read(4 * width), "<f4")
        if len(vector) < width:
            raise ValueError("it ends inside a vector")
        yield WordVectors([word.decode(errors="replace")], vector[None].astype(np.float32))


def _join(chunks: Iterator[WordVectors], total: int | None) -> WordVectors:
    words, tables = [], []
    with tqdm(desc="Vectors", total=total, unit=" words", disable=None, leave=False) as bar:
        for chunk in chunks:
            words += chunk.words
            tables.append(chunk.table)
            bar.update(len(chunk.words))
    if not words:
        raise ValueError("it holds no vectors")
    table = np.concatenate(tables)
    if not np.isfinite(table).all():
        raise ValueError("it holds numbers that are not finite")
    return WordVectors(words, table)
