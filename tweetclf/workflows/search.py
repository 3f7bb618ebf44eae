"""Searching a model's settings with Optuna."""

import copy
import logging
import operator
import shutil
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import optuna
from filelock import FileLock
from optuna.trial import TrialState
from sqlalchemy.exc import DBAPIError

from tweetclf.errors import Diverged, Pruned, UserError, first_line
from tweetclf.messages import show_log
from tweetclf.ranges import Count, Whole
from tweetclf.runs.folder import is_empty, locked
from tweetclf.runs.parents import SearchFolder
from tweetclf.tasks.base import sign
from tweetclf.training.cluster import launched_outside
from tweetclf.workflows.problem import Config, load_problem
from tweetclf.workflows.resuming import check_same
from tweetclf.workflows.settings import check
from tweetclf.workflows.space import Space, defaults, read_space
from tweetclf.workflows.train import Finished, train

log = logging.getLogger(__name__)

_STEPS_PER_FOLD = 10_000
_OUTCOMES = {TrialState.COMPLETE: "finished", TrialState.PRUNED: "pruned"}


def search(config: Config, fixed: Collection[str]) -> Finished:
    """Return the best trial. The keys in `fixed` keep their values."""
    trials = check("search.trials", config["search"]["trials"], Count)
    workers = check("search.workers", config["search"]["workers"], Count)
    check("seed", config["seed"], Whole)
    if launched_outside() or config.get("trainer", {}).get("num_nodes", 1) != 1:
        raise UserError("A search runs on one machine, from one command. Use search.workers=.")
    space = read_space(config, fixed)
    folder = SearchFolder(Path(config["out"]))
    if not (is_empty(folder.path) or (config["resume"] and folder.storage.exists())):
        raise UserError(
            f"out={folder.path} is already in use. Give a new folder, or add resume=true to go on "
            "with the search in it."
        )
    corpus = load_problem(config).corpus
    if not len(corpus.parts.val):
        raise UserError("A search needs validation rows to choose by. Set split.val= above 0.")

    with locked(folder.path), _storage_faults(folder):
        study = _study(folder, config)
        now = config, corpus.fingerprints
        if any(map(_is_done, study.trials)):
            check_same(folder.path, study.user_attrs["started"], now)
        study.set_user_attr("started", now)
        for trial in study.get_trials(states=[TrialState.RUNNING]):  # Their process died.
            study.tell(trial.number, state=TrialState.FAIL)
            shutil.rmtree(folder.trial(trial.number).path, ignore_errors=True)
        done = sum(map(_is_done, study.trials))
        if not done and not study.get_trials(states=[TrialState.WAITING]):
            study.enqueue_trial(defaults(config, space))
        shares = [
            len(share) for share in np.array_split(range(done, trials), workers) if len(share)
        ]
        # The seeds move on with the study, or a resumed search would draw the same points again.
        seeds = np.random.SeedSequence([config["seed"], len(study.trials)]).generate_state(workers)
        joblib.Parallel(max(len(shares), 1))(
            joblib.delayed(_work)(config, space, share, int(seed), log.isEnabledFor(logging.INFO))
            for share, seed in zip(shares, seeds, strict=False)
        )
        if not study.get_trials(states=[TrialState.COMPLETE]):
            raise UserError("Every trial's loss was not finite. Lower search.space.model.lr.high=.")
        folder.write_summary(_summary(study, config["metric"]))
    return Finished(folder.best(), folder.best().read_metrics())


@contextmanager
def _storage_faults(folder: SearchFolder) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, optuna.exceptions.StorageInternalError) as error:
        reason = first_line(error.__cause__ or error)
        raise UserError(
            f"{folder.storage} cannot be used ({reason}). Make room on its disk and add "
            "resume=true, or give another out=."
        ) from None


def _study(folder: SearchFolder, config: Config, seed: int = 0) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # The path is given apart from the URL, in which ? and % would be syntax.
    path = str(folder.storage.absolute())
    options = {"creator": lambda: sqlite3.connect(path, timeout=60, check_same_thread=False)}
    return optuna.create_study(
        storage=optuna.storages.RDBStorage("sqlite://", engine_kwargs=options),
        study_name="search",
        direction="maximize" if sign(config["metric"]) > 0 else "minimize",
        sampler=optuna.samplers.TPESampler(seed=seed),
        pruner=optuna.pruners.MedianPruner(n_warmup_steps=3),
        load_if_exists=True,
    )


def _work(config: Config, space: Space, trials: int, seed: int, verbose: bool) -> None:
    if verbose and not log.isEnabledFor(logging.INFO):  # A new process.
        show_log()
    folder = SearchFolder(Path(config["out"]))
    study = _study(folder, config, seed)
    for _ in range(trials):
        with FileLock(folder.asking):  # SQLite locks no rows, so two could take the queued trial.
            trial = study.ask(space)
        run = folder.trial(trial.number)
        shown = " ".join(f"{key}={value}" for key, value in _rounded(trial.params).items())
        log.info(f"\nTrial {trial.number}: {shown}")
        try:
            score = _try(config, trial, run.path)
        except (Pruned, Diverged) as stop:
            log.info(f"Trial {trial.number}: {stop}")
            shutil.rmtree(run.path, ignore_errors=True)
            trial.set_user_attr("diverged", isinstance(stop, Diverged))
            study.tell(
                trial, state=TrialState.PRUNED if isinstance(stop, Pruned) else TrialState.FAIL
            )
        else:
            log.info(f"Trial {trial.number}: {config['metric']} {score:.3f}")
            run.drop_checkpoints()
            study.tell(trial, score)


def _try(base: Config, trial: optuna.Trial, out: Path) -> float:
    config: Any = copy.deepcopy(base) | {"out": str(out), "resume": False}
    config["search"]["trials"] = 0  # Repeating a trial's config repeats that trial alone.
    for key, value in _rounded(trial.params).items():
        *sections, name = key.split(".")
        reduce(operator.getitem, sections, config)[name] = value

    def report(fold: int, epoch: int, score: float) -> None:
        trial.report(score, (fold - 1) * _STEPS_PER_FOLD + epoch)
        if trial.should_prune():
            raise Pruned(f"pruned after epoch {epoch}")

    finished = train(config, sweep=out.absolute().parent.name, report=report)
    assert finished is not None
    return float(finished.metrics["val"][config["metric"]])


def _rounded(settings: dict[str, Any]) -> dict[str, Any]:
    """Three digits, so that the settings that are shown are the settings that were used."""
    return {k: float(f"{v:.3g}") if isinstance(v, float) else v for k, v in settings.items()}


def _is_done(trial: optuna.trial.FrozenTrial) -> bool:
    """An interrupted trial does not count towards `search.trials`."""
    return trial.state in _OUTCOMES or trial.user_attrs.get("diverged", False)


def _summary(study: optuna.Study, metric: str) -> dict[str, Any]:
    finished = study.get_trials(states=[TrialState.COMPLETE])
    varies = len({trial.value for trial in finished}) > 1 and len(finished) >= 5
    return {
        "metric": metric,
        "best_trial": study.best_trial.number,
        "importances": optuna.importance.get_param_importances(study) if varies else {},
        "trials": [
            {
                "number": trial.number,
                "outcome": _OUTCOMES.get(trial.state, "diverged"),
                "score": trial.value,
                "settings": _rounded(trial.params),
            }
            for trial in filter(_is_done, study.trials)
        ],
    }
