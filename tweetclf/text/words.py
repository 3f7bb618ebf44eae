"""How the word models cut text into words."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from tweetclf.text.tokens import Pieces, Tokens, encodable, tokenize

UNKNOWN = "[UNK]"
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

Encode = Callable[[Sequence[str]], Tokens]

# Contractions split as in GloVe and fastText ("do n't", "it 's"). Each emoji, punctuation mark
# and character of a script without spaces is a word.
_WORD = r"(?i:n't|'(?:s|re|ve|ll|d|m))\b|{0}+?(?=(?i:n't)\b)|{0}+|\S"
_ANY_WORD = _WORD.format(rf"[\p{{L}}\p{{M}}\p{{N}}&&[^{UNSPACED}]]")
# On ASCII, Python's own engine finds the same words several times faster.
_ASCII_WORD = re.compile(_WORD.format("[a-zA-Z0-9]"), re.ASCII)
_NO_CONTRACTION = re.compile(r"[a-zA-Z0-9]+|\S", re.ASCII)


class WordSplitter:
    def __init__(self, lower: bool = False) -> None:
        steps = [normalizers.NFC(), normalizers.Replace("\u2019", "'")]
        self._lower = lower
        self._normalizer = normalizers.Sequence(steps + [normalizers.Lowercase()] * lower)
        self._splitter = pre_tokenizers.Split(Regex(_ANY_WORD), behavior="removed", invert=True)

    def __call__(self, text: str) -> list[str]:
        if not text.isascii():
            normal = self._normalizer.normalize_str(encodable([text])[0])
            return [word for word, _ in self._splitter.pre_tokenize_str(normal)]
        text = text.lower() if self._lower else text
        if text.isalnum():
            return [text]
        return (_ASCII_WORD if "'" in text else _NO_CONTRACTION).findall(text)

    def count(self, texts: Iterable[str]) -> Counter[str]:
        counts = Counter[str]()
        for piece, uses in Counter(" ".join(texts).split(" ")).items():
            for word in self(piece):
                counts[word] += uses
        return counts

    def tokenizer(self, words: Sequence[str]) -> Tokenizer:
        """Number the words from 1. Every other word is 0."""
        ids = {word: number for number, word in enumerate([UNKNOWN, *words])}
        tokenizer = Tokenizer(models.WordLevel(ids, unk_token=UNKNOWN))
        tokenizer.normalizer = self._normalizer
        tokenizer.pre_tokenizer = self._splitter
        return tokenizer


def encoder(tokenizer: Tokenizer, offsets: bool = False) -> Encode:
    """What `tokenize` does, by a shorter way if the tokenizer is a WordSplitter's."""
    ours = WordSplitter().tokenizer([]).pre_tokenizer.__getstate__()
    if offsets or not tokenizer.pre_tokenizer or tokenizer.pre_tokenizer.__getstate__() != ours:
        return partial(tokenize, tokenizer, offsets=offsets)
    split = WordSplitter(tokenizer.normalizer.normalize_str("A") == "a")
    number = tokenizer.token_to_id
    pieces = Pieces(lambda piece: array("i", [number(w) or 0 for w in split(piece)]).tobytes())
    limit = tokenizer.truncation["max_length"] if tokenizer.truncation else 2**31

    def encode(texts: Sequence[str]) -> Tokens:
        ids, lengths = pieces(texts)
        # An empty text is one unknown word, which is put after all the others.
        starts = np.where(lengths > 0, lengths.cumsum() - lengths, len(ids))
        return Tokens(
            np.append(ids, 0), starts, lengths.clip(1, limit), int((lengths > limit).sum())
        )

    return encode
