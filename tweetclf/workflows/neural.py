"""Building a neural model, its DataModule and its Trainer settings from a config."""

import gc
from functools import partial
from typing import Any

import pytorch_lightning as pl

from tweetclf.data.partition import Fold
from tweetclf.errors import UserError
from tweetclf.ranges import Count, Whole
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import Member
from tweetclf.training.datamodule import TweetDataModule
from tweetclf.training.export import export
from tweetclf.training.fitting import RESERVED, fit
from tweetclf.training.hardware import Gpus, choose_hardware
from tweetclf.training.quantising import quantise
from tweetclf.training.schedule import Schedule
from tweetclf.training.scoring import Judge, Point, Scorer
from tweetclf.training.tracking import Tracker
from tweetclf.workflows.job import Reporter
from tweetclf.workflows.problem import Config, Problem, vocabulary_section
from tweetclf.workflows.settings import arguments, bind, check, takes

_WIDE = 200  # From this many dimensions, a word model gains from bf16 on a CPU.


class NeuralJob:
    def __init__(self, config: Config, problem: Problem, fold: Fold) -> None:
        # Every setting is checked before the vectors or the encoder are fetched.
        seed = check("seed", config["seed"], Whole)
        build_model = bind("model", config["model"])
        model_class: Any = build_model.func
        self.options = _trainer_options(config["trainer"], model_class.is_large)
        self.schedule = Schedule(**arguments("schedule", config["schedule"], Schedule))
        self.fold, self.folds, task = fold.number, len(problem.corpus.parts.folds), problem.task
        head = {"outputs": task.outputs, **({"per_token": True} if task.per_token else {})}
        if not all(takes(model_class, name) for name in head):
            raise UserError(f"task={task.kind} needs an encoder, such as model=minilm.")
        batching = {key: config["data"][key] for key in ("batch_size", "max_length")}
        section = vocabulary_section(config)
        vocabulary = bind(section, config[section])
        # With a teacher, those texts are among the training texts already.
        if problem.unlabelled and not problem.teacher and takes(vocabulary.func, "others"):
            vocabulary = partial(vocabulary, others=problem.clean(problem.unlabelled.texts(fold)))

        val = problem.validation(fold)
        self.data = TweetDataModule(
            task,
            problem.training(fold),
            val,
            vocabulary,
            seed=seed,
            **arguments("data", batching, TweetDataModule),
        )
        self.judge = Judge(task, val, self.data.val.tokens, problem.metric, problem.decision)
        if model_class.is_large:
            gc.collect()  # An earlier fold's or job's model and its Trainer hold each other.
        pl.seed_everything(seed, verbose=False)
        self.model = build_model(**head, **self.data.model_arguments())
        self.model.loss = task.loss
        if (table := self.data.vocabulary.table) is not None and table.shape[1] >= _WIDE:
            self.options = _trainer_options(config["trainer"], cpu_bf16=True)

    def fit(self, run: RunFolder, tracker: Tracker, report: Reporter | None) -> dict[str, Any]:
        alone = self.options["devices"] == 1  # One worker of several could not stop the others.
        metric = self.judge.metric
        on_point = partial(_record, run, self.fold, metric, report if alone else None)
        prefix = f"fold_{self.fold}/" if self.folds > 1 else ""
        scorer = Scorer(self.judge, prefix, on_point)
        checkpoints, logger = run.checkpoints(self.fold, self.folds), tracker.lightning_logger()
        return fit(
            self.model,
            self.data,
            scorer,
            checkpoints,
            self.schedule,
            logger,
            self.options,
            self.folds,
        )

    def export(self, member: Member) -> None:
        member.write_tokenizer(self.data.vocabulary.tokenizer)
        export(self.model, self.data.train.tokens, member)

    def shrink(self, member: Member, smaller: Member) -> bool:
        if not self.model.is_large:
            return False
        smaller.write_tokenizer(self.data.vocabulary.tokenizer)
        return quantise(member.graph, smaller.graph, self.data.train.tokens)


def _record(
    run: RunFolder, fold: int, metric: str, report: Reporter | None, history: list[Point]
) -> None:
    run.write_history(fold, history)
    if report and (score := history[-1].get(f"val_{metric}")) is not None:
        report(fold, len(history), score)


def _trainer_options(values: dict[str, Any], cpu_bf16: bool) -> dict[str, Any]:
    given = {key: value for key, value in values.items() if value != "auto"}
    if given.get("strategy") in ("ddp", "ddp_spawn"):  # What several devices get in any case.
        del given["strategy"]
    for key in given.keys() & RESERVED:
        raise UserError(f"trainer.{key} is set by tweetclf. Use {RESERVED[key]} instead.")
    if "max_epochs" in given:
        check("trainer.max_epochs", given["max_epochs"], Count)
    gpus = check("trainer.gpus", given.pop("gpus", "auto"), Gpus)
    if given.get("accelerator") == "cpu":
        gpus = 0
    return choose_hardware(gpus, cpu_bf16) | arguments("trainer", given, pl.Trainer)
