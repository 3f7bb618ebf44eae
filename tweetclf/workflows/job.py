"""What a run asks of each family of models."""

from collections.abc import Callable
from typing import Any, Protocol

from tweetclf.data.partition import Fold
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import Member
from tweetclf.training.tracking import Tracker
from tweetclf.workflows.problem import Config, Problem

# Given the fold, the epoch and its validation score. May raise Pruned.
Reporter = Callable[[int, int, float], None]


class Job(Protocol):
    """The training of one fold. The constructor checks the settings and writes nothing."""

    def __init__(self, config: Config, problem: Problem, fold: Fold) -> None: ...

    def fit(self, run: RunFolder, tracker: Tracker, report: Reporter | None) -> dict[str, Any]:
        """Returns what was done, for `metrics.json`."""

    def export(self, member: Member) -> None: ...

    def shrink(self, member: Member, smaller: Member) -> bool:
        """Write a quantised copy of the exported graph, if this model gains from one."""
