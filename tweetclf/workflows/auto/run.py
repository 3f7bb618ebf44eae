"""From a file and a budget to a tested winner."""

import logging
import shutil
import time
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from tweetclf.config.composing import compose
from tweetclf.config.files import CONF
from tweetclf.config.overrides import keys_of
from tweetclf.errors import UserError, describe, listing
from tweetclf.reports.comparison.leaderboard import rank
from tweetclf.reports.comparison.results import read_result
from tweetclf.reports.comparison.verdict import verdict
from tweetclf.runs.folder import RunFolder, is_empty, locked
from tweetclf.runs.parents import AutoFolder
from tweetclf.tasks.classification import Classification
from tweetclf.workflows.auto.planning import (
    Candidate,
    Planner,
    Size,
    Step,
    measure_size,
    measure_speed,
)
from tweetclf.workflows.auto.worker import Worker, latency_ms, train_candidate
from tweetclf.workflows.compare import Comparison, compare
from tweetclf.workflows.ensemble import ensemble
from tweetclf.workflows.problem import Problem, load_problem
from tweetclf.workflows.train import Finished, score_test

log = logging.getLogger(__name__)

TEST_SHARE = 0.15
_VECTORS = ("vectors", "vectors.path", "vectors.url")
_GRACE = 1.07  # A candidate that is nearly done is worth a small overrun.
_CLOSING_SECONDS = 4  # For the ensemble, the comparison and the dashboard.


@dataclass(frozen=True)
class Limits:
    deadline: float  # By time.monotonic.
    latency_ms: float | None = None
    size_mb: float | None = None


@dataclass(frozen=True)
class Outcome:
    best: Finished
    verdict: str
    skipped: dict[str, str]  # The reason, by name.
    comparison: Comparison


@dataclass
class _Contest:
    folder: AutoFolder
    problem: Problem
    limits: Limits
    allowed: list[RunFolder] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    tried: int = 0

    def admit(self, run: RunFolder) -> None:
        """A finished run is kept only if it is within the user's limits."""
        size, limits, corpus = run.model.size() / 1e6, self.limits, self.problem.corpus
        latency = limits.latency_ms and latency_ms(run.path, corpus.texts(corpus.parts.val))
        if limits.size_mb and size > limits.size_mb:
            self.drop(run, f"{size:,.1f} MB is over max_size_mb")
        elif latency and limits.latency_ms and latency > limits.latency_ms:
            self.drop(run, f"{latency:,.2f} ms is over max_latency_ms")
        else:
            self.allowed.append(run)

    def drop(self, run: RunFolder, reason: str) -> None:
        log.info(f"Skipped {run.path.name}: {reason}")
        self.skipped[run.path.name] = reason
        shutil.rmtree(run.path, ignore_errors=True)


def auto(overrides: list[str], out: Path, limits: Limits) -> Outcome:
    """`overrides` are keys of `train`, which every candidate gets."""
    if not is_empty(out):
        raise UserError(f"out={out} is already in use. Give a new or empty folder.")
    overrides, problem = _with_test(overrides)
    size = measure_size(problem)
    contest = _Contest(AutoFolder(out), problem, limits)
    candidates = _candidates(overrides, size, contest)
    with locked(out):
        _train_all(candidates, size, contest)
        if not contest.allowed:
            reasons = listing(f"{name}: {reason}" for name, reason in contest.skipped.items())
            raise UserError(f"No candidate is left ({reasons}). Raise the budget or the limits.")
        if len(contest.allowed) > 1 and isinstance(problem.task, Classification):
            together = contest.folder.run("ensemble")
            ensemble([run.path for run in contest.allowed], together.path, problem.decision)
            if len(together.model.read().weights or []) > 1:
                contest.admit(together)
            else:
                contest.drop(together, "one model got all the weight")
        # Only now, with the winner chosen, are the test rows touched.
        board = rank([read_result(run.path.name, run) for run in contest.allowed])
        best = score_test(board.runs[0].folder, problem.corpus)
        said = verdict(board, read_result(best.run.path.name, best.run))
        contest.folder.write_summary(
            {"best": best.run.path.name, "verdict": said, "skipped": contest.skipped}
        )
    return Outcome(best, said, contest.skipped, compare([out], None, []))


