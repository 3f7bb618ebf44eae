"""How the word models cut text into words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

UNKNOWN = "[UNK]"

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}&&[^{UNSPACED}]]"
# Contractions split as in GloVe and fastText ("do n't", "it 's"). Each emoji, punctuation mark
# and character of a script without spaces is a word.
_WORD = rf"(?i:n't|'(?:s|re|ve|ll|d|m))\b|{_LETTER}+?(?=(?i:n't)\b)|{_LETTER}+|\S"


class WordSplitter:
    def __init__(self, lower: bool = False) -> None:
        steps = [normalizers.NFC(), normalizers.Replace("\u2019", "'")]
        self._normalizer = normalizers.Sequence(steps + [normalizers.Lowercase()] * lower)
        self._splitter = pre_tokenizers.Split(Regex(_WORD), behavior="removed", invert=True)

    def __call__(self, text: str) -> list[str]:
        pieces = self._splitter.pre_tokenize_str(self._normalizer.normalize_str(text))
        return [word for word, _ in pieces]

    def count(self, texts: Iterable[str]) -> Counter[str]:
        return Counter(word for text in texts for word in self(text))

    def tokenizer(self, words: Sequence[str]) -> Tokenizer:
        """Number the words from 1. Every other word is 0."""
        ids = {word: number for number, word in enumerate([UNKNOWN, *words])}
        tokenizer = Tokenizer(models.WordLevel(ids, unk_token=UNKNOWN))
        tokenizer.normalizer = self._normalizer
        tokenizer.pre_tokenizer = self._splitter
        return tokenizer
