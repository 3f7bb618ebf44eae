"""A tokenizer with the vector of each of its tokens."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from tokenizers import Tokenizer

from tweetclf.text.words import WordSplitter
from tweetclf.vectors.formats import Table, WordVectors

log = logging.getLogger(__name__)

# A word that is met once cannot be given a useful vector of its own.
LEAST_COUNT = 2

_SPREAD = 0.5  # About that of the published GloVe vectors.


@dataclass(frozen=True)
class Vocabulary:
    tokenizer: Tokenizer
    table: Table | None = None  # None where the model brings its own.
    frozen: bool = True
    token_limit: int | None = None


# Given the cleaned training texts and no others.
VocabularySource = Callable[[list[str]], Vocabulary]


def standardise(table: Table) -> Table:
    """Give vectors from any source the same centre and scale, so one learning rate suits all."""
    centred = table - table.mean(axis=0)
    return np.asarray(centred / (centred.std() or 1.0) * _SPREAD, np.float32)


def from_pretrained(
    texts: list[str], vectors: WordVectors, keep_words: int, frozen: bool
) -> Vocabulary:
    """Keep the training words, and the `keep_words` most frequent others for texts yet to come."""
    # If either side has no capitals, letter case can only hide matches.
    lower = _is_lower(texts) or _is_lower(vectors.words)
    split = WordSplitter(lower)
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        rows.setdefault(word.lower() if lower else word, row)  # The most frequent spelling wins.

    counts = split.count(texts)
    frequent = islice((word for word in rows if split(word) == [word]), keep_words)
    known = list(dict.fromkeys([*(word for word in counts if word in rows), *frequent]))
    new = [] if frozen else [w for w, n in counts.items() if w not in rows and n >= LEAST_COUNT]
    table = np.zeros((1 + len(known) + len(new), vectors.table.shape[1]), np.float32)
    if known:
        table[1 : 1 + len(known)] = standardise(vectors.table[[rows[word] for word in known]])
    log.info(
        f"Vocabulary: {len(table) - 1:,} words; "
        f"the vectors cover {_coverage(counts, rows):.1%} of the training tokens"
    )
    return Vocabulary(split.tokenizer(known + new), table, frozen)


def _is_lower(strings: list[str]) -> bool:
    return all(string == string.lower() for string in strings)


def _coverage(counts: Counter[str], known: dict[str, int]) -> float:
    return sum(n for word, n in counts.items() if word in known) / max(counts.total(), 1)