def _with_test(overrides: list[str]) -> tuple[list[str], Problem]:
    """Set test rows aside, unless the user has decided on them. A labelled test file wins."""
    given = keys_of(overrides)
    if chosen := [
        key for key in given if key.startswith(("model", "experiment", "search", "resume"))
    ]:
        raise UserError(
            f"auto chooses its own models, so leave out {chosen[0]}=, or use tweetclf train."
        )
    defaults = {"split.test": TEST_SHARE, "logger": "none"}
    overrides = [
        *(f"{key}={value}" for key, value in defaults.items() if key not in given),
        *overrides,
    ]
    problem = load_problem(compose(overrides))
    if not len(problem.corpus.parts.val):
        raise UserError("auto needs validation rows to choose by. Set split.val= above 0.")
    return overrides, problem


def _candidates(overrides: list[str], size: Size, contest: _Contest) -> list[Candidate]:
    language = "english" if size.english else "other"
    log.info(f"The texts are {'mostly' if size.english else 'not'} English")
    listed: dict[str, Any] = yaml.safe_load((CONF / "auto.yaml").read_bytes())["candidates"]
    own_vectors = not keys_of(overrides).isdisjoint(_VECTORS)
    candidates = []
    for name, about in listed.items():
        if about["language"] not in ("any", language):
            continue
        keys = [
            key
            for key in about.pop("keys").split()
            if not (own_vectors and key.startswith("vectors"))
        ]
        config = compose([*keys, f"name={name}", *overrides]) | {
            "out": str(contest.folder.run(name).path.absolute())
        }
        candidate = Candidate(name, config, **about)
        if contest.problem.task.per_token and not candidate.is_encoder:
            continue
        if candidate.size > (contest.limits.size_mb or candidate.size) and (
            candidate.is_encoder or not own_vectors
        ):
            contest.skipped[name] = f"{candidate.size:,} MB is over max_size_mb"
        else:
            candidates.append(candidate)
    return candidates


def _train_all(candidates: list[Candidate], size: Size, contest: _Contest) -> None:
    planner, worker = Planner(size, measure_speed()), Worker()
    reserved = _CLOSING_SECONDS + 0.0
    try:
        while candidates:
            left = contest.limits.deadline - time.monotonic() - reserved
            # Baselines come before any plan. The first has no time limit, so there is an answer.
            least = planner.step(candidates[0], candidates[0].epochs(size)[-1])
            first = next(iter(planner.plan(candidates[:1], left)), least)
            is_first = not contest.tried
            if is_first or (first.candidate.language == "any" and first.seconds <= left):
                step = first
            elif steps := planner.plan(candidates, left):
                step = steps[0]
            else:
                break
            candidates = [each for each in candidates if each is not step.candidate]
            if _train(
                step, None if is_first else _GRACE * (left - step.reserve), planner, worker, contest
            ):
                reserved += step.reserve
    finally:
        worker.close()
    for each in candidates:
        needed = planner.step(each, each.epochs(size)[-1])
        contest.skipped[each.name] = (
            f"it needs about {needed.seconds + needed.reserve:,.0f} s, which were not left"
        )


def _train(
    step: Step, seconds: float | None, planner: Planner, worker: Worker, contest: _Contest
) -> bool:
    name, config = step.candidate.name, step.candidate.config
    run, started = contest.folder.run(name), time.monotonic()
    contest.tried += 1
    log.info(f"\nCandidate {name}: about {step.seconds:,.0f} s")
    if "trainer" in config:
        config["trainer"] |= {"max_epochs": step.epochs}
    try:
        planner.gpu |= worker(seconds, train_candidate, config, log.isEnabledFor(logging.INFO))
    except TimeoutError:
        contest.drop(run, "the time ran out")
    except BrokenExecutor:
        contest.drop(run, "its process was killed, perhaps for lack of memory")
    except UserError as error:
        contest.drop(run, str(error).partition(". ")[0])  # The remedy is for `train`.
    except Exception as error:  # Such as a GPU without memory: the cheaper runs still stand.
        contest.drop(run, describe(error) or repr(error)[:200])
    else:
        # Estimated anew, as it is only now known whether there is a GPU.
        planner.learn(
            planner.step(step.candidate, step.epochs), run.read_metrics()["timings"]["train"]
        )
        log.info(f"{name} took {time.monotonic() - started:,.0f} s")
        contest.admit(run)
    return run.model.exists()
