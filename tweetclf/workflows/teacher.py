"""Having a trained model label more texts for another to learn from."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import tweetclf
from tweetclf.data.corpus import Corpus
from tweetclf.data.partition import Fold
from tweetclf.errors import UserError
from tweetclf.progress import Bar
from tweetclf.runs.finding import find_run
from tweetclf.tasks.lesson import Lesson
from tweetclf.text.cleaning import Cleaner
from tweetclf.workflows.unlabelled import Unlabelled


class Teacher:
    def __init__(self, path: str, corpus: Corpus, unlabelled: Unlabelled | None) -> None:
        if unlabelled is None:
            raise UserError(
                "A teacher needs texts to label. Set data.unlabelled= to a file of them."
            )
        self._model, self._unlabelled = tweetclf.load(path), unlabelled
        self._task, run = self._model.classifier("Distilling"), find_run(Path(path).expanduser())
        # A teacher that has trained on the student's held-out rows would pass their labels on.
        if (
            run.read_fingerprints() != corpus.fingerprints
            or self._model.columns.extra != corpus.columns.extra
        ):
            raise UserError(
                f"The teacher {path} was trained on other data or another split. Give its run "
                "folder, leave the data. and split. keys as they were, and its files unchanged."
            )

    def extend(self, lesson: Lesson, fold: Fold, clean: Cleaner) -> Lesson:
        """Labelled rows keep their labels. Only this fold's teacher has not seen its rows."""
        texts, task = self._unlabelled.texts(fold), self._task
        with Bar("The teacher labels", len(texts)) as bar:
            taught = self._model.fold(fold.number).score(texts, bar.advance)
        return replace(
            lesson,
            texts=lesson.texts + clean(texts),
            targets=np.concatenate([lesson.targets, task.choose(taught)]),
            soft=np.concatenate([task.marks(lesson.targets), taught]),
        )
