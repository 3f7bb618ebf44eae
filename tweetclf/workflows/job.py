"""What a run asks of each family of models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from tweetclf.data.corpus import Corpus, load_corpus
from tweetclf.data.partition import Fold
from tweetclf.data.source import Source
from tweetclf.data.splits import Split
from tweetclf.errors import UserError
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import Member
from tweetclf.tasks.single_label import METRICS, SingleLabel
from tweetclf.text.cleaning import Cleaner
from tweetclf.training.tracking import Tracker
from tweetclf.workflows.settings import arguments, check

Config = dict[str, Any]
# Given the fold, the epoch and its validation score. May raise Pruned.
Reporter = Callable[[int, int, float], None]


@dataclass(frozen=True)
class Problem:
    """What every model of a run is given."""

    corpus: Corpus
    clean: Cleaner
    task: SingleLabel


class Job(Protocol):
    """The training of one fold. The constructor checks the settings and writes nothing."""

    def __init__(self, config: Config, problem: Problem, fold: Fold) -> None: ...

    def fit(self, run: RunFolder, tracker: Tracker, report: Reporter | None) -> dict[str, Any]:
        """Returns what was done, for `metrics.json`."""

    def export(self, member: Member) -> None: ...


def load_problem(config: Config) -> Problem:
    check("metric", config["metric"], Literal[tuple(METRICS)])
    clean = Cleaner(**arguments("cleaning", config["cleaning"], Cleaner))
    others = ("positive", "batch_size", "max_length")
    source = {key: value for key, value in config["data"].items() if key not in others}
    corpus = load_corpus(
        Source(**arguments("data", source, Source)),
        Split(**arguments("split", config["split"], Split)),
    )
    return Problem(corpus, clean, _task(corpus, config["data"]["positive"]))


def _task(corpus: Corpus, positive: object) -> SingleLabel:
    labels = corpus.labels
    if len(labels.names) > 2:
        if positive is not None:
            raise UserError(
                f"data.positive={positive} needs two classes, and the data has "
                f"{len(labels.names)}. Leave it out."
            )
        return SingleLabel(labels.names, None)
    if positive in (None, ""):
        first, second = corpus.class_sizes(corpus.parts.train)
        return SingleLabel(labels.names, int(second <= first))
    return SingleLabel(labels.names, labels.number(str(positive), "data.positive"))
