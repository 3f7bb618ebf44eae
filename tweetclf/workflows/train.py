"""One training run, from a resolved config to a finished run folder."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hydra.utils import get_class

from tweetclf import __version__
from tweetclf.runs.folder import RunFolder, locked
from tweetclf.runs.model_folder import Manifest
from tweetclf.training.cluster import is_leader
from tweetclf.training.tracking import Tracker
from tweetclf.workflows.evaluate import evaluate
from tweetclf.workflows.job import Config, Job, Problem, Reporter, load_problem
from tweetclf.workflows.resuming import check_folder, check_same
from tweetclf.workflows.settings import bind, check

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finished:
    run: RunFolder
    metrics: dict[str, Any]
    wandb_folder: Path | None = None


def train(
    config: Config, sweep: str | None = None, report: Reporter | None = None
) -> Finished | None:
    """`report` is given by a search. Returns None in a process that only helps to train."""
    run, resume = RunFolder(Path(config["out"])), check("resume", config["resume"], bool)
    job_class: type[Job] = get_class(config["job"])
    if not is_leader():
        problem = load_problem(config)
        for fold in problem.corpus.parts.folds:
            job_class(config, problem, fold).fit(run, Tracker(), None)
        return None

    check_folder(run, resume)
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
    except Exception:
        if sweep and not run.is_started():  # A sweep keeps a record of each of its jobs.
            with _opened(run, config, None, tracker, sweep):
                raise
        raise

    with _opened(run, config, problem, tracker, sweep), run.finishing() as draft:
        manifest = Manifest(
            problem.task, asdict(problem.clean), corpus.columns._asdict(), len(folds)
        )
        fits: list[dict[str, Any]] = []
        for fold, member in zip(folds, draft.create(manifest), strict=True):
            if len(folds) > 1:
                log.info(f"Fold {fold.number} of {len(folds)}")
            if fits:
                with _timed(timings, "prepare"):
                    job = job_class(config, problem, fold)
            with _timed(timings, "train"):
                fits.append(job.fit(run, tracker, report))
            with _timed(timings, "export"):
                job.export(member)

        # The scores are the saved model's, from the code that will predict with it.
        with _timed(timings, "evaluate"):
            predictions, scores, speed = evaluate(draft, corpus, run.submission)
        if "val" in scores:
            scores["val"]["chose_epoch"] = any(
                len(points) > 1 for _, points in run.read_history().groupby("fold")
            )
            scores["val"]["chose_settings"] = report is not None
        task = problem.task
        metrics = {
            **scores,
            "metric": config["metric"],
            "positive": [task.labels[number] for number in task.positive],
            "folds": [
                {"train_rows": len(fold.train), **fit}
                for fold, fit in zip(folds, fits, strict=True)
            ],
            "model_bytes": draft.size(),
            "texts_per_second": speed,
            "timings": dict(timings),
            "fingerprints": corpus.fingerprints,
            "tweetclf": __version__,
        }
        run.write_predictions(predictions)
        run.write_metrics(metrics)
        for split in scores:
            tracker.log_scores(split, scores[split])
        tracker.log_predictions(predictions)
    return Finished(run, metrics, tracker.sync_folder)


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
