"""Finding the text, label and id columns."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from tweetclf.errors import UserError, listing

SOURCE_COLUMN = "source_file"

TEXT_NAMES = (
    *("text", "fulltext", "tweettext", "tweet", "tweets"),
    *("content", "message", "body", "sentence", "review", "comment"),
)
LABEL_NAMES = ("label", "labels", "target", "class", "category", "sentiment")
ID_NAMES = ("id", "tweetid", "textid", "idstr", "statusid")

_LABEL_ENDINGS = (*LABEL_NAMES, "emotion", "polarity", "stance", "intent")
_LETTER = re.compile(r"[a-zA-Z]|[^\x00-\x7f]")
_FEW_CLASSES = 50

# How a 0/1 column of one label is filled in.
_MARKS = dict.fromkeys(["true", "yes", "y", "x"], True) | dict.fromkeys(
    ["false", "no", "n", ""], False
)

Given = str | tuple[str, ...] | None  # One column or several, as the user names them.


class Unclear(UserError):
    """No column, or more than one, fits a role."""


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


def find_text(table: pd.DataFrame, usual: str | None = None) -> str:
    """`usual` is the column's name in the training file."""
    if found := _as_trained(table, usual):
        return found
    head = table.head(1000).drop(columns=SOURCE_COLUMN, errors="ignore")
    if usual in head and _is_prose(head[usual]):  # The same position, in a file without a header.
        return str(usual)
    # Letters, not characters: ids and dates are long too.
    letters = {name: len(_LETTER.findall("".join(head[name].unique()))) for name in head.columns}
    most = max(letters.values(), default=0)
    # "tweet" may hold only a number, and "comment" a labeller's rare remark.
    for name in named(head, TEXT_NAMES):
        if plain(name) == "text" or 5 * letters[name] >= most:
            return name
    candidates = [name for name, count in letters.items() if count and 2 * count >= most]
    if usual is not None and len(letters) > 1:
        # Where the training file's column is missing, a place name must not stand in for it.
        candidates = [name for name in candidates if name.isdecimal() or _is_prose(head[name])]
    return only(head, "text", [name for name in candidates if plain(name) not in ID_NAMES])


def _is_prose(cells: pd.Series) -> bool:
    return bool(cells[cells != ""].str.encode("utf-8").map(len).median() >= 20)


def find_label(table: pd.DataFrame, taken: Sequence[str | None]) -> str:
    rest = table.drop(columns=[*filter(None, taken), SOURCE_COLUMN], errors="ignore")
    if rest.columns.empty:
        raise Unclear(
            f"There is no label column beside {listing(table.columns)}. "
            "Train on a labelled file, or set data.sep= if its columns were not told apart."
        )
    sizes = {name: rest[name][rest[name] != ""].nunique() for name in rest.columns}
    few = [name for name in sizes if 2 <= sizes[name] <= min(_FEW_CLASSES, len(rest) / 2)]
    likely = [name for name in few if plain(name).endswith(_LABEL_ENDINGS)]
    # In stance data, "target" is the topic, so that name alone settles nothing.
    candidates = (
        named(rest, ("label", "labels"))
        or list(dict.fromkeys(named(rest, ["target"]) + likely))
        or named(rest, LABEL_NAMES)
        or few
        or [name for name in sizes if len(sizes) == 1]
    )
    return only(rest, "label", candidates)


def as_mark(cell: str) -> bool | None:
    """None for a cell that says neither yes nor no."""
    try:
        return {0.0: False, 1.0: True}.get(float(cell))
    except ValueError:
        return _MARKS.get(cell.strip().casefold())


def find_marks(table: pd.DataFrame, taken: Sequence[str]) -> list[str]:
    """The columns of 0 and 1, or the like. A few faulty cells must not hide one."""
    found = []
    for name in table.columns.drop(list(taken)):
        counts = table[name][table[name].str.strip() != ""].value_counts().head(100)
        if counts[[as_mark(cell) is not None for cell in counts.index]].sum() > 0.9 * counts.sum():
            found.append(name)
    return found


def find_id(table: pd.DataFrame, usual: str | None = None) -> str | None:
    return _as_trained(table, usual) or next(iter(named(table, ID_NAMES)), None)


def find_extras(table: pd.DataFrame, trained: Sequence[str], place: str) -> list[str]:
    found = [name if name in table.columns else _as_trained(table, name) for name in trained]
    if lacking := [name for name, own in zip(trained, found, strict=True) if own is None]:
        raise UserError(
            f"The model also reads the column {listing(lacking)}, and {place} has only "
            f"{listing(table.columns)}. Add that column; its cells may be empty."
        )
    return list(filter(None, found))


def _as_trained(table: pd.DataFrame, name: str | None) -> str | None:
    """A position from a file without a header names nothing in another file."""
    if name is None or name.isdecimal():
        return None
    return name if name in table.columns else next(iter(named(table, [name])), None)


def only(table: pd.DataFrame, role: str, candidates: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    shown = (
        f"{column} ({listing(repr(value[:20]) for value in table[column].unique()[:3])})"
        for column in candidates or table.columns
    )
    raise Unclear(
        f"It is not clear which column holds the {role}. "
        f"Set data.{role}= to one of {listing(shown, 12)}."
    )
