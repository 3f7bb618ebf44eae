"""One table from a file, a folder or a glob."""

import glob
import logging
import re
from pathlib import Path

import pandas as pd

from tweetclf.data.columns import SOURCE_COLUMN, plain
from tweetclf.data.reading import ENDINGS, STANDARD_INPUT, Reader, ending
from tweetclf.errors import UserError, listing, missing_path

log = logging.getLogger(__name__)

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


def read_path(path: Path, read: Reader) -> pd.DataFrame:
    files = list_files(path)
    return read(path) if files == [path] else read_files(files, read)


def read_files(files: list[Path], read: Reader) -> pd.DataFrame:
    """Join files of the same columns, and add one that names each row's file."""
    tables = {file: read(file) for file in files}
    # JSON leaves out the fields that a file's tweets lack, so there the columns may vary.
    fixed = [file for file in files if "js" not in ending(file)]
    for file in fixed[1:]:
        mine, first = tables[file].columns, tables[fixed[0]].columns
        if sorted(map(plain, mine)) != sorted(map(plain, first)):
            raise UserError(
                f"{file} has the columns {listing(mine)}, but {fixed[0]} has {listing(first)}. "
                "Name one file, or files that are alike with a pattern such as 'folder/train*'."
            )
    root = next(each for each in files[0].parents if all(f.is_relative_to(each) for f in files))
    spellings: dict[str, str] = {}
    for file, table in tables.items():
        if len(set(map(plain, table.columns))) == table.shape[1]:
            table.columns = pd.Index([spellings.setdefault(plain(c), c) for c in table.columns])
        if SOURCE_COLUMN not in table:
            table[SOURCE_COLUMN] = file.relative_to(root).as_posix()
    return pd.concat(tables.values(), ignore_index=True).fillna("")
