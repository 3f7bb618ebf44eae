"""Steps that replace or drop whole English words."""

import re
from collections.abc import Mapping

from tweetclf.text.lists import NEGATIONS, NLTK_ENGLISH, chat_abbreviations
from tweetclf.text.spelling import correct

# Not the inside of a mention, hashtag, link or contraction.
_WORD = re.compile(r"(?<![\w@#/.'’-])\w++(?:['’/]\w*+)*+(?![-.:]/*\w)")
_CONTRACTION = re.compile(r"\b[a-z]++(?:['’][a-z]++)++\b", re.IGNORECASE)
_IRREGULAR = {
    "can't": "can not",
    "won't": "will not",
    "shan't": "shall not",
    "ain't": "is not",
    "let's": "let us",
    "y'all": "you all",
}
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
# After any other word, 's is more often a possessive.
_TAKE_IS = {"it", "he", "she", "that", "there", "here", "what", "who", "where", "how"}
_STOP_WORDS = NLTK_ENGLISH - NEGATIONS


def expand_contractions(text: str) -> str:
    return _CONTRACTION.sub(_expand, text)


def expand_abbreviations(text: str, *, abbreviations: Mapping[str, str] = {}) -> str:
    def expand(match: re.Match[str]) -> str:
        word = match[0].lower()
        return abbreviations.get(word) or chat_abbreviations().get(word, match[0])

    return _WORD.sub(expand, text)


def drop_stop_words(text: str) -> str:
    def drop(match: re.Match[str]) -> str:
        return "" if match[0].lower().replace("’", "'") in _STOP_WORDS else match[0]

    return _WORD.sub(drop, text)


def drop_nltk_stop_words(text: str) -> str:
    return " ".join([word for word in text.split() if word not in NLTK_ENGLISH])


def correct_spelling(text: str) -> str:
    return _WORD.sub(lambda match: correct(match[0]), text)


def _expand(match: re.Match[str]) -> str:
    word, tail = match[0].replace("’", "'"), ""
    for _ in range(2):  # As in "shouldn't've".
        if (whole := _IRREGULAR.get(word.lower())) is not None:
            return word[0] + whole[1:] + tail
        if word.lower().removesuffix("'s") in _TAKE_IS and "'" in word:
            return f"{word[:-2]} is{tail}"
        for ending, full in _ENDINGS.items():
            if word.lower().endswith(ending):
                word, tail = word[: -len(ending)], f" {full}{tail}"
                break
    return word + tail if tail else match[0]
