"""One table from a file, a folder or a glob."""

import glob
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from tweetclf.data.columns import plain
from tweetclf.errors import UserError, listing, missing_path

SOURCE_COLUMN = "source_file"


def list_files(path: Path) -> list[Path]:
    if path.is_dir():
        files = [file for file in path.iterdir() if file.suffix.lower() in (".csv", ".tsv")]
    elif path.exists():
        return [path]
    elif set("*?[") & set(str(path)):
        files = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    else:
        raise missing_path(path)
    if not (files := [file for file in files if file.is_file() and not file.name.startswith(".")]):
        raise UserError(f"{path} matches no CSV or TSV file. Check the path.")
    return sorted(files)


def read_files(path: Path, read: Callable[[Path], pd.DataFrame]) -> pd.DataFrame:
    """Rows from a folder or glob get a column that names their file."""
    first, *others = files = list_files(path)
    if files == [path]:
        return read(path)
    tables = {file: read(file) for file in files}
    names = {plain(column): column for column in tables[first].columns}
    for file in others:
        if sorted(map(plain, tables[file].columns)) != sorted(map(plain, tables[first].columns)):
            raise UserError(
                f"{file} has the columns {listing(tables[file].columns)}, but {first} has "
                f"{listing(tables[first].columns)}. Name only files that are alike."
            )
        tables[file] = tables[file].rename(columns=lambda column: names[plain(column)])
    root = next(folder for folder in first.parents if all(f.is_relative_to(folder) for f in files))
    for file, table in tables.items():
        if SOURCE_COLUMN not in table:
            table[SOURCE_COLUMN] = file.relative_to(root).as_posix()
    return pd.concat(tables.values(), ignore_index=True)
