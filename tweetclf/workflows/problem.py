"""From a config to what every model of a run is given."""

from dataclasses import dataclass
from typing import Any, Literal

from tweetclf.data.corpus import Corpus, load_corpus
from tweetclf.data.partition import Fold
from tweetclf.data.source import Source
from tweetclf.data.splits import Split
from tweetclf.errors import UserError
from tweetclf.runs.folder import RunFolder
from tweetclf.tasks.base import Decision, Task
from tweetclf.tasks.kinds import TASKS
from tweetclf.tasks.lesson import Lesson
from tweetclf.text.cleaning import Cleaner
from tweetclf.workflows.settings import arguments, check
from tweetclf.workflows.teacher import Teacher
from tweetclf.workflows.unlabelled import Unlabelled

Config = dict[str, Any]


@dataclass(frozen=True)
class Problem:
    corpus: Corpus
    clean: Cleaner
    task: Task
    metric: str
    decision: Decision
    balanced: bool
    unlabelled: Unlabelled | None
    teacher: Teacher | None

    def training(self, fold: Fold) -> Lesson:
        texts = self.corpus.cleaned(self.clean, fold.train)
        lesson = Lesson(texts, self.corpus.targets[fold.train], self.balanced)
        return self.teacher.extend(lesson, fold, self.clean) if self.teacher else lesson

    def validation(self, fold: Fold) -> Lesson:
        return Lesson(self.corpus.cleaned(self.clean, fold.val), self.corpus.targets[fold.val])


def load_problem(config: Config) -> Problem:
    kind = task_class(config)
    metric = check("metric", config["metric"], Literal[kind.metrics])
    decision = Decision(**arguments("decision", config["decision"], Decision))
    weights = check("class_weights", config["class_weights"], Literal["balanced"] | None)
    clean = load_cleaner(config)
    if kind.per_token and clean.steps:
        raise UserError(f"task={kind.kind} reads the texts as they are. Leave out cleaning.steps=.")
    corpus = _corpus(config)
    positive = config["data"]["positive"]
    named = [] if positive in (None, "") else positive if isinstance(positive, list) else [positive]
    task = kind.of(corpus, list(map(str, named)))
    task.check(decision)
    path = check("data.unlabelled", config["data"]["unlabelled"], str | None)
    unlabelled = Unlabelled(path, corpus) if path else None
    taught = check("teacher", config["teacher"], str | None)
    teacher = Teacher(taught, corpus, unlabelled) if taught else None
    return Problem(corpus, clean, task, metric, decision, bool(weights), unlabelled, teacher)


def corpus_of(run: RunFolder) -> Corpus:
    """A finished run's data, read again from the files that its config names."""
    corpus = _corpus(run.read_config())
    if corpus.fingerprints != run.read_fingerprints():
        raise UserError(f"The data of {run.path} have changed. Restore the files.")
    return corpus


def _corpus(config: Config) -> Corpus:
    split = Split(**arguments("split", config["split"], Split))
    return load_corpus(load_source(config), split, task_class(config).gold())


def vocabulary_section(config: Config) -> str:
    """An encoder brings its own tokenizer, and a word model gets one with its vectors."""
    return "tokenizer" if is_encoder(config) else "vectors"


def is_encoder(config: Config) -> bool:
    return "tokenizer" in config


def task_class(config: Config) -> type[Task]:
    return TASKS[check("task", config["task"], Literal[tuple(TASKS)])]


def load_source(config: Config) -> Source:
    others = ("positive", "unlabelled", "batch_size", "max_length")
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
