"""How much of the texts a set of vectors or an encoder can read."""

import logging
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from tweetclf.errors import UserError, listing

log = logging.getLogger(__name__)

OTHER_LANGUAGES = (
    "These work in any language: vectors=corpus, model=tfidf, vectors.path= with fastText's "
    "cc.LANGUAGE.300.vec.gz, and model=bert model.name=FacebookAI/xlm-roberta-base."
)

_PLACEHOLDERS = ("http", "user")


class Coverage(NamedTuple):
    share: float
    unknown: list[tuple[str, int]]  # The most frequent, with their counts.


def measure(counts: Counter[str], knows: Callable[[str], bool], least: float, key: str) -> Coverage:
    """Only words count: any vectors know punctuation and numbers. `key` sets `least`."""
    words = Counter({w: n for w, n in counts.items() if w[0].isalpha() and w not in _PLACEHOLDERS})
    unknown = Counter({word: count for word, count in words.items() if not knows(word)})
    coverage = Coverage(1 - unknown.total() / max(words.total(), 1), unknown.most_common(40))
    if coverage.share < least:
        examples = listing(word for word, _ in coverage.unknown[:5])
        raise UserError(
            f"Only {coverage.share:.0%} of the texts' words have a vector (not {examples}), too "
            f"few to be of use. {OTHER_LANGUAGES} To go on as it is, set {key}=0."
        )
    log.info(f"Coverage: {coverage.share:.1%} of the words in the texts have a vector")
    return coverage
