"""Putting a row's extra columns in front of its text, so that any model reads them."""

from collections.abc import Sequence

_BETWEEN = " | "


def join_extras(texts: Sequence[str], extras: Sequence[Sequence[str]]) -> list[str]:
    """`extras` holds one column each. They come first, so that only the text's end is ever cut."""
    if not extras:
        return list(texts)
    cells = ([cell.strip().replace("|", "/") for cell in column] for column in extras)
    return list(map(_BETWEEN.join, zip(*cells, texts, strict=True)))


def own_text(joined: str, extras: int) -> str:
    return joined.split(_BETWEEN, extras)[-1]
