"""Each word's effect on a prediction, found by leaving that word out. It works for any model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from tweetclf.arrays import Floats
from tweetclf.tasks.classification import Classification
from tweetclf.text.extras import own_text
from tweetclf.text.words import UNSPACED

MOST_PARTS = 128  # A longer text is left out in runs of words, so that the work stays bounded.

_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")
_AT_ONCE = 1_000_000  # Characters of variants.


class Word(NamedTuple):
    text: str
    start: int
    end: int
    effect: float  # How much lower the label's probability is without this word.


@dataclass(frozen=True)
class Explanation:
    text: str
    label: int | str
    probability: float
    words: list[Word]


def explain(
    inputs: Sequence[str],
    extras: int,
    score: Callable[[list[str]], Floats],
    task: Classification,
    label: int | None = None,
) -> list[Explanation]:
    """Explains the given label, or else each text's own: of several, the most probable."""
    explanations: list[Explanation] = []
    waiting: list[tuple[str, list[tuple[int, int]]]] = []
    variants: list[str] = []
    size = 0
    for number, joined in enumerate(inputs, start=1):
        text = own_text(joined, extras)
        front, parts = joined[: len(joined) - len(text)], _parts(text)
        waiting.append((text, parts))
        variants += [joined, *(front + text[:start] + text[end:] for start, end in parts)]
        size += len(joined) * (len(parts) + 1)
        if size >= _AT_ONCE or number == len(inputs):
            scores = score(variants)
            for text, parts in waiting:
                own, scores = scores[: len(parts) + 1], scores[len(parts) + 1 :]
                explanations.append(_explanation(text, parts, own, task, label))
            waiting, variants, size = [], [], 0
    return explanations


def _parts(text: str) -> list[tuple[int, int]]:
    words = [match.span() for match in _WORD.finditer(text)]
    step = max(-(-len(words) // MOST_PARTS), 1)
    return [(words[n][0], words[n : n + step][-1][1]) for n in range(0, len(words), step)]


def _explanation(
    text: str, parts: list[tuple[int, int]], scores: Floats, task: Classification, label: int | None
) -> Explanation:
    if label is None:
        label = int((task.marks(task.choose(scores[:1]))[0] + scores[0]).argmax())
    whole, *without = scores[:, label].tolist()
    words = [
        Word(text[start:end], start, end, round(whole - rest, 6))
        for (start, end), rest in zip(parts, without, strict=True)
    ]
    return Explanation(text, task.labels[label], whole, words)
