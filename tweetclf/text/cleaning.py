"""Running a named list of cleaning steps."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from tweetclf.errors import UserError, suggest
from tweetclf.text.steps import STEPS

LONGEST_TEXT = 100_000


@dataclass
class Cleaner:
    """Its fields are all that a saved model needs to clean as it did in training."""

    steps: list[str]
    language: str = "en"
    abbreviations: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.abbreviations = {short.lower(): full for short, full in self.abbreviations.items()}
        self._steps = list(map(self._bind, self.steps))

    def __call__(self, texts: Iterable[str]) -> list[str]:
        return list(self.lazily(texts))

    def lazily(self, texts: Iterable[str]) -> Iterable[str]:
        for step in self._steps:
            texts = map(step, texts)
        return texts

    def _bind(self, name: str) -> Callable[[str], str]:
        if name not in STEPS:
            raise UserError(f"There is no cleaning step {name!r}. {suggest(name, STEPS)}")
        options = {
            option: value
            for option, parameter in list(inspect.signature(STEPS[name]).parameters.items())[1:]
            if (value := getattr(self, option)) != parameter.default
        }
        if not options:
            return STEPS[name]  # A partial would cost more than the quickest steps do.
        step = partial(STEPS[name], **options)
        try:
            step("word 🙂")
        except (KeyError, ValueError, NotImplementedError):
            raise UserError(
                f"The step {name} does not know cleaning.language={self.language}. "
                "Give a two-letter code such as de, or leave that step out."
            ) from None
        return step


def check_lengths(lengths: Iterable[int], place: str, first_row: int = 1) -> None:
    for row, length in enumerate(lengths, first_row):
        if length > LONGEST_TEXT:
            raise UserError(
                f"Row {row:,} of {place} has {length:,} characters, and the limit is "
                f"{LONGEST_TEXT:,}. Shorten it, or look there for a quote that is never closed."
            )
