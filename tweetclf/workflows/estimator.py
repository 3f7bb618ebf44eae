"""Fitting a scikit-learn classifier, linear or of trees, on n-grams."""

import logging
import warnings
from typing import Any

import numpy as np
import onnx
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from tweetclf.data.partition import Fold
from tweetclf.errors import UserError
from tweetclf.inference.graph import Graph
from tweetclf.models.estimators import Fitted, to_graph
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import Member
from tweetclf.tasks.classification import Classification
from tweetclf.text.hashing import HashedWords
from tweetclf.text.ngrams import Ngrams
from tweetclf.training.cluster import is_leader
from tweetclf.training.tracking import Tracker
from tweetclf.workflows.job import Reporter
from tweetclf.workflows.problem import Config, Problem
from tweetclf.workflows.settings import arguments, bind

log = logging.getLogger(__name__)

_CHUNK = 20_000
_LEAST_SHARE = 0.02


class EstimatorJob:
    def __init__(self, config: Config, problem: Problem, fold: Fold) -> None:
        if not isinstance(problem.task, Classification):
            raise UserError(f"task={problem.task.kind} needs an encoder, such as model=minilm.")
        self.estimator = bind("model", config["model"])()
        if not hasattr(self.estimator, "predict_proba"):
            raise UserError(
                f"{type(self.estimator).__name__} gives no probabilities. Choose another estimator."
            )
        try:  # scikit-learn checks its settings only when it fits.
            with warnings.catch_warnings(action="ignore"):
                clone(self.estimator).fit(sparse.eye(20, format="csr"), np.arange(20) % 2)
        except (ValueError, TypeError) as error:
            raise UserError(f"scikit-learn refuses a model. setting: {error}") from None
        self.task, self.fold, self.lesson = problem.task, fold, problem.training(fold)
        section = "hashing" if "hashing" in config else "ngrams"
        fit_features: Any = {"hashing": HashedWords.fit, "ngrams": Ngrams.fit}[section]
        self.features = fit_features(
            self.lesson.texts, **arguments(section, config[section], fit_features)
        )
        if not len(self.features):
            raise UserError(
                f"No n-gram occurs often enough. Add rows, or lower {section}.min_texts=."
            )
        log.info(f"Features: {len(self.features):,}")

    def fit(self, run: RunFolder, tracker: Tracker, report: Reporter | None) -> dict[str, Any]:
        features, self.fits = self._matrix(self.lesson.texts), []
        # The solver's vectors are too short for BLAS threads to repay their waiting.
        with threadpool_limits(1), warnings.catch_warnings(record=True) as caught:
            soft = None if self.lesson.soft is None else self.task.shares(self.lesson.soft)
            for number, (targets, to_logits) in enumerate(self.task.problems(self.lesson.targets)):
                rows, weights = features, None
                if soft is not None:  # A row stands once for each class, with the teacher's weight.
                    shares = soft[number]
                    places, targets = np.nonzero(shares >= _LEAST_SHARE)
                    rows, weights = features[places], shares[places, targets]
                if self.lesson.balanced:
                    weights = np.ones(len(targets)) if weights is None else weights
                    weights = weights / np.bincount(targets, weights)[targets]
                    weights *= len(self.lesson.texts) / weights.sum()
                classes, estimator = np.unique(targets), None
                if len(classes) > 1:
                    given = {} if weights is None else {"sample_weight": weights}
                    estimator = clone(self.estimator).fit(rows, targets, **given)
                self.fits.append(Fitted(estimator, classes, to_logits))
        if any(each.category is ConvergenceWarning for each in caught):
            log.info("The solver stopped before it converged. Raise model.max_iter=.")
        if is_leader():
            run.write_history(self.fold.number, [])
        return {"device": "cpu"}

    def export(self, member: Member) -> None:
        member.write_features(self.features)
        graph, floor = to_graph(self.fits, len(self.features))
        onnx.save(graph, member.graph)
        texts = self.lesson.texts[:20]
        saved = Graph(member).logits(self.features(texts), self.task.outputs)
        fitted = sum((fit.logits(self._matrix(texts), floor) for fit in self.fits), 0 * saved)
        if not np.allclose(self.task.link(saved), self.task.link(fitted), atol=1e-4):
            raise UserError(
                f"The ONNX form of {type(self.estimator).__name__} gives other probabilities than "
                "it does, so it cannot be saved. Choose another estimator."
            )

    def shrink(self, member: Member, smaller: Member) -> bool:
        return False

    def _matrix(self, texts: list[str]) -> sparse.csr_array:
        blocks = []
        for start in range(0, len(texts), _CHUNK):
            bag = self.features(texts[start : start + _CHUNK])
            ends = np.append(0, bag.lengths.cumsum()).astype(np.int32)
            shape = len(bag), len(self.features)
            blocks.append(sparse.csr_array((bag.weights, bag.ids.astype(np.int32), ends), shape))
        matrix = sparse.vstack(blocks, format="csr")
        matrix.sum_duplicates()
        return matrix
