"""A tokenizer with the vector of each of its tokens."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from tokenizers import Tokenizer

from tweetclf.text.words import WordSplitter
from tweetclf.vectors.coverage import Coverage, measure
from tweetclf.vectors.formats import Table, WordVectors

# A word that is met once cannot be given a useful vector of its own.
LEAST_COUNT = 2

_SPREAD = 0.5  # About that of the published GloVe vectors.


@dataclass(frozen=True)
class Vocabulary:
    tokenizer: Tokenizer
    table: Table | None = None  # None where the model brings its own.
    frozen: bool = True
    token_limit: int | None = None
    coverage: Coverage | None = None  # None where the vectors were made from the texts.


# Given the cleaned training texts and no others.
VocabularySource = Callable[[list[str]], Vocabulary]


def standardise(table: Table) -> Table:
    """Give vectors from any source the same centre and scale, so one learning rate suits all."""
    centred = table - table.mean(axis=0)
    return np.asarray(centred / (centred.std() or 1.0) * _SPREAD, np.float32)


def from_pretrained(
    texts: list[str],
    vectors: WordVectors,
    keep_words: int,
    frozen: bool,
    min_coverage: float | None = None,
    standardised: bool = True,
) -> Vocabulary:
    """Keep the training words, and the `keep_words` most frequent others for texts yet to come."""
    # If either side has no capitals, letter case can only hide matches.
    lower = _is_lower(texts) or _is_lower(vectors.words)
    split = WordSplitter(lower)
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        rows.setdefault(word.lower() if lower else word, row)  # The most frequent spelling wins.

    counts = split.count(texts)
    coverage = None
    if min_coverage is not None:
        coverage = measure(counts, rows.__contains__, min_coverage, "vectors.min_coverage")
    frequent = islice((word for word in rows if split(word) == [word]), keep_words)
    known = list(dict.fromkeys([*(word for word in counts if word in rows), *frequent]))
    new = [] if frozen else [w for w, n in counts.items() if w not in rows and n >= LEAST_COUNT]
    table = np.zeros((1 + len(known) + len(new), vectors.table.shape[1]), np.float32)
    if known:
        found = vectors.table[[rows[word] for word in known]]
        table[1 : 1 + len(known)] = standardise(found) if standardised else found
    return Vocabulary(split.tokenizer(known + new), table, frozen, coverage=coverage)


def _is_lower(strings: list[str]) -> bool:
    return all(string == string.lower() for string in strings)
