"""Running contenders in turn, and tabulating their ratios."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

from shared import ROOT, measured

from tweetclf.runs.folder import RunFolder

HERE = Path(__file__).parent
PEERS = ROOT / ".venv-peers" / ("Scripts" if os.name == "nt" else "bin") / "python"

Contender = Callable[[], dict]  # Gives its seconds, and its peak GB and accuracy if it has them.


def call(module: str, function: str, **arguments: object) -> Contender:
    """Its whole process is timed, unless it gives its own time."""
    python = sys.executable if module == "ours" else PEERS

    def run() -> dict:
        seconds, peak, output = measured(
            python, HERE / f"{module}.py", function, json.dumps(arguments)
        )
        return {"seconds": seconds, "peak": peak} | json.loads(output.splitlines()[-1])

    return run


def command(*words: object) -> Contender:
    return lambda: dict(zip(("seconds", "peak"), measured(*words), strict=False))


def train(out: Path, *settings: str, loop_only: bool = False) -> Contender:
    def run() -> dict:
        shutil.rmtree(out, ignore_errors=True)
        result = command(sys.executable, "train.py", *settings, f"out={out}")()
        metrics = RunFolder(out).read_metrics()
        result |= {"seconds": metrics["timings"]["train"]} if loop_only else {}
        return result | {"accuracy": metrics.get("val", {}).get("accuracy")}

    return run


def race(
    work: str, ours: Contender, peers: dict[str, Contender], repeats: int, texts: int = 0
) -> None:
    """Prints a row for each peer. With `texts`, speeds are shown in place of seconds."""
    rounds = [[each() for each in (ours, *peers.values())] for _ in range(repeats)]
    own, *others = zip(*rounds, strict=True)

    def shown(results: tuple[dict, ...]) -> str:
        seconds, score = median(each["seconds"] for each in results), results[0].get("accuracy")
        speed = f"{texts / seconds:,.0f}/s" if texts else f"{seconds:,.2f} s"
        peak = max(each["peak"] for each in results)
        return f"{speed} | {'' if score is None else f'{score:.3f}'} | {peak:.2f}"

    for name, theirs in zip(peers, others, strict=True):
        ratios = [peer["seconds"] / mine["seconds"] for mine, peer in zip(own, theirs, strict=True)]
        spread = f" ({min(ratios):.1f} to {max(ratios):.1f})" * (repeats > 1)
        print(
            f"| {work} | {name} | {median(ratios):.1f}{spread} | {shown(own)} | {shown(theirs)} |",
            flush=True,
        )
    if not peers:
        print(f"| {work} | | | {shown(own)} | | | |", flush=True)
