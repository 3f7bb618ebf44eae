"""Finding the text, label and id columns."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from tweetclf.errors import UserError, listing

TEXT_NAMES = (
    *("text", "fulltext", "tweettext", "tweet", "tweets"),
    *("content", "message", "body", "sentence", "review", "comment"),
)
_SURE_LABEL_NAMES = ("label", "labels", "target")
LABEL_NAMES = (*_SURE_LABEL_NAMES, "class", "category", "sentiment")
ID_NAMES = ("id", "tweetid", "textid", "idstr", "statusid")

_FEW_CLASSES = 50


def plain(name: str) -> str:
    """A column name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def named(table: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """The columns that go by these names, in the order of the names."""
    return [column for name in names for column in table.columns if plain(column) == plain(name)]


def choose(table: pd.DataFrame, key: str, given: str) -> str:
    """The column that the user gave by name, or else by position from 1."""
    if given in table.columns:
        return given
    if len(found := named(table, [given])) == 1:
        return found[0]
    if given.isdecimal() and 1 <= int(given) <= table.shape[1]:
        return table.columns[int(given) - 1]
    raise UserError(f"{key}={given} is not a column. Choose from {listing(table.columns, 20)}.")


def find_text(table: pd.DataFrame) -> str:
    if found := named(table, TEXT_NAMES):
        return found[0]
    # Letters, not characters: ids and dates are long too.
    letters = {
        column: sum(map(str.isalpha, "".join(table[column].head(1000)))) for column in table.columns
    }
    most = max(letters.values())
    return _only(table, "text", [column for column, n in letters.items() if 2 * n > most])


def find_label(table: pd.DataFrame, taken: Sequence[str | None]) -> str:
    rest = table[[column for column in table.columns if column not in taken]]
    if rest.columns.empty:
        raise UserError(
            f"There is no label column beside {listing(table.columns)}. "
            "Train on a labelled file, or set data.sep= if its columns were not told apart."
        )
    few = [c for c in rest.columns if 2 <= rest[c].nunique() <= min(_FEW_CLASSES, len(rest) / 2)]
    return _only(rest, "label", named(rest, _SURE_LABEL_NAMES) or named(rest, LABEL_NAMES) or few)


def find_id(table: pd.DataFrame) -> str | None:
    return next(iter(named(table, ID_NAMES)), None)


def _only(table: pd.DataFrame, role: str, candidates: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    shown = (
        f"{column} ({listing(repr(value[:20]) for value in table[column].unique()[:3])})"
        for column in candidates or table.columns
    )
    raise UserError(
        f"It is not clear which column holds the {role}. "
        f"Set data.{role}= to one of {listing(shown, 12)}."
    )
