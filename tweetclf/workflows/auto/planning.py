"""Which candidates suit the data, and which of them fit in the time that is left."""

import math
import re
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tweetclf.errors import UserError
from tweetclf.text.lists import NLTK_ENGLISH
from tweetclf.text.words import WordSplitter
from tweetclf.training.schedule import Schedule
from tweetclf.workflows.problem import Config, Problem, is_encoder

_REFERENCE_FLOPS = 80e9
_GPU_GAIN = 15  # A cautious guess, which the first encoder's real time then corrects.
_ENGLISH = 0.12  # The share of English stop words above which texts are taken for English.
_PIECES_PER_WORD = 1.3
_SAMPLE = 2000
_FORWARD = 0.45  # Predicting a token, as a share of training on it.
_LATER_EPOCH = 0.78  # Frozen layers run only once.


class Size(NamedTuple):
    english: bool
    words: float  # In a text.
    folds: int
    train: int  # Rows of one fold.
    val: int
    unseen: int  # The rows that the winner must still predict.


@dataclass(frozen=True)
class Candidate:
    name: str
    config: Config
    language: str
    cost: float
    setup: float
    size: float

    @property
    def is_encoder(self) -> bool:
        return is_encoder(self.config)

    def epochs(self, size: Size) -> list[int]:
        """The numbers of epochs that it may be given, from its own default down."""
        if "schedule" not in self.config:
            return [1]
        if (given := self.config["trainer"]["max_epochs"]) != "auto":
            return [given]
        batches = math.ceil(size.train / self.config["data"]["batch_size"])
        usual = Schedule(**self.config["schedule"]).epochs(batches)
        return list(range(usual, (usual - 1) // 3, -1))


class Step(NamedTuple):
    candidate: Candidate
    epochs: int
    seconds: float
    training: float  # The part of `seconds` that grows with the epochs.
    reserve: float  # For predicting the unseen rows, if it wins.


class Planner:
    def __init__(self, size: Size, speed: float) -> None:
        """`speed` is this machine's, in reference cores."""
        self._size, self._speed = size, speed
        self.gpu = False  # Known once a neural model has trained.
        # Real time over estimate, by whether the candidate is an encoder.
        self._slowness = {False: 1.0, True: 1.0}

    def plan(self, candidates: list[Candidate], seconds: float) -> list[Step]:
        """The strongest get their time first, and the cheapest run first."""
        steps = []
        for candidate in reversed(candidates):
            options = (self.step(candidate, epochs) for epochs in candidate.epochs(self._size))
            if step := next((s for s in options if s.seconds + s.reserve <= seconds), None):
                steps.append(step)
                seconds -= step.seconds + step.reserve
        return sorted(steps, key=lambda step: step.candidate.cost)

    def step(self, candidate: Candidate, epochs: int) -> Step:
        size, large = self._size, candidate.is_encoder
        tokens = size.words * _PIECES_PER_WORD if large else size.words
        tokens = min(tokens, candidate.config["data"].get("max_length", tokens))
        # Small models gain little from more cores.
        row = tokens * candidate.cost / 1e6 / (self._speed if large else min(self._speed, 1.3))
        passes = 1 + (epochs - 1) * (_LATER_EPOCH if large else 1)
        pace = self._slowness[large] / (_GPU_GAIN if self.gpu and large else 1)
        training = (size.train + size.val * _FORWARD) * passes * row * pace
        predicting = row * _FORWARD * (0.7 if large else 0.3)
        seconds = size.folds * (candidate.setup + training + size.val * predicting)
        return Step(
            candidate,
            epochs,
            seconds,
            size.folds * training,
            size.folds * (size.unseen * predicting + candidate.setup / 10),
        )

    def learn(self, step: Step, seconds: float) -> None:
        """From the real time of a step's training. One of a few seconds says little."""
        if "schedule" in step.candidate.config:
            self._slowness[step.candidate.is_encoder] *= (seconds + 10) / (step.training + 10)


def measure_size(problem: Problem) -> Size:
    corpus, fold = problem.corpus, problem.corpus.parts.folds[0]
    texts = problem.clean(corpus.texts(fold.train[:: 1 + len(fold.train) // _SAMPLE]))
    counts = WordSplitter(lower=True).count(texts)
    letters = sum(n for word, n in counts.items() if word.isalpha())
    english = sum(counts[word] for word in NLTK_ENGLISH if len(word) > 1) > _ENGLISH * letters
    submitted = 0 if corpus.unlabelled_test is None else len(corpus.unlabelled_test)
    unseen = len(corpus.parts.test) + submitted
    words = counts.total() / len(texts)
    return Size(english, words, len(corpus.parts.folds), len(fold.train), len(fold.val), unseen)


def measure_speed() -> float:
    """From a matrix product like an encoder's, in reference cores."""
    left, right, times = np.ones((768, 768), "f4"), np.ones((768, 3072), "f4"), []
    for _ in range(7):
        started = time.perf_counter()
        left @ right
        times.append(time.perf_counter() - started)
    return 2 * left.size * right.shape[1] / float(np.median(times)) / _REFERENCE_FLOPS


def parse_budget(budget: Any) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(s|m|min|h)", str(budget).strip().lower())
    if not match or not float(match[1]):
        raise UserError(f"budget={budget} is not a time. Write it as 90s, 10m or 2h.")
    return float(match[1]) * {"s": 1, "m": 60, "h": 3600}[match[2][0]]
