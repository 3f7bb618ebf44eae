"""One training run, from a resolved config to a finished run folder."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from hydra.utils import get_class

from tweetclf.arrays import Floats
from tweetclf.data.corpus import Corpus
from tweetclf.inference.predictor import Predictor
from tweetclf.runs.folder import RunFolder, locked
from tweetclf.runs.model_folder import Manifest, ModelFolder
from tweetclf.tasks.base import Task
from tweetclf.training.cluster import is_leader
from tweetclf.training.tracking import Tracker
from tweetclf.workflows.evaluate import prediction_table, score_splits, validate, validate_quantised
from tweetclf.workflows.job import Job, Reporter
from tweetclf.workflows.problem import Config, Problem, load_problem
from tweetclf.workflows.recording import record, write_submission
from tweetclf.workflows.resuming import check_folder, check_same
from tweetclf.workflows.settings import bind, check

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finished:
    run: RunFolder
    metrics: dict[str, Any]
    wandb_folder: Path | None = None


def train(
    config: Config, sweep: str | None = None, report: Reporter | None = None, test: bool = True
) -> Finished | None:
    """`report` is given by a search. Returns None in a process that only helps to train."""
    run, resume = RunFolder(Path(config["out"])), check("resume", config["resume"], bool)
    job_class: type[Job] = get_class(config["job"])
    if not is_leader():
        if not run.model.exists():  # The leader skips a finished run too.
            problem = load_problem(config)
            for fold in problem.corpus.parts.folds:
                job_class(config, problem, fold).fit(run, Tracker(), None)
        return None

    check_folder(run, resume)
    quantise = check("quantise", config["quantise"], bool)
    tracker: Tracker = bind("logger", config["logger"])()
    timings = Counter[str]()
    # Faults in the settings or the data show up here, before anything is written.
    try:
        with _timed(timings, "read"):
            problem = load_problem(config)
        corpus, folds = problem.corpus, problem.corpus.parts.folds
        if resume and run.is_started():
            before = run.read_config(), run.read_fingerprints()
            check_same(run.path, before, (config, corpus.fingerprints))
        if run.model.exists():
            log.info(f"{run.path} is already finished")
            return Finished(run, run.read_metrics())
        with _timed(timings, "prepare"):
            job = job_class(config, problem, folds[0])
        if problem.unlabelled and not problem.unlabelled.is_used:
            log.info("data.unlabelled= is not used: it needs vectors=corpus or word2vec, or distil")
    except Exception:
        if sweep and not run.is_started():  # A sweep keeps a record of each of its jobs.
            with _opened(run, config, None, tracker, sweep):
                raise
        raise

    with _opened(run, config, problem, tracker, sweep):
        with run.finishing() as draft:
            fits, raws, seconds = list[dict[str, Any]](), [], 0.0
            for fold, member in zip(folds, draft.members(len(folds)), strict=True):
                if len(folds) > 1:
                    log.info(f"Fold {fold.number} of {len(folds)}")
                if fits:
                    del job  # Before the next one takes its memory.
                    with _timed(timings, "prepare"):
                        job = job_class(config, problem, fold)
                with _timed(timings, "train"):
                    fit = job.fit(run, tracker, report)
                with _timed(timings, "export"):
                    member.path.mkdir(parents=True)
                    job.export(member)
                    kept = _kept_score(run, fold.number, fit.pop("kept_step", None), problem.metric)
                    small = quantise and validate_quantised(job, member, problem, fold, kept)
                # A validation row is scored by the saved model of the one fold that never saw it.
                with _timed(timings, "evaluate"):
                    raw, taken = small or validate(member, problem, fold)
                fits.append({"train_rows": len(fold.train), **fit, "quantised": bool(small)})
                raws.append(raw)
                seconds += taken

            with _timed(timings, "evaluate"):
                task, predictions = _decide(draft, problem, raws)
                predictions |= _predict_test(run, draft, corpus) if test else {}
                scores = score_splits(task, corpus, predictions)
            if "val" in scores:
                scores["val"] |= {
                    "chose_epoch": _chose_epoch(run, config),
                    "chose_settings": report is not None,
                    "chose_calibration": task.is_calibrated,
                    "chose_thresholds": task.is_calibrated and problem.decision.threshold == "auto",
                }
            metrics = {
                **scores,
                "metric": problem.metric,
                "folds": fits,
                "texts_per_second": len(corpus.parts.val) / len(folds) / seconds or None,
                "timings": dict(timings),
                "fingerprints": corpus.fingerprints,
            }
            table = prediction_table(task, corpus, predictions)
            metrics = record(run, draft, metrics, table)
        # Only now, so that no fault of a logger can cost the model.
        for split in scores:
            tracker.log_scores(split, scores[split])
        tracker.log_predictions(table)
    return Finished(run, metrics, tracker.sync_folder)


def _decide(
    model: ModelFolder, problem: Problem, raws: list[Floats]
) -> tuple[Task, dict[str, Floats]]:
    """Fit calibration and thresholds to all folds' validation rows, and save them."""
    corpus, parts = problem.corpus, problem.corpus.parts
    raw = np.concatenate(raws)[np.concatenate([fold.val for fold in parts.folds]).argsort()]
    task = problem.task.tuned(corpus.targets[parts.val], raw, problem.metric, problem.decision)
    cleaning = asdict(problem.clean)
    model.write(Manifest(task, cleaning, corpus.columns, len(parts.folds), header=corpus.header))
    return task, {"val": task.adjust(raw)}


def _chose_epoch(run: RunFolder, config: Config) -> bool:
    epochs = run.read_history().groupby("fold").size()
    return bool((epochs > 1).any()) and config["schedule"].get("keep") != "last"


def _kept_score(run: RunFolder, fold: int, step: int | None, metric: str) -> float | None:
    """The validation score of the weights that training kept."""
    points = run.read_history().query("fold == @fold and step == @step").get(f"val_{metric}")
    return None if points is None or points.isna().all() else float(points.iloc[-1])


def score_test(run: RunFolder, corpus: Corpus) -> Finished:
    """Add the test rows to a run that was trained with `test=False`."""
    task, metrics, table = run.model.read().task, run.read_metrics(), run.read_predictions()
    predictions = {"val": table[task.prediction_columns].to_numpy(float)}
    predictions |= _predict_test(run, run.model, corpus)
    metrics = score_splits(task, corpus, predictions) | metrics
    return Finished(
        run, record(run, run.model, metrics, prediction_table(task, corpus, predictions))
    )


def _predict_test(run: RunFolder, model: ModelFolder, corpus: Corpus) -> dict[str, Floats]:
    write_submission(run, model, corpus)
    rows = corpus.parts.test
    return {"test": Predictor(model).score(corpus.texts(rows))} if len(rows) else {}


@contextmanager
def _opened(
    run: RunFolder, config: Config, problem: Problem | None, tracker: Tracker, sweep: str | None
) -> Iterator[None]:
    with locked(run.path):
        check_folder(run, config["resume"])  # Another run may have got here first.
        run.start(config, problem and problem.corpus.fingerprints, config["resume"])
        with tracker.tracking(run.path, config, sweep):
            yield


@contextmanager
def _timed(timings: Any, step: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    timings[step] += time.perf_counter() - started
