"""Texts as token ids, stored end to end and padded one batch at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from tweetclf.arrays import Array, Floats, Ints

_CHUNK = 10_000  # Bounds the memory that the tokenizer's own objects take.
_MOST_PIECES = 300_000
_LONGEST_PIECE = 64  # A longer one will hardly come again.


@dataclass(frozen=True)
class Tokens:
    ids: Ints
    starts: Ints
    lengths: Ints
    cut: int = 0  # How many texts were longer than the tokenizer allows.
    weights: Floats | None = None  # One for each id, in a bag of n-grams.
    offsets: Ints | None = None  # Each token's first character, and the one after its last.

    @classmethod
    def end_to_end(cls, ids: Ints, lengths: Ints, cut: int = 0, **more: Array | None) -> Self:
        return cls(ids, lengths.cumsum() - lengths, lengths, cut, **more)

    def __len__(self) -> int:
        return len(self.lengths)

    def pad(self, rows: Ints) -> tuple[Ints, Array]:
        """Return ids and a mask that is 0 on the padding to their right, and 1 or the weight."""
        places, mask = self.places(rows)
        ids = np.multiply(self.ids.take(places), mask, dtype=np.int64)
        if self.weights is None:
            return ids, mask.astype(np.int64)
        return ids, np.multiply(self.weights.take(places), mask, dtype=np.float32)

    def places(self, rows: Ints) -> tuple[Ints, Array]:
        """Where each padded row's tokens lie among all, and which of them are no padding."""
        lengths = self.lengths[rows]
        positions = np.arange(max(lengths.max(), 1))
        mask = positions < lengths[:, None]
        return (self.starts[rows, None] + positions) * mask, mask

    def take(self, rows: Ints) -> Self:
        """Some rows' ids and offsets alone."""
        lengths = self.lengths[rows]
        places = (self.starts[rows] - lengths.cumsum() + lengths).repeat(lengths) + np.arange(
            lengths.sum()
        )
        offsets = None if self.offsets is None else self.offsets[places]
        return self.end_to_end(self.ids[places], lengths, offsets=offsets)

    def collect(self, batches: Iterable[tuple[Ints, Floats]], width: int) -> Floats:
        """Batches' logits in order: a row for each text, or with offsets for each token."""
        logits = np.zeros((len(self if self.offsets is None else self.ids), width), np.float32)
        for rows, values in batches:
            if self.offsets is None:
                logits[rows] = values
            else:
                places, mask = self.places(rows)
                logits[places[mask]] = values[mask]
        return logits


class Pieces(dict[str, bytes]):
    """Encodes texts by what stands between their spaces, and each distinct piece only once."""

    def __init__(self, encode: Callable[[str], bytes]) -> None:
        """`encode` gives a piece's ids as the bytes of an array("i")."""
        self.encode = encode

    def __missing__(self, piece: str) -> bytes:
        ids = self.encode(piece)
        if len(piece) <= _LONGEST_PIECE:
            self[piece] = ids
        return ids

    def __call__(self, texts: Iterable[str]) -> tuple[Ints, Ints]:
        """All the ids end to end, and how many each text has."""
        known, join = self.__getitem__, b"".join
        rows = [join(map(known, text.split(" "))) for text in texts]
        if len(self) > _MOST_PIECES:
            self.clear()
        lengths = np.fromiter(map(len, rows), np.int64, len(rows)) // 4
        return np.frombuffer(join(rows), np.int32).astype(np.int64), lengths


def tokenize(tokenizer: Tokenizer, texts: Sequence[str], offsets: bool = False) -> Tokens:
    encode = tokenizer.encode_batch if offsets else tokenizer.encode_batch_fast
    chunks, ranges, cut = [np.empty(0, np.int64)], [np.empty((0, 2), np.int64)], 0
    lengths: list[int] = []
    for start in range(0, len(texts), _CHUNK):
        encodings = encode(encodable(texts[start : start + _CHUNK]))
        cut += sum(bool(encoding.overflowing) for encoding in encodings)
        # An empty text is one unknown word, so that every model has something to pool.
        rows = [encoding.ids or [0] for encoding in encodings]
        chunks.append(np.fromiter(chain.from_iterable(rows), np.int64))
        lengths.extend(map(len, rows))
        if offsets:
            ranges.append(np.array([pair for e in encodings for pair in e.offsets or [(0, 0)]]))
    found = np.concatenate(ranges) if offsets else None
    return Tokens.end_to_end(
        np.concatenate(chunks), np.array(lengths, np.int64), cut, offsets=found
    )


def encodable(texts: Sequence[str]) -> list[str]:
    """Tokenizers refuse half a surrogate pair, which a tweet cut inside an emoji holds."""
    return [text.encode(errors="replace").decode() for text in texts]
