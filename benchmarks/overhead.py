"""Training through Lightning, beside a plain PyTorch loop on the same model and batches."""

import os
import tempfile
import time
from contextlib import redirect_stderr
from pathlib import Path
from statistics import median

import torch
from shared import GLOVE, KAGGLE, print_table

from tweetclf.config.composing import compose
from tweetclf.runs.folder import RunFolder
from tweetclf.workflows.neural import NeuralJob
from tweetclf.workflows.problem import load_problem
from tweetclf.workflows.settings import bind

EPOCHS, REPEATS = 4, 5


def new_job(config: dict) -> NeuralJob:
    problem = load_problem(config)
    return NeuralJob(config, problem, problem.corpus.parts.folds[0])


def lightning(config: dict) -> float:
    """With all that a run does while it trains: W&B, checkpoints, curves and progress."""
    job, tracker = new_job(config), bind("logger", config["logger"])()
    with (
        tempfile.TemporaryDirectory() as folder,
        tracker.tracking(Path(folder), config, None),
        Path(os.devnull).open("w") as nowhere,
        redirect_stderr(nowhere),
    ):
        started = time.perf_counter()
        job.fit(RunFolder(Path(folder)), tracker, None)
        return time.perf_counter() - started


def plain(config: dict) -> float:
    job = new_job(config)
    model, batches = job.model, job.data.train_dataloader()
    started = time.perf_counter()
    optimizer = torch.optim.AdamW(model.parameters(), model.lr, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, EPOCHS * len(batches))
    for epoch in range(EPOCHS):
        batches.sampler.set_epoch(epoch)
        model.train()
        for batch in batches:
            torch.nn.functional.cross_entropy(
                model(batch.ids, batch.mask), batch.targets
            ).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        model.eval()
        with torch.inference_mode():
            for batch in job.data.val_dataloader():
                model(batch.ids, batch.mask)
    return time.perf_counter() - started


def row(model: str) -> dict[str, object]:
    settings = [f"data.path='{KAGGLE}'", f"trainer.max_epochs={EPOCHS}", "schedule.patience=null"]
    config = compose([f"model={model}", GLOVE, "trainer.gpus=0", *settings])
    # The first pair warms up torch's caches.
    pairs = [(lightning(config), plain(config)) for _ in range(1 + REPEATS)][1:]
    ratios = [ours / theirs - 1 for ours, theirs in pairs]
    return {
        "model": model,
        "Lightning": f"{median(ours for ours, _ in pairs):.2f} s",
        "plain loop": f"{median(theirs for _, theirs in pairs):.2f} s",
        "overhead": f"{median(ratios):.0%} ({min(ratios):.0%} to {max(ratios):.0%})",
    }


if __name__ == "__main__":
    print_table([row("textcnn"), row("lstm")])
