"""Grouping retweets and other near-copies, in time linear in the amount of text."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tweetclf.text.cleaning import Cleaner

_clean = Cleaner(["decode_entities", "shorten_links", "shorten_mentions", "lower"])
_NOISE = re.compile(r"\b(?:rt|via)\b|@user| http ")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")

# A text copies another if it adds a few words at one end to a long enough run of them.
_MOST_ADDED = 8
_LEAST_SHARED = 6


def group_duplicates(texts: Sequence[str]) -> NDArray[np.int64]:
    """Number the texts so that near-copies share a number."""
    first: dict[str, int] = {}
    links = []
    for row, cleaned in enumerate(_clean(texts)):
        bare = _NOISE.sub(" ", cleaned).strip()
        words = _WORD.findall(bare)
        # A text without words, such as a lone link, matches only itself.
        links.append((row, first.setdefault(" ".join(words) or texts[row].strip(), row)))
        if bare.endswith(("…", "...")) and len(words) > _LEAST_SHARED:
            # A retweet may be cut inside its last word.
            links.append((row, first.setdefault(" ".join(words[:-1]), row)))
    for key, row in first.items():
        links.extend((row, first[part]) for part in _shortenings(key) if part in first)
    edges = np.array(links, np.int64).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links), bool), tuple(edges)), shape=(len(texts), len(texts)))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def _shortenings(key: str) -> Iterator[str]:
    words = key.count(" ") + 1
    start, end = 0, len(key)
    for _ in range(min(_MOST_ADDED, words - _LEAST_SHARED, words // 2)):
        start, end = key.index(" ", start) + 1, key.rindex(" ", 0, end)
        yield key[start:]
        yield key[:end]
