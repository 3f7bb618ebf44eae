"""Steps that cut words back to a stem or a dictionary form."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

import regex

# Mentions stay as they are, and no language's rules are meant for longer runs of letters.
_WORD = regex.compile(r"(?<![\p{L}\p{M}@'’])[\p{L}\p{M}]{1,40}+(?![\p{L}\p{M}])")


def stem_porter(text: str) -> str:
    return _each_word(text, _snowball("porter"))


def stem_snowball(text: str, *, language: str = "en") -> str:
    return _each_word(text, _snowball(language))


def stem_lancaster(text: str) -> str:
    return _each_word(text, _lancaster())


def lemmatise(text: str, *, language: str = "en") -> str:
    import simplemma

    return _each_word(text, partial(simplemma.lemmatize, lang=language))


def _each_word(text: str, change: Callable[[str], str]) -> str:
    return _WORD.sub(lambda match: change(match[0]), text)


@cache
def _snowball(algorithm: str) -> Callable[[str], str]:
    import Stemmer

    stemmer = Stemmer.Stemmer(algorithm)
    return lambda word: stemmer.stemWord(word.lower())


@cache
def _lancaster() -> Callable[[str], str]:
    from nltk.stem import LancasterStemmer

    return lru_cache(maxsize=100_000)(LancasterStemmer().stem)
