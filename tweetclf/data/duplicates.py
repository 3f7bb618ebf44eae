"""Grouping retweets and other near-copies, in time linear in the amount of text."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import regex

from tweetclf.arrays import Ints
from tweetclf.text.cleaning import Cleaner
from tweetclf.text.words import UNSPACED

_clean = Cleaner(
    ["decode_entities", "normalise_unicode", "shorten_links", "shorten_mentions", "lower"]
)
_NOISE = re.compile(r"\b(?:rt|via)\b|@user| http ")
_WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+", regex.V1)
_ASCII_WORD = re.compile(r"[a-z0-9]+")  # The same words, several times faster.

# A text copies another if it adds a few words at one end to a long enough run of them.
_MOST_ADDED = 8
_LEAST_SHARED = 6
# A text that ends in an ellipsis is looked up by this many of its first characters.
_OPENING = 20
_MOST_PER_OPENING = 16


def group_duplicates(texts: Sequence[str]) -> Ints:
    """Number the texts so that near-copies share a number."""
    first: dict[str, int] = {}
    cut_short: defaultdict[str, dict[str, int]] = defaultdict(dict)
    links = array("q")
    for row, cleaned in enumerate(_clean.lazily(texts)):
        bare = _NOISE.sub(" ", cleaned).strip()
        words = (_ASCII_WORD if bare.isascii() else _WORD).findall(bare)
        # A text without words, such as a lone link, matches only itself.
        key = " ".join(words) or texts[row].strip()
        links.extend((row, first.setdefault(key, row)))
        if bare.endswith("...") and len(words) > _LEAST_SHARED and len(key) >= _OPENING:
            same_opening = cut_short[key[:_OPENING]]
            if len(same_opening) < _MOST_PER_OPENING:
                same_opening.setdefault(key, row)
    for key, row in first.items():
        for part in _shortenings(key):
            if part in first:
                links.extend((row, first[part]))
        for start, other in cut_short.get(key[:_OPENING], {}).items():
            if key.startswith(start):
                links.extend((row, other))
    return components(np.frombuffer(links, np.int64).reshape(-1, 2), len(texts))


def components(links: Ints, size: int) -> Ints:
    """As SciPy's connected_components, which would add 140 MB to a prediction-only install."""
    roots = np.arange(size)
    while len(links := links[links[:, 0] != links[:, 1]]):
        np.minimum.at(roots, links.max(axis=1), links.min(axis=1))
        while (roots[roots] != roots).any():
            roots = roots[roots]
        links = roots[links]
    return np.unique(roots, return_inverse=True)[1].astype(np.int64)


def _shortenings(key: str) -> Iterator[str]:
    words = key.count(" ") + 1
    start, end = 0, len(key)
    for _ in range(min(_MOST_ADDED, words - _LEAST_SHARED, words // 2)):
        start, end = key.index(" ", start) + 1, key.rindex(" ", 0, end)
        yield key[start:]
        yield key[:end]
