"""From texts to a task's predictions, by one model's folds or by an ensemble of models."""

import copy
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from tweetclf.arrays import Floats
from tweetclf.inference.graph import Graph, Tick
from tweetclf.runs.model_folder import Manifest, Member, ModelFolder
from tweetclf.tasks.base import Task
from tweetclf.text.cleaning import Cleaner

_CHUNK = 20_000  # Texts whose tokens are held in memory at once.


class Folds:
    def __init__(self, members: Iterable[Member], clean: Cleaner, task: Task) -> None:
        self._clean, self._task = clean, task
        self._members = [(each.read_encoder(task.per_token), Graph(each)) for each in members]

    def __call__(self, texts: Sequence[str], tick: Tick | None = None) -> Floats:
        chunks = (texts[start : start + _CHUNK] for start in range(0, max(len(texts), 1), _CHUNK))
        return np.concatenate(
            [self._chunk(each, scaled(tick, len(each) / max(len(texts), 1))) for each in chunks]
        )

    def _chunk(self, texts: Sequence[str], tick: Tick | None) -> Floats:
        # Texts that are the same once cleaned need one prediction.
        numbers: dict[str, int] = {}
        rows = [numbers.setdefault(text, len(numbers)) for text in self._clean.lazily(texts)]
        distinct, logits = list(numbers), []
        for encode, graph in self._members:
            tokens = encode(distinct)
            logits.append(
                graph.logits(tokens, self._task.outputs, scaled(tick, 1 / len(self._members)))
            )
        return self._task.predict(logits, tokens, distinct)[np.array(rows, np.int64)]

    def fold(self, number: int) -> Self:
        one = copy.copy(self)
        one._members = [self._members[number - 1]]
        return one


class Blend:
    def __init__(self, parts: list["Scorer"], weights: list[float], task: Task) -> None:
        self._parts, self._weights, self._task = parts, weights, task

    def __call__(self, texts: Sequence[str], tick: Tick | None = None) -> Floats:
        each = [part(texts, scaled(tick, 1 / len(self._parts))) for part in self._parts]
        return self._task.adjust(np.average(each, axis=0, weights=self._weights))

    def fold(self, number: int) -> Self:
        return type(self)([part.fold(number) for part in self._parts], self._weights, self._task)


Scorer = Folds | Blend


def open_scorer(folder: ModelFolder, manifest: Manifest) -> Scorer:
    if manifest.weights is None:
        return Folds(folder.members(manifest.folds), Cleaner(**manifest.cleaning), manifest.task)
    parts = (folder.part(number + 1) for number in range(len(manifest.weights)))
    return Blend(
        [open_scorer(part, part.read()) for part in parts], manifest.weights, manifest.task
    )


def scaled(tick: Tick | None, factor: float) -> Tick | None:
    return None if tick is None else lambda done: tick(done * factor)
