"""Bags of word and character n-grams, as counts or tf-idf weights."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from tweetclf.arrays import Floats, Ints
from tweetclf.errors import UserError
from tweetclf.ranges import Count
from tweetclf.text.tokens import Pieces, Tokens, encodable
from tweetclf.text.words import WordSplitter

Sizes = tuple[Count, Count]  # The shortest and the longest n-gram.
Weighting = Literal["tfidf", "counts"]

_CHUNK = 20_000


@dataclass
class Ngrams:
    """Each kind's n-grams, in column order, with their inverse document frequencies."""

    word_sizes: Sizes
    char_sizes: Sizes | None
    words: dict[str, float]
    chars: dict[str, float]
    weighting: Weighting = "tfidf"

    @classmethod
    def fit(
        cls,
        texts: list[str],
        words: Sizes,
        chars: Sizes | None,
        min_texts: Count,
        max_features: Count,
        weighting: Weighting = "tfidf",
    ) -> Self:
        for key, (shortest, longest) in ("words", words), ("chars", chars or (1, 1)):
            if shortest > longest:
                raise UserError(f"ngrams.{key} is backwards. Write [{longest},{shortest}].")
        kept = []
        for finder in _Words(words, _growing()), _Chars(chars, _growing()):
            frequency = np.zeros(0, np.int64)
            for start in range(0, len(texts), _CHUNK):
                columns = _count(*finder(encodable(texts[start : start + _CHUNK]))).columns
                found = np.bincount(columns, minlength=len(finder.index))
                frequency = found + np.pad(frequency, (0, len(found) - len(frequency)))
            idf = (np.log((1 + len(texts)) / (1 + frequency)) + 1).round(5).tolist()
            names, top = list(finder.index), np.argsort(-frequency, kind="stable")[:max_features]
            kept.append({names[n]: idf[n] for n in top[frequency[top] >= min_texts].tolist()})
        return cls(words, chars, kept[0], kept[1], weighting)

    def __len__(self) -> int:
        return len(self.words) + len(self.chars)

    def __call__(self, texts: Sequence[str]) -> Tokens:
        """For tf-idf, counts are dampened by a logarithm, and each kind is scaled to length 1."""
        rows, columns = map(np.concatenate, zip(*(f(texts) for f in self._finders), strict=True))
        rows, columns, weights = _count(rows, columns)
        if self.weighting == "tfidf":
            weights = (1 + np.log(weights)) * self._idf[columns]
            kinds = 2 * rows + (columns >= len(self.words))
            weights /= np.sqrt(np.bincount(kinds, weights**2))[kinds]
        # Padding reads the first entry, so there has to be one.
        lengths, weights = np.bincount(rows, minlength=len(texts)), np.append(weights, 0)
        return Tokens.end_to_end(np.append(columns, 0), lengths, weights=weights)

    @cached_property
    def _finders(self) -> list["_Words | _Chars"]:
        words = dict(zip(self.words, range(len(self.words)), strict=True))
        chars = dict(zip(self.chars, range(len(words), len(self)), strict=True))
        return [_Words(self.word_sizes, words), _Chars(self.char_sizes, chars)]

    @cached_property
    def _idf(self) -> Floats:
        return np.array([*self.words.values(), *self.chars.values()])


class _Words:
    """Called with texts, gives the row and the column of each n-gram that `index` has."""

    def __init__(self, sizes: Sizes, index: Mapping[str, int]) -> None:
        self.sizes, self.index, self.split = sizes, index, WordSplitter()
        self.pieces = Pieces(lambda piece: _columns(self.split(piece), index))

    def __call__(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        if tuple(self.sizes) == (1, 1):  # Single words never reach across a space.
            return _with_rows(*self.pieces(texts))
        runs = ([*map(" ".join, _runs(self.split(text), self.sizes))] for text in texts)
        rows = [_columns(names, self.index) for names in runs]
        lengths = np.array([len(row) // 4 for row in rows], np.int64)
        return _with_rows(np.frombuffer(b"".join(rows), np.int32).astype(np.int64), lengths)


class _Chars:
    def __init__(self, sizes: Sizes | None, index: Mapping[str, int]) -> None:
        def encode(piece: str) -> bytes:
            words = encodable(piece.split())
            return _columns([run for w in words for run in _runs(f" {w} ", sizes or (1, 0))], index)

        self.sizes, self.index, self.pieces = sizes, index, Pieces(encode)

    def __call__(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        return _with_rows(*self.pieces(texts if self.sizes else []))


class _Counts(NamedTuple):
    rows: Ints
    columns: Ints
    counts: Floats


def _count(rows: Ints, columns: Ints) -> _Counts:
    cells, counts = np.unique(rows << 32 | columns, return_counts=True)
    return _Counts(cells >> 32, cells & 0xFFFFFFFF, counts.astype(float))


def _with_rows(columns: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    return np.repeat(np.arange(len(lengths)), lengths), columns


def _columns(names: list[str], index: Mapping[str, int]) -> bytes:
    known = names if type(index) is defaultdict else filter(index.__contains__, names)
    return array("i", map(index.__getitem__, known)).tobytes()


def _growing() -> defaultdict[str, int]:
    index: defaultdict[str, int] = defaultdict()
    index.default_factory = index.__len__
    return index


def _runs(items: Sequence[str], sizes: Sizes) -> Iterator[str]:
    for size in range(sizes[0], min(sizes[1], len(items)) + 1):
        for start in range(len(items) - size + 1):
            yield items[start : start + size]  # type: ignore[misc]
