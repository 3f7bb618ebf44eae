"""Writing a fine-tuned encoder as a standard Hugging Face folder."""

from pathlib import Path

import numpy as np

import tweetclf
from tweetclf.atomic import staged
from tweetclf.errors import UserError
from tweetclf.reports.wording import metric_name
from tweetclf.runs.finding import find_run
from tweetclf.runs.folder import is_empty
from tweetclf.workflows.problem import corpus_of, is_encoder

_FITTING_ROWS = 2000


def export_to_hub(path: Path, output: Path, fold_number: int) -> str:
    """Returns what the folder scores, which it also holds as its README."""
    whole, run = tweetclf.load(path), find_run(path)
    task, model = whole.classifier("A Hugging Face folder"), whole.fold(fold_number)
    if not is_empty(output):
        raise UserError(f"output={output} is already in use. Give a new or empty folder.")
    if not run.is_started() or not is_encoder(config := run.read_config()):
        raise UserError(
            f"{path} is no run of a fine-tuned encoder. Give one, such as of model=minilm."
        )
    checkpoint = run.checkpoints(fold_number, len(run.read_metrics()["folds"])).best
    if not checkpoint.exists():
        raise UserError(
            f"{checkpoint} is gone, and the weights with it. Repeat the run from its config.yaml."
        )
    corpus = corpus_of(run)

    from tweetclf.training.hub_export import HubModel

    fold = corpus.parts.folds[fold_number - 1]
    hub = HubModel(
        checkpoint, list(map(str, task.labels)), task.hub_problem, config["data"]["max_length"]
    )
    texts = corpus.texts(fold.train[:: 1 + len(fold.train) // _FITTING_ROWS])
    hub.imitate(texts, task.logits(model.score(texts)))
    said = "It takes raw texts, and applies neither cleaning nor tweetclf's thresholds."
    if corpus.columns.extra:
        said += " Put the extra columns in front of each text, each followed by ' | '."
    if len(fold.val):
        texts, targets, plain = corpus.texts(fold.val), corpus.targets[fold.val], task.untuned()
        theirs, ours, metric = task.link(hub.logits(texts)), model.score(texts), config["metric"]
        same = np.mean(plain.choose(theirs) == plain.choose(ours))
        said += (
            f" On {len(texts):,} validation rows its {metric_name(metric, [])} is "
            f"{plain.score(targets, theirs)[metric]:.3f}, against the run's "
            f"{task.score(targets, ours)[metric]:.3f}, "
            f"and it agrees with {same:.1%} of the run's likeliest labels."
        )
    with staged(output) as draft:
        hub.save(draft)
        (draft / "README.md").write_text(
            f"An encoder fine-tuned by tweetclf. {said}\n", encoding="utf-8"
        )
        if output.exists():
            output.rmdir()
    return said
