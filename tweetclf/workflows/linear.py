"""Fitting a scikit-learn linear classifier on n-grams."""

import logging
import warnings
from typing import Any

import numpy as np
import onnx
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from tweetclf.data.partition import Fold
from tweetclf.errors import UserError
from tweetclf.inference.graph import Graph
from tweetclf.models.linear import linear_graph
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import Member
from tweetclf.text.ngrams import Ngrams
from tweetclf.training.cluster import is_leader
from tweetclf.training.tracking import Tracker
from tweetclf.workflows.job import Config, Problem, Reporter
from tweetclf.workflows.settings import arguments, bind

log = logging.getLogger(__name__)


class LinearJob:
    def __init__(self, config: Config, problem: Problem, fold: Fold) -> None:
        self.estimator = bind("model", config["model"])()
        try:  # scikit-learn checks its settings only when it fits.
            with warnings.catch_warnings(action="ignore"):
                clone(self.estimator).fit(np.eye(20), np.arange(20) % 2)
        except ValueError as error:
            raise UserError(f"scikit-learn refuses a model. setting: {error}") from None
        self.task, self.fold = problem.task, fold
        self.texts = problem.corpus.cleaned(problem.clean, fold.train)
        self.targets = problem.corpus.targets[fold.train]
        self.ngrams = Ngrams.fit(self.texts, **arguments("ngrams", config["ngrams"], Ngrams.fit))
        words, chars = len(self.ngrams.words), len(self.ngrams.chars)
        if not words + chars:
            raise UserError("No n-gram occurs often enough. Add rows, or lower ngrams.min_texts=.")
        log.info(f"Features: {words:,} word and {chars:,} character n-grams")

    def fit(self, run: RunFolder, tracker: Tracker, report: Reporter | None) -> dict[str, Any]:
        # The solver's vectors are too short for BLAS threads to repay their waiting.
        with threadpool_limits(1), warnings.catch_warnings(record=True) as caught:
            self.estimator.fit(self.ngrams.matrix(self.texts), self.targets)
        if any(each.category is ConvergenceWarning for each in caught):
            log.info("The solver stopped before it converged. Raise model.max_iter=.")
        if is_leader():
            run.write_history(self.fold.number, [])
        return {"device": "cpu"}

    def export(self, member: Member) -> None:
        member.write_ngrams(self.ngrams)
        onnx.save(linear_graph(self.estimator, len(self.task.labels)), member.graph)
        texts = self.texts[:20]
        logits = Graph(member.graph).logits(self.ngrams(texts), len(self.task.labels))
        saved = self.task.probabilities(logits)[:, self.estimator.classes_]
        if not np.allclose(
            saved, self.estimator.predict_proba(self.ngrams.matrix(texts)), atol=1e-4
        ):
            raise UserError(
                f"The probabilities of {type(self.estimator).__name__} are no softmax of its "
                "linear scores, so it cannot be saved. Choose another estimator."
            )
