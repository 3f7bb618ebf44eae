"""Texts as token ids, stored end to end and padded one batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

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
    cut: int = 0  # How many texts were longer than the tokenizer allows.
    weights: NDArray[np.float64] | None = None  # One for each id, in a bag of n-grams.

    def __len__(self) -> int:
        return len(self.lengths)

    def pad(self, rows: Ints) -> tuple[Ints, NDArray[Any]]:
        """Return ids and a mask that is 0 on the padding to their right, and 1 or the weight."""
        lengths = self.lengths[rows]
        positions = np.arange(max(lengths.max(), 1))
        mask = (positions < lengths[:, None]).astype(np.int64)
        places = (self.starts[rows, None] + positions) * mask
        weighted = (
            mask if self.weights is None else (self.weights[places] * mask).astype(np.float32)
        )
        return self.ids[places] * mask, weighted


def tokenize(tokenizer: Tokenizer, texts: Sequence[str]) -> Tokens:
    chunks, cut = [np.empty(0, np.int64)], 0
    lengths: list[int] = []
    for start in range(0, len(texts), _CHUNK):
        encodings = tokenizer.encode_batch_fast(encodable(texts[start : start + _CHUNK]))
        cut += sum(bool(encoding.overflowing) for encoding in encodings)
        # An empty text is one unknown word, so that every model has something to pool.
        rows = [encoding.ids or [0] for encoding in encodings]
        chunks.append(np.fromiter(chain.from_iterable(rows), np.int64))
        lengths.extend(map(len, rows))
    sizes = np.array(lengths, np.int64)
    return Tokens(np.concatenate(chunks), sizes.cumsum() - sizes, sizes, cut)


def encodable(texts: Sequence[str]) -> list[str]:
    """Tokenizers refuse half a surrogate pair, which a tweet cut inside an emoji holds."""
    return [text.encode(errors="replace").decode() for text in texts]
