"""Texts as token ids, stored end to end and padded one batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Ints = NDArray[np.int64]

_CHUNK = 10_000  # Bounds the memory that the tokenizer's own objects take.


@dataclass(frozen=True)
class Tokens:
    ids: Ints
    starts: Ints
    lengths: Ints
    cut: int  # How many texts were longer than the tokenizer allows.

    def __len__(self) -> int:
        return len(self.lengths)

    def pad(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return ids and a 0/1 mask, padded on the right to the longest of these rows."""
        lengths = self.lengths[rows]
        positions = np.arange(lengths.max())
        mask = (positions < lengths[:, None]).astype(np.int64)
        return self.ids[(self.starts[rows, None] + positions) * mask] * mask, mask


def tokenize(tokenizer: Tokenizer, texts: Sequence[str]) -> Tokens:
    chunks, cut = [np.empty(0, np.int64)], 0
    lengths: list[int] = []
    for start in range(0, len(texts), _CHUNK):
        # The tokenizer refuses half a surrogate pair, which a tweet cut inside an emoji holds.
        whole = [text.encode(errors="replace").decode() for text in texts[start : start + _CHUNK]]
        encodings = tokenizer.encode_batch_fast(whole)
        cut += sum(bool(encoding.overflowing) for encoding in encodings)
        # An empty text is one unknown word, so that every model has something to pool.
        rows = [encoding.ids or [0] for encoding in encodings]
        chunks.append(np.fromiter(chain.from_iterable(rows), np.int64))
        lengths.extend(map(len, rows))
    sizes = np.array(lengths, np.int64)
    return Tokens(np.concatenate(chunks), sizes.cumsum() - sizes, sizes, cut)
