"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Collection

from python_calamine import CalamineError, CalamineWorkbook

from tweetclf.data.formats.grid import Grid, as_text
from tweetclf.data.formats.layout import Layout
from tweetclf.errors import UserError, listing

_CLEARLY_LARGER = 5


def read_workbook(data: bytes, sheet: str | None, names: Collection[str]) -> Grid:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
    except CalamineError as error:
        raise UserError(f"it is no whole workbook ({error}). Save or copy it again.") from None
    largest, *others = sorted(sheets, key=lambda name: -len(sheets[name]))
    is_clear = all(len(sheets[largest]) >= _CLEARLY_LARGER * len(sheets[name]) for name in others)
    if sheet not in sheets and (sheet is not None or not is_clear):
        sizes = listing(f"{name} ({len(rows):,} rows)" for name, rows in sheets.items())
        raise UserError(f"it is not clear which sheet to read. Set data.sheet= to one of {sizes}.")
    sheet = largest if sheet is None else sheet
    rows = [(n, list(map(as_text, cells))) for n, cells in enumerate(sheets[sheet], start=1)]
    layout = Layout(lambda: rows, names)
    body, notes = list(layout.body()), [f"sheet {sheet} of {len(sheets)}"] * bool(others)
    return Grid(layout.header, body, len(body), notes + layout.notes)
