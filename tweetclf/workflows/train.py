"""One training run, from a resolved config to a finished run folder."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from omegaconf import OmegaConf

from tweetclf import __version__
from tweetclf.data.corpus import Corpus, load_corpus
from tweetclf.data.source import Source
from tweetclf.data.splits import Split
from tweetclf.errors import UserError
from tweetclf.inference.predictor import Predictor
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import Manifest
from tweetclf.tasks.single_label import METRICS, SingleLabel
from tweetclf.text.cleaning import Cleaner
from tweetclf.workflows.evaluate import evaluate
from tweetclf.workflows.predict import write_predictions
from tweetclf.workflows.settings import arguments, bind, check

Config = dict[str, Any]


@dataclass(frozen=True)
class Finished:
    run: RunFolder
    metrics: dict[str, Any]
    wandb_folder: Path | None  # Set if the W&B run is offline, and so waits to be synced.


def train(config: Config, sweep: str | None = None) -> Finished:
    started = time.perf_counter()
    run = RunFolder(Path(config["out"]))
    run.check_free()
    # Faults in the settings or the data show up here, before anything is written.
    try:
        check("metric", config["metric"], Literal[tuple(METRICS)])
        clean = Cleaner(**arguments("cleaning", config["cleaning"], Cleaner))
        corpus = _load(config)
        task = _task(corpus, config["data"]["positive"])
        from tweetclf.workflows.neural import NeuralJob  # Slow, so a bad file does not wait for it.

        job = NeuralJob(config, corpus, clean, task)
    except Exception:
        if sweep:  # A sweep keeps a record of each of its jobs.
            with _opened(run, config, sweep):
                raise
        raise

    with _opened(run, config, sweep) as tracker, run.finishing() as draft:
        prepared = time.perf_counter()
        training = job.fit(run, tracker.logger)
        trained = time.perf_counter()
        draft.write(Manifest(task, clean.steps, corpus.columns._asdict()), job.tokenizer)
        job.export(draft.graph)
        exported = time.perf_counter()

        # The scores are the saved model's, from the code that will predict with it.
        predictor = Predictor(draft)
        predictions, scores = evaluate(predictor, corpus)
        run.write_predictions(predictions)
        if (test := corpus.unlabelled_test) is not None:
            text, _, key = corpus.columns
            key = key if key in test.columns else None
            write_predictions(predictor, test, text, key, run.submission, submission=True)
        if "val" in scores:
            scores["val"]["chose_epoch"] = training["max_epochs"] != 1
        for split in scores:
            tracker.log_scores(split, scores[split])
        metrics = {
            **scores,
            "metric": config["metric"],
            "positive": None if task.positive is None else task.labels[task.positive],
            "training": {"rows": len(corpus.rows("train")), **training},
            "model_bytes": draft.size(),
            "timings": {
                "prepare": prepared - started,
                "train": trained - prepared,
                "export": exported - trained,
                "evaluate": time.perf_counter() - exported,
            },
            "fingerprints": corpus.fingerprints(),
            "tweetclf": __version__,
        }
        run.write_metrics(metrics)
    return Finished(run, metrics, tracker.sync_folder)


def _load(config: Config) -> Corpus:
    source = {key: value for key, value in config["data"].items() if key not in _NOT_SOURCE}
    return load_corpus(
        Source(**arguments("data", source, Source)),
        Split(**arguments("split", config["split"], Split)),
    )


_NOT_SOURCE = ("positive", "batch_size", "max_length")


def _task(corpus: Corpus, positive: object) -> SingleLabel:
    labels = corpus.labels
    if len(labels.names) > 2:
        if positive is not None:
            raise UserError(
                f"data.positive={positive} needs two classes, and the data has "
                f"{len(labels.names)}. Leave it out."
            )
        return SingleLabel(labels.names, None)
    if positive in (None, ""):
        first, second = corpus.class_sizes("train")
        return SingleLabel(labels.names, int(second <= first))
    return SingleLabel(labels.names, labels.number(str(positive), "data.positive"))


@contextmanager
def _opened(run: RunFolder, config: Config, sweep: str | None) -> Iterator[Any]:
    tracker = bind("logger", config["logger"])()
    # Text of the user's that looks like an interpolation must read back as text.
    config_yaml = OmegaConf.to_yaml(config).replace("${", r"\${")
    with run.started(config_yaml), tracker.tracking(run.path, config, sweep):
        yield tracker
