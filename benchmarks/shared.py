"""What the benchmarks share: the real data sets, and a way to run the commands."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

from tweetclf.data.named.tweeteval import TweetEval
from tweetclf.runs.folder import RunFolder

ROOT = Path(__file__).resolve().parents[1]
OUT = ROOT / "runs" / "benchmarks"
if "TWEETCLF_DATA" not in os.environ:
    sys.exit("Set TWEETCLF_DATA to the folder of data sets that docs/benchmarks.md describes.")
DATA = Path(os.environ["TWEETCLF_DATA"]).resolve()
KAGGLE = DATA / "disaster" / "train.csv"
GLOVE = f"vectors.path={DATA / 'vectors' / 'glove.6B.50d.top100k.txt.gz'}"


def emotion() -> Path:
    """TweetEval emotion without its test rows, which must choose no default."""
    tables, path = TweetEval("emotion", DATA).read(), OUT / "emotion.csv"
    OUT.mkdir(parents=True, exist_ok=True)
    pd.concat([tables["train"], tables["val"]]).to_csv(path, index=False)
    return path


def timed(*arguments: object) -> tuple[float, float]:
    """Run a tweetclf command. Returns its seconds and its peak memory in GB."""
    program = "from tweetclf.cli.main import main; main()"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    OUT.mkdir(parents=True, exist_ok=True)
    with (OUT / "log.txt").open("a") as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed; see {log.name}")
    return time.perf_counter() - started, usage.ru_maxrss / 1e6


def trained(out: Path, *settings: str) -> dict:
    """The metrics of a run, which is trained unless it is finished."""
    if not RunFolder(out).model.exists():
        timed("train", *settings, "logger=none", f"out={out}", "resume=true")
    return RunFolder(out).read_metrics()


def print_table(rows: list[dict[str, object]]) -> None:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    print("\n".join(f"| {' | '.join(map(str, line))} |" for line in lines), end="\n\n", flush=True)
