"""One table from a file, a folder or a glob."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from tweetclf.data.columns import SOURCE_COLUMN, plain
from tweetclf.data.reading import ENDINGS, JSON, STANDARD_INPUT, Reader, Stream, ending
from tweetclf.errors import UserError, listing, missing_path

_NO_DATA = re.compile(r"[.~]|(readme|licen[cs]e)\b", re.IGNORECASE)  # ~ marks Excel's lock files.


def list_files(path: Path) -> list[Path]:
    if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
        return [path]
    if path.is_dir():
        files = [file for file in path.rglob("*") if ending(file) in ENDINGS]
        files = [f for f in files if not any(map(_NO_DATA.match, f.relative_to(path).parts))]
    elif set("*?[") & set(str(path)):
        files = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    else:
        raise missing_path(path)
    if not (files := sorted(filter(Path.is_file, files))):
        raise UserError(f"{path} matches no file ending in {listing(ENDINGS, 20)}. Check the path.")
    return files


def holds(path: Path, file: Path) -> bool:
    """Whether an existing file is the one, or among those, that a path names."""
    if path.is_dir():
        return file.resolve().is_relative_to(path.resolve())
    named = [path] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    return any(map(file.samefile, named))


def read_path(path: Path, read: Reader) -> pd.DataFrame:
    return stream_path(path, read).whole()


def stream_path(path: Path, read: Reader) -> Stream:
    files = list_files(path)
    return read.stream(path) if files == [path] else _join({f: read.stream(f) for f in files})


def _join(streams: dict[Path, Stream]) -> Stream:
    """Join files of the same columns, and add one that names each row's file."""
    files = list(streams)
    # JSON leaves out the fields that a file's tweets lack, so there the columns may vary.
    fixed = [file for file in files if ending(file) not in JSON]
    for file in fixed[1:]:
        mine, first = streams[file].columns, streams[fixed[0]].columns
        if sorted(map(plain, mine)) != sorted(map(plain, first)):
            raise UserError(
                f"{file} has the columns {listing(mine)}, but {fixed[0]} has {listing(first)}. "
                "Name one file, or files that are alike with a pattern such as 'folder/train*'."
            )
    root = next(each for each in files[0].parents if all(f.is_relative_to(each) for f in files))
    spellings: dict[str, str] = {}
    names = {file: streams[file].columns for file in files}
    for file, own in names.items():
        if len(set(map(plain, own))) == len(own):
            names[file] = [spellings.setdefault(plain(name), name) for name in own]
    columns = list(dict.fromkeys(n for own in names.values() for n in (*own, SOURCE_COLUMN)))

    def chunks() -> Iterator[pd.DataFrame]:
        for file, stream in streams.items():
            for chunk in stream.chunks:
                table = chunk.set_axis(names[file], axis=1)
                if SOURCE_COLUMN not in table:
                    table[SOURCE_COLUMN] = file.relative_to(root).as_posix()
                yield table.reindex(columns=columns, fill_value="")

    return Stream(columns, sum(stream.size for stream in streams.values()), chunks())
