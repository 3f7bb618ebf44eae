"""Building a neural model, its DataModule and its Trainer settings from a config."""

from pathlib import Path
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.loggers import Logger

from tweetclf.data.corpus import Corpus
from tweetclf.errors import UserError
from tweetclf.ranges import Count, Whole
from tweetclf.runs.folder import RunFolder
from tweetclf.tasks.single_label import SingleLabel
from tweetclf.text.cleaning import Cleaner
from tweetclf.training.datamodule import TweetDataModule
from tweetclf.training.export import export
from tweetclf.training.fitting import RESERVED, Schedule, fit
from tweetclf.training.hardware import Gpus, choose_hardware
from tweetclf.workflows.settings import arguments, bind, check


class NeuralJob:
    def __init__(
        self, config: dict[str, Any], corpus: Corpus, clean: Cleaner, task: SingleLabel
    ) -> None:
        # Every setting is checked before the vectors or the encoder are fetched.
        seed = check("seed", config["seed"], Whole)
        build_model = bind("model", config["model"])
        model_class: Any = build_model.func
        self.options = _trainer_options(config["trainer"], model_class.gains_from_cpu_bf16)
        self.schedule = Schedule(**arguments("schedule", config["schedule"], Schedule))
        self.task, self.metric = task, config["metric"]
        batching = {key: config["data"][key] for key in ("batch_size", "max_length")}
        section = "tokenizer" if config["tokenizer"] else "vectors"

        self.data = TweetDataModule(
            corpus,
            clean,
            bind(section, config[section]),
            seed=seed,
            **arguments("data", batching, TweetDataModule),
        )
        self.tokenizer = self.data.vocabulary.tokenizer
        pl.seed_everything(seed, verbose=False)
        self.model = build_model(outputs=len(task.labels), **self.data.model_arguments())

    def fit(self, run: RunFolder, logger: Logger | None) -> dict[str, Any]:
        return fit(
            self.model, self.data, self.task, run, self.metric, self.schedule, logger, self.options
        )

    def export(self, path: Path) -> None:
        export(self.model, self.data.train.tokens, path)


def _trainer_options(values: dict[str, Any], cpu_bf16: bool) -> dict[str, Any]:
    given = {key: value for key, value in values.items() if value != "auto"}
    for key in given.keys() & RESERVED:
        raise UserError(f"trainer.{key} is set by tweetclf. Use {RESERVED[key]} instead.")
    if "max_epochs" in given:
        check("trainer.max_epochs", given["max_epochs"], Count)
    gpus = check("trainer.gpus", given.pop("gpus", "auto"), Gpus)
    if given.get("accelerator") == "cpu":
        gpus = 0
    return choose_hardware(gpus, cpu_bf16) | arguments("trainer", given, pl.Trainer)
