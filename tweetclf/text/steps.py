"""The cleaning steps. Saved models name them, so a released step never changes what it does."""

import html
import re
import string
import unicodedata
from collections.abc import Callable

from tweetclf.text.stop_words import NLTK_ENGLISH

# html.unescape alone also rewrites "left&center", which has no closing semicolon.
_ENTITY = re.compile(r"&#?\w{1,10};", re.ASCII)
# Links end at the first non-ASCII character, because some scripts put no space after them.
_LINK = re.compile(r"https?://[!-~]*|www\.(?<!\wwww\.)\w[!-~]*", re.ASCII | re.IGNORECASE)
_MENTION = re.compile(r"@(?<!\w@)\w+", re.ASCII)
_NUMBER = re.compile(r"\b\d+\b")
_PUNCTUATION = str.maketrans(string.punctuation, " " * len(string.punctuation))


def decode_entities(text: str) -> str:
    return _ENTITY.sub(_decode_entity, text) if "&" in text else text


def _decode_entity(match: re.Match[str]) -> str:
    decoded = html.unescape(match[0])
    return match[0] if len(decoded) > 2 else decoded  # Longer: only a prefix was an entity.


def shorten_links(text: str) -> str:
    return _LINK.sub(" http ", text)


def shorten_mentions(text: str) -> str:
    return _MENTION.sub("@user", text)


def drop_numbers(text: str) -> str:
    return _NUMBER.sub(" ", text)


def drop_punctuation(text: str) -> str:
    return text.translate(_PUNCTUATION)


def transliterate(text: str) -> str:
    if text.isascii():
        return text
    from anyascii import anyascii

    # anyascii would spell emoji out as words.
    return anyascii("".join(" " if unicodedata.category(c) == "So" else c for c in text))


def drop_nltk_stop_words(text: str) -> str:
    return " ".join([word for word in text.split() if word not in NLTK_ENGLISH])


def collapse_spaces(text: str) -> str:
    return " ".join(text.split())


STEPS: dict[str, Callable[[str], str]] = {
    step.__name__: step
    for step in (
        decode_entities,
        shorten_links,
        shorten_mentions,
        str.lower,
        drop_numbers,
        drop_punctuation,
        transliterate,
        drop_nltk_stop_words,
        collapse_spaces,
    )
}
