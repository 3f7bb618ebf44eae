"""Placing an answer in its text, and measuring how far two answers agree."""

import re
from collections.abc import Sequence

import numpy as np

from tweetclf.arrays import Array
from tweetclf.text.extras import join_extras

# `kind` is the first extra column, and `shift` how many characters all of them put in front.
_FIELDS = [(name, "O") for name in ("text", "answer", "kind")]
_TARGET = np.dtype(_FIELDS + [(name, "i8") for name in ("start", "end", "shift")])
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def locate(text: str, answer: str) -> tuple[int, int]:
    """As whole words, else anywhere, else in other case, spaces or quotes; or (0, 0)."""
    if not answer:
        return 0, 0
    start = first = text.find(answer)
    while start >= 0:
        end = start + len(answer)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            return start, end
        start = text.find(answer, start + 1)
    if first >= 0:
        return first, first + len(answer)
    pattern = r"\s+".join(map(re.escape, answer.translate(_STRAIGHT).split()))
    loose = re.search(pattern, text.translate(_STRAIGHT), re.IGNORECASE)
    return loose.span() if loose else (0, 0)


def as_targets(texts: Sequence[str], answers: Sequence[str], extras: list[list[str]]) -> Array:
    kinds = [cell.strip().casefold() for cell in extras[0]] if extras else [""] * len(texts)
    rows = zip(texts, map(str.strip, answers), kinds, join_extras(texts, extras), strict=True)
    return np.array(
        [(t, a, kind, *locate(t, a), len(joined) - len(t)) for t, a, kind, joined in rows], _TARGET
    )


def jaccard(one: str, other: str) -> float:
    """Kaggle's measure: the share of distinct lower-case words that both have."""
    mine, theirs = set(one.lower().split()), set(other.lower().split())
    return len(mine & theirs) / len(mine | theirs) if mine or theirs else 1.0
