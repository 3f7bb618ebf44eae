"""How long a model trains."""

from dataclasses import dataclass
from typing import Literal

from tweetclf.ranges import Count


@dataclass(frozen=True)
class Schedule:
    steps: Count
    min_epochs: Count
    max_epochs: Count
    patience: Count | Literal["auto"] | None
    keep: Literal["best", "last"] = "best"

    def epochs(self, batches: int) -> int:
        """Enough epochs for about `steps` batches, so that small files are seen more often."""
        return min(max(round(self.steps / batches), self.min_epochs), self.max_epochs)
