"""What every format is read into."""

import json
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Grid(NamedTuple):
    header: list[str]
    rows: Iterable[list[str]]  # May be read from the file as they are asked for, and only once.
    size: int
    notes: list[str]  # What else the file held, for the log.


def as_text(value: Any) -> str:
    """A typed cell as a CSV file would have it."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float):
        # Workbooks hold every number as a float, and so does a pandas column with gaps.
        return "" if math.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple | dict | np.ndarray):
        return json.dumps(value, ensure_ascii=False, default=_plain)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def from_frame(frame: pd.DataFrame) -> Grid:
    if any(frame.index.names):  # A named index, such as the ids, is a column too.
        frame = frame.reset_index(allow_duplicates=True)
    columns = [map(as_text, frame.iloc[:, n].tolist()) for n in range(frame.shape[1])]
    return Grid(
        list(map(str, frame.columns)), map(list, zip(*columns, strict=True)), len(frame), []
    )
