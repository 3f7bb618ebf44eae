"""From what Python callers pass to the texts that a model reads."""

from collections.abc import Mapping
from typing import Any

from tweetclf.data.roles import Columns
from tweetclf.errors import UserError, listing
from tweetclf.text.extras import join_extras


def read_inputs(texts: Any, columns: Columns) -> list[str]:
    """Takes strings, records or a DataFrame."""
    is_table = isinstance(texts, Mapping) or hasattr(texts, "columns")
    items = [] if is_table else [texts] if isinstance(texts, str) else list(texts)
    if not is_table and set(map(type, items)) <= {str} and not (items and columns.extra):
        return items

    import pandas as pd  # Plain strings have no need of it.

    from tweetclf.data.columns import Unclear, find_extras, find_text
    from tweetclf.data.reading import read_frame

    if is_table:
        is_record = isinstance(texts, Mapping) and any(isinstance(v, str) for v in texts.values())
        frame = pd.DataFrame([texts] if is_record else texts)
    elif all(isinstance(item, Mapping) for item in items):
        frame = pd.DataFrame(items)
    elif columns.extra:
        example = dict.fromkeys([columns.text, *columns.extra], "...")
        raise UserError(
            f"The model reads several columns. Pass a DataFrame, or records like {example}."
        )
    elif all(map(pd.api.types.is_scalar, items)):  # pandas makes numbers and NaN of some texts.
        frame = pd.DataFrame({columns.text: items}, dtype=object)
    else:
        raise UserError("Pass a list of strings, a list of records, or a DataFrame.")
    if not len(frame):
        return []
    table = read_frame(frame)
    extras = find_extras(table, columns.extra, "the input")
    try:
        text = find_text(table.drop(columns=extras), columns.text)
    except Unclear:
        raise UserError(
            f"The model reads the column {columns.text!r}, and the input has "
            f"{listing(table.columns)}. Rename the column, or pass the texts themselves."
        ) from None
    return join_extras(table[text].tolist(), [table[name].tolist() for name in extras])
