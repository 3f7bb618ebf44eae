"""Steps for HTML and for Twitter's own marks."""

import html
import re
from functools import lru_cache

from tweetclf.text.spelling import split_words

# html.unescape alone also rewrites "left&center", which has no closing semicolon.
_ENTITY = re.compile(r"&#?\w{1,10};", re.ASCII)
# Anything after a tag's name must hold an "=", or "a <b and c> d" would lose its words.
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*+(?:\s[^<>=]*+=[^<>]*+|\s*+/?)>")
# Links end at the first non-ASCII character, because some scripts put no space after them.
_HTTP_LINK = re.compile(r"https?://[!-~]*")
_WWW_LINK = re.compile(r"www\.(?<!\wwww\.)\w[!-~]*", re.ASCII)
_MENTION = re.compile(r"@(?<!\w@)\w+", re.ASCII)
_RETWEET = re.compile(r"(?:\bRT\b|^rt(?= @))(?: @\w+:?)?", re.ASCII)
_HASHTAG = re.compile(r"#(?<![\w&]#)(\w+)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\D)(?=\d)|_")


def decode_entities(text: str) -> str:
    return _ENTITY.sub(_decode_entity, text) if "&" in text else text


def drop_html_tags(text: str) -> str:
    return _TAG.sub(" ", text)


def shorten_links(text: str) -> str:
    return _replace_links(text, " http ")


def drop_links(text: str) -> str:
    return _replace_links(text, " ")


def shorten_mentions(text: str) -> str:
    return _MENTION.sub("@user", text) if "@" in text else text


def drop_mentions(text: str) -> str:
    return _MENTION.sub(" ", text)


def drop_retweet_marks(text: str) -> str:
    return _RETWEET.sub(" ", text)


def drop_hashtag_marks(text: str) -> str:
    return _HASHTAG.sub(r"\1", text)


def split_hashtags(text: str) -> str:
    return _HASHTAG.sub(lambda match: _split_hashtag(match[1]), text)


def _decode_entity(match: re.Match[str]) -> str:
    decoded = html.unescape(match[0])
    return match[0] if len(decoded) > 2 else decoded  # Longer: only a prefix was an entity.


def _replace_links(text: str, replacement: str) -> str:
    # Two patterns that each open with a literal are much faster than one of both.
    if "://" in text:
        text = _HTTP_LINK.sub(replacement, text)
    return _WWW_LINK.sub(replacement, text) if "www." in text else text


@lru_cache(maxsize=100_000)
def _split_hashtag(tag: str) -> str:
    parts = _CAMEL_CASE.split(tag)
    return " ".join(parts) if len(parts) > 1 else split_words(tag)
