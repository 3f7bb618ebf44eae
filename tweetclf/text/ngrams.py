"""Tf-idf weights of word and character n-grams."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from tweetclf.errors import UserError
from tweetclf.ranges import Count
from tweetclf.text.tokens import Tokens, encodable
from tweetclf.text.words import WordSplitter

Sizes = tuple[Count, Count]  # The shortest and the longest n-gram.


@dataclass
class Ngrams:
    """Each kind's n-grams, in column order, with their inverse document frequencies."""

    word_sizes: Sizes
    char_sizes: Sizes
    words: dict[str, float]
    chars: dict[str, float]

    @classmethod
    def fit(
        cls, texts: list[str], words: Sizes, chars: Sizes, min_texts: Count, max_features: Count
    ) -> Self:
        for key, (shortest, longest) in ("words", words), ("chars", chars):
            if shortest > longest:
                raise UserError(f"ngrams.{key} is backwards. Write [{longest},{shortest}].")
        seen = _growing(), _growing()
        kept = []
        for index, counts in zip(
            seen, cls(words, chars, {}, {})._counts(texts, *seen), strict=True
        ):
            frequency = np.bincount(counts.indices, minlength=len(index))
            idf = np.log((1 + len(texts)) / (1 + frequency)) + 1
            names, top = list(index), np.argsort(-frequency, kind="stable")[:max_features]
            kept.append(
                {names[n]: round(float(idf[n]), 5) for n in top[frequency[top] >= min_texts]}
            )
        return cls(words, chars, *kept)

    def matrix(self, texts: Sequence[str]) -> sparse.csr_array:
        """Counts are dampened by a logarithm, and each kind's weights are scaled to length 1."""
        blocks = self._counts(texts, *self._indexes)
        for block, idf in zip(blocks, self._idf, strict=True):
            block.data = (1 + np.log(block.data)) * idf[block.indices]
            block.data /= np.repeat(np.sqrt(block.power(2).sum(axis=1)), np.diff(block.indptr))
        return sparse.hstack(blocks, format="csr")

    def __call__(self, texts: Sequence[str]) -> Tokens:
        matrix = self.matrix(texts)
        starts = matrix.indptr.astype(np.int64)
        # Padding reads the first entry, so there has to be one.
        ids, weights = np.append(matrix.indices, 0), np.append(matrix.data, 0)
        return Tokens(ids.astype(np.int64), starts[:-1], np.diff(starts), weights=weights)

    @cached_property
    def _indexes(self) -> list[dict[str, int]]:
        return [{name: n for n, name in enumerate(kind)} for kind in (self.words, self.chars)]

    @cached_property
    def _idf(self) -> list[np.ndarray]:
        return [np.fromiter(kind.values(), float) for kind in (self.words, self.chars)]

    def _counts(
        self, texts: Sequence[str], words: Mapping[str, int], chars: Mapping[str, int]
    ) -> list[sparse.csr_array]:
        texts, split = encodable(texts), WordSplitter()
        by_word = _count((map(" ".join, _runs(split(t), self.word_sizes)) for t in texts), words)
        # Character n-grams stay within a word, so each distinct word is cut up only once.
        distinct = _growing()
        uses = _count((text.split() for text in texts), distinct)
        pieces = _count((_runs(f" {word} ", self.char_sizes) for word in distinct), chars)
        return [by_word, uses @ pieces]


def _growing() -> defaultdict[str, int]:
    index: defaultdict[str, int] = defaultdict()
    index.default_factory = index.__len__
    return index


def _runs(items: Sequence[str], sizes: Sizes) -> Iterator[Any]:
    for size in range(sizes[0], min(sizes[1], len(items)) + 1):
        for start in range(len(items) - size + 1):
            yield items[start : start + size]


def _count(rows: Iterable[Iterable[str]], index: Mapping[str, int]) -> sparse.csr_array:
    columns, ends, grows = array("i"), [0], isinstance(index, defaultdict)
    for names in rows:
        columns.extend([index[name] for name in names if grows or name in index])
        ends.append(len(columns))
    counts = sparse.csr_array((np.ones(len(columns)), columns, ends), (len(ends) - 1, len(index)))
    counts.sum_duplicates()
    return counts
