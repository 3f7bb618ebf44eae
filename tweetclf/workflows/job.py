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
    clean = load_cleaner(config)
    corpus = load_corpus(load_source(config), Split(**arguments("split", config["split"], Split)))
    return Problem(corpus, clean, _task(corpus, config["data"]["positive"]))


def load_source(config: Config) -> Source:
    others = ("positive", "batch_size", "max_length")
    values = {key: value for key, value in config["data"].items() if key not in others}
    return Source(**arguments("data", values, Source))


def load_cleaner(config: Config) -> Cleaner:
    clean = Cleaner(**arguments("cleaning", config["cleaning"], Cleaner))
    if clean.abbreviations and "expand_abbreviations" not in clean.steps:
        raise UserError(
            "cleaning.abbreviations= needs the step expand_abbreviations. "
            "Add it to cleaning.steps=, or set cleaning=expanded."
        )
    return clean


def _task(corpus: Corpus, positive: Any) -> SingleLabel:
    labels = corpus.labels
    if positive not in (None, ""):
        names = positive if isinstance(positive, list) else [positive]
        return SingleLabel(labels.names, [labels.number(str(n), "data.positive") for n in names])
    if len(labels.names) > 2:
        return SingleLabel(labels.names, [])
    first, second = corpus.class_sizes(corpus.parts.train)
    return SingleLabel(labels.names, [int(second <= first)])
