"""What is printed when a command ends."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tweetclf.workflows.compare import Comparison
    from tweetclf.workflows.train import Finished

_OFFLINE_RUNS = "wandb/*run-*"


def run_message(finished: "Finished", program: str) -> str:
    from tweetclf.reports.summary import summarise

    run = finished.run
    lines = [
        ("Run", f"{run.path} (model: {finished.metrics['model_bytes'] / 1e6:,.1f} MB)"),
        ("Predict", predict_command(program, run.path)),
    ]
    if run.submission.exists():
        lines.append(("Submission", str(run.submission)))
    if finished.wandb_folder:
        lines.append(("Upload to W&B", quoted("wandb", "sync", str(finished.wandb_folder))))
    return f"\n{summarise(finished.metrics)}\n\n{labelled(lines)}"


def comparison_message(comparison: "Comparison") -> str:
    from tweetclf.reports.comparison.tables import as_text

    blocks = [as_text(board) for board in comparison.boards]
    if len(blocks) > 1:
        blocks.insert(0, "These runs differ in their data or split, so they are ranked apart.")
    lines = [("Left out", f"{name}: {reason}") for name, reason in comparison.left_out.items()]
    for path in comparison.written:
        lines.append(("Dashboard" if path.suffix.lower() == ".html" else "Table", str(path)))
    return "\n\n".join([*blocks, labelled(lines)])


def labelled(lines: list[tuple[str, str]]) -> str:
    return "\n".join(f"{name + ':':15}{line}" for name, line in lines)


def predict_command(program: str, run: Path) -> str:
    from tweetclf.runs.finding import find_model

    extra = [f"extra.{name}=" for name in find_model(run).read().columns.extra]
    return command(program, "predict", f"run={run}", "text=Forest fire near the lake", *extra)


def sync_command(sweep: Path) -> str:
    """One command for all the W&B runs of a sweep, with a pattern for each depth they lie at."""
    depths = {len(each.relative_to(sweep).parts) - 2 for each in sweep.glob(f"**/{_OFFLINE_RUNS}")}
    patterns = (f"{quoted(str(sweep))}/{'*/' * depth}{_OFFLINE_RUNS}" for depth in sorted(depths))
    return f"wandb sync {' '.join(patterns)}"


def command(program: str, name: str, *arguments: str) -> str:
    """A command in the form in which `program` was called, so that it works as printed."""
    if Path(program).name != "train.py":
        off_path = Path(program).stem == "tweetclf" and not shutil.which("tweetclf")
        return quoted(program if off_path else "tweetclf", name, *arguments)
    python = Path(sys.executable)
    if python.is_relative_to(Path.cwd()):
        python = python.relative_to(Path.cwd())
    return quoted(str(python), str(Path(program).with_name(f"{name}.py")), *arguments)


def quoted(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
