"""Steps that work on characters and symbols."""

import re
import string
import unicodedata
from functools import cache

import regex

from tweetclf.text.lists import EMOTICONS

# Opening with the digit, and not with \b, lets the search skip ahead.
_NUMBER = re.compile(r"\d(?<!\w\d)\d*+\b")
_ASCII_NUMBER = re.compile(_NUMBER.pattern.replace(r"\d", "[0-9]"))
_WHOLE_NUMBER = re.compile(r"\b\d++(?:[.,:]\d++)*+\b")
_ASCII_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * 32)
_NO_ASCII_PUNCTUATION = str.maketrans("", "", string.punctuation)
_PUNCTUATION = regex.compile(r"(?!(?<=\p{L})['’]\p{L})[\p{P}$+<=>^`|~]")
_NO_LETTER = regex.compile(r"(?:[^\p{L}\p{M}]\p{M}*+)++")
# In other scripts, marks are vowels or make another letter.
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_BEYOND_ASCII = re.compile(r"([^\x00-\x7f])")
_PLAIN = dict(zip("‘’“”–—", "''\"\"--", strict=True)) | {"…": "...", "\u200b": "", "\ufeff": ""}
_TYPOGRAPHY = re.compile(f"[{''.join(_PLAIN)}]")
_STRETCH = re.compile(r"([^\W\d_])\1{2,}")
# An emoticon stands alone, or follows a word if it opens with no letter and ends the phrase.
_EMOTICON = re.compile(
    "|".join(
        (r"(?<!\S)" if face[0].isalnum() else r"(?<![\d:])") + re.escape(face) + r"(?![\w/])"
        for face in sorted(EMOTICONS, key=len, reverse=True)
    )
)
# The emoji library slows down on long runs of joined emoji, so it is given bounded pieces.
_SYMBOLS = regex.compile(r"[\d#*]?[^\p{L}\p{Z}\x00-\x7f]{1,200}|\u2139\ufe0f?")
_LINE_PIECE = re.compile(r"(?s).{1,1000}(?:\s|\Z)|.{1,1000}")


def normalise_unicode(text: str) -> str:
    """The same tweet reads the same, whichever keyboard or word processor it came through."""
    if text.isascii():
        return text
    return _TYPOGRAPHY.sub(lambda match: _PLAIN[match[0]], unicodedata.normalize("NFC", text))


def repair_unicode(text: str) -> str:
    import ftfy

    # ftfy takes more than linear time on a long line of damage.
    return "".join(ftfy.fix_text(piece, unescape_html=False) for piece in _LINE_PIECE.findall(text))


def drop_emoji(text: str) -> str:
    import emoji

    return _SYMBOLS.sub(lambda match: emoji.replace_emoji(match[0], " "), text)


def name_emoji(text: str, *, language: str = "en") -> str:
    import emoji

    def name(match: regex.Match[str]) -> str:
        return emoji.demojize(match[0], (" ", " "), language).replace("_", " ")

    return _SYMBOLS.sub(name, text)


def drop_emoticons(text: str) -> str:
    return _EMOTICON.sub(" ", text)


def name_emoticons(text: str) -> str:
    return _EMOTICON.sub(lambda match: f" {EMOTICONS[match[0]]} ", text)


def drop_numbers(text: str) -> str:
    return (_ASCII_NUMBER if text.isascii() else _NUMBER).sub(" ", text)


def mask_numbers(text: str) -> str:
    return _WHOLE_NUMBER.sub("0", text)


def drop_punctuation(text: str) -> str:
    return _PUNCTUATION.sub(" ", text)


def drop_ascii_punctuation(text: str) -> str:
    # Bytes translate several times faster, and no byte of a longer UTF-8 character is ASCII.
    data = text.encode(errors="surrogatepass").translate(_ASCII_PUNCTUATION)
    return data.decode(errors="surrogatepass")


def delete_ascii_punctuation(text: str) -> str:
    return text.translate(_NO_ASCII_PUNCTUATION)


def alphabetic_words(text: str) -> str:
    return " ".join(filter(str.isalpha, text.split()))


def letters_only(text: str) -> str:
    return _NO_LETTER.sub(" ", text)


def lower(text: str, *, language: str = "en") -> str:
    if language in ("tr", "az"):
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()  # Python would leave the dot behind as a mark.


def strip_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def transliterate(text: str) -> str:
    if text.isascii():
        return text
    parts = _BEYOND_ASCII.split(text)
    parts[1::2] = map(_in_ascii, parts[1::2])
    return "".join(parts)


def shorten_stretched(text: str) -> str:
    return _STRETCH.sub(r"\1\1", text)


def collapse_spaces(text: str) -> str:
    return " ".join(text.split())


@cache
def _in_ascii(character: str) -> str:
    from anyascii import anyascii

    # anyascii would spell emoji out as words.
    return " " if unicodedata.category(character) == "So" else anyascii(character)
