"""What is printed when a run has finished."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tweetclf.reports.summary import summarise

if TYPE_CHECKING:
    from tweetclf.workflows.train import Finished


def closing_message(finished: "Finished") -> str:
    run = finished.run
    lines = {
        "Run": f"{run.path} (model: {finished.metrics['model_bytes'] / 1e6:,.1f} MB)",
        "Predict": _command(*_predict(), f"run={run.path}", "text=Forest fire near the lake"),
    }
    if run.submission.exists():
        lines["Submission"] = str(run.submission)
    if finished.wandb_folder:
        lines["Upload to W&B"] = _command("wandb", "sync", str(finished.wandb_folder))
    places = "\n".join(f"{name + ':':15}{line}" for name, line in lines.items())
    return f"\n{summarise(finished.metrics)}\n\n{places}"


def _predict() -> list[str]:
    """Predict is called as train was, so that the command works as printed."""
    script = Path(sys.argv[0])
    if script.name != "train.py":
        return ["tweetclf", "predict"]
    python = Path(sys.executable)
    if python.is_relative_to(Path.cwd()):
        python = python.relative_to(Path.cwd())
    return [str(python), str(script.with_name("predict.py"))]


def _command(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
