"""Running a named list of cleaning steps."""

from collections.abc import Iterable

from tweetclf.errors import UserError, suggest
from tweetclf.text.steps import STEPS


class Cleaner:
    def __init__(self, steps: list[str]) -> None:
        for name in steps:
            if name not in STEPS:
                raise UserError(f"There is no cleaning step {name!r}. {suggest(name, STEPS)}")
        self.steps = steps

    def __call__(self, texts: Iterable[str]) -> list[str]:
        for name in self.steps:
            texts = map(STEPS[name], texts)
        return list(texts)
