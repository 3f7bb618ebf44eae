"""The rows that one model is trained or validated on."""

from dataclasses import dataclass

import numpy as np

from tweetclf.arrays import Array, Floats
from tweetclf.tasks.base import Task
from tweetclf.text.tokens import Tokens


@dataclass(frozen=True)
class Lesson:
    texts: list[str]  # Cleaned.
    targets: Array
    balanced: bool = False  # Whether every class is to count the same in the loss.
    soft: Floats | None = None  # Probabilities to aim at, where a teacher gives them.

    def aims(self, task: Task, tokens: Tokens) -> tuple[Array, Floats]:
        """What the loss compares the logits with, and the weight of each of its terms."""
        aims = task.aims(self.targets, tokens)
        weights = task.balance(aims) if self.balanced else np.ones(aims.shape)
        return aims if self.soft is None else self.soft.astype("f4"), weights.astype("f4")
