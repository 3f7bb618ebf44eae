"""Words as hashes, found in all texts at once with no Python object for any word.

Saved models hold these hashes, so how they are made never changes.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import regex

from tweetclf.arrays import Array, Floats, Ints
from tweetclf.ranges import Count
from tweetclf.text.tokens import Tokens
from tweetclf.text.words import UNSPACED

_BITS = 22
_CHUNK = 500  # Texts whose characters fit in a processor's cache together.
_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]", regex.V1)

# Each character's code, filled in when it is first met: 0 for a space, and odd for a letter.
_UNMET = 2
_codes = np.full(0x110000, _UNMET, np.uint32)


@dataclass
class HashedWords:
    """The known words, in column order from 1, and their inverse document frequencies."""

    hashes: list[int]
    idf: list[float]

    @classmethod
    def fit(cls, texts: list[str], min_texts: Count, max_features: Count) -> Self:
        hashes, lengths = _hash_words(texts)
        # Asked for counts, NumPy sorts, which is many times faster here than its hash table.
        rows = np.repeat(np.arange(len(texts)), lengths)
        uses, _ = np.unique(rows << _BITS | hashes, return_counts=True)
        found, frequency = np.unique(uses & (2**_BITS - 1), return_counts=True)
        top = np.argsort(-frequency, kind="stable")[:max_features]
        top = top[frequency[top] >= min_texts]
        idf = np.log((1 + len(texts)) / (1 + frequency[top])) + 1
        return cls(found[top].tolist(), idf.round(5).tolist())

    def __len__(self) -> int:
        return len(self.hashes) and len(self.hashes) + 1

    def __call__(self, texts: Sequence[str]) -> Tokens:
        """Each use of a word has its own entry. Unknown words are column 0, with no weight."""
        hashes, lengths = _hash_words(texts)
        columns, idf = self._tables
        ids = np.append(columns.take(hashes), 0)  # Padding reads an entry, so there must be one.
        weights, starts = idf.take(ids), lengths.cumsum() - lengths
        norms = np.sqrt(np.add.reduceat(weights**2, starts)) + 1e-12 if len(texts) else weights[:0]
        weights[:-1] /= norms.repeat(lengths)
        return Tokens(ids, starts, lengths, weights=weights)

    @cached_property
    def _tables(self) -> tuple[Array, Floats]:
        columns = np.zeros(2**_BITS, np.int32)
        columns[self.hashes] = np.arange(1, len(self.hashes) + 1)
        return columns, np.array([0, *self.idf], np.float32)


def _hash_words(texts: Sequence[str]) -> tuple[Array, Ints]:
    """The hashes end to end, and how many each text has.

    A word is a run of letters and digits in any case, or one other character that is no space.
    """
    hashes: list[Array] = [np.empty(0, np.uint32)]
    counts = [np.empty(0, np.int64)]
    for first in range(0, len(texts), _CHUNK):
        chunk = texts[first : first + _CHUNK]
        codes = _character_codes(f" {' '.join(chunk)}")
        own, before = codes[1:], codes[:-1]
        joined = (own & before).astype(np.uint8) & 1
        starts = np.flatnonzero((own != 0) > joined.view(bool))
        # Mixing each character with the one before tells "form" from "from".
        mixed = own * (before >> 9 | 1)
        mixed[starts] = own[starts]
        hashes.append(np.add.reduceat(mixed, starts, dtype=np.uint32) >> (32 - _BITS))
        ends = (np.fromiter(map(len, chunk), np.int64, len(chunk)) + 1).cumsum()
        counts.append(np.diff(starts.searchsorted(ends), prepend=0))
    return np.concatenate(hashes), np.concatenate(counts)


def _character_codes(text: str) -> Array:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    codes = _codes.take(points)
    if (unmet := codes == _UNMET).any():
        for point in np.unique(points[unmet]).tolist():
            _codes[point] = _code(chr(point))
        codes = _codes.take(points)
    return codes


def _code(character: str) -> int:
    if character.isspace():
        return 0
    # CRC-32 is linear, so a product spreads its bits further.
    number = zlib.crc32(character.lower()[0].encode(errors="surrogatepass")) * 0x9E3779B97F4A7C15
    return (number >> 32 & 0xFFFFFFF8) | 4 | bool(_LETTER.match(character))
