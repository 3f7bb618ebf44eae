"""English spelling and word splitting, from the dictionary that comes with symspellpy."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from tweetclf.text.lists import chat_abbreviations

_CORRECTABLE = re.compile(r"[a-z]{5,24}")
_SPLITTABLE = re.compile(r"[A-Za-z]{4,40}")


@lru_cache(maxsize=100_000)
def correct(word: str) -> str:
    """Mend one wrong letter. Names, short words and chat words are left as they are."""
    from symspellpy import Verbosity

    if not _CORRECTABLE.fullmatch(word) or word in chat_abbreviations():
        return word
    return str(_dictionary().lookup(word, Verbosity.TOP, include_unknown=True)[0].term)


def split_words(letters: str) -> str:
    """Put spaces in, if that gives words and nothing else."""
    if not _SPLITTABLE.fullmatch(letters) or letters.lower() in _dictionary().words:
        return letters
    words = _dictionary().word_segmentation(letters, max_edit_distance=0).segmented_string.split()
    sound = all(word.lower() in _dictionary().words for word in words)
    return " ".join(words) if sound and len(letters) >= 3 * len(words) else letters


@cache
def _dictionary() -> Any:
    from symspellpy import SymSpell

    dictionary = SymSpell(max_dictionary_edit_distance=1)
    path = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    dictionary.load_dictionary(str(path), term_index=0, count_index=1, encoding="utf-8-sig")
    return dictionary
