"""Showing how far long work has come: a bar in a terminal, and a line a minute in a log file."""

import sys
import time
from typing import Self

from tqdm import tqdm

_SECONDS_BETWEEN_LINES = 60


class Bar:
    def __init__(
        self, title: str, total: float, unit: str = "rows", done: int = 0, delay: float = 1
    ) -> None:
        self._title, self._total, self._unit, self._done = title, total, unit, float(done)
        self._last_line = time.monotonic()
        self._bar = tqdm(
            desc=title,
            initial=done,
            total=total,
            unit=f" {unit}",
            leave=False,
            disable=None,
            delay=delay,
        )

    def advance(self, amount: float = 1) -> None:
        self._done = min(self._done + amount, self._total)
        if not self._bar.disable:
            self._bar.update(round(self._done) - self._bar.n)
        elif time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            line = f"{self._title}  {self._done:,.0f} of {self._total:,} {self._unit}"
            print(line, file=sys.stderr, flush=True)

    def close(self) -> None:
        self._bar.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
