"""Which column of a table plays which part."""

from typing import NamedTuple


class Columns(NamedTuple):
    text: str
    label: str | tuple[str, ...]  # The answers; "" where there are none.
    id: str | None
    extra: tuple[str, ...] = ()  # What the model reads beside the text.

    @property
    def answers(self) -> list[str]:
        return list(filter(None, [self.label] if isinstance(self.label, str) else self.label))

    @property
    def names(self) -> list[str]:
        return list(filter(None, [self.text, *self.answers, self.id, *self.extra]))
