"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator

import pandas as pd

from tweetclf.data.formats.decoding import Opener
from tweetclf.data.formats.grid import Grid, from_frame
from tweetclf.errors import UserError

_BATCH = 10_000


def read_parquet(opener: Opener) -> Grid:
    # Opened again for the rows: a folder may have more files than can be open at once.
    rows = (row for grid in _grids(opener) for row in grid.rows)
    return next(_grids(opener))._replace(rows=rows)


def _grids(opener: Opener) -> Iterator[Grid]:
    """The first has the header and the whole file's size, and no rows."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(opener(), buffer_size=2**20, pre_buffer=False)
        schema, done = file.schema_arrow, 0
        # pandas stores a regular index as its start and step alone.
        ranges = [
            i
            for i in (schema.pandas_metadata or {}).get("index_columns", [])
            if isinstance(i, dict)
        ]

        def grid(batch: pa.RecordBatch) -> Grid:
            # With Arrow's types, a column of ids with gaps is not rounded to floats.
            frame = batch.to_pandas(types_mapper=pd.ArrowDtype)
            for each in ranges:
                whole = pd.RangeIndex(each["start"], each["stop"], each["step"], name=each["name"])
                if len(whole) == file.metadata.num_rows:
                    frame.index = whole[done : done + len(frame)]
            return from_frame(frame)

        yield grid(schema.empty_table())._replace(size=file.metadata.num_rows)
        for batch in file.iter_batches(_BATCH):
            yield grid(batch)
            done += len(batch)
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"it is no whole Parquet file ({error}). Copy it again.") from None
