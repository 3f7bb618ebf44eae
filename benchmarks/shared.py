"""What the benchmarks share: the real data sets, and a way to run the commands."""

import csv
import os
import random
import subprocess
import sys
from pathlib import Path

import pandas as pd

import tweetclf
from tweetclf.atomic import staged
from tweetclf.data.named.tweeteval import TweetEval
from tweetclf.runs.folder import RunFolder
from tweetclf.text.cleaning import Cleaner

ROOT = Path(__file__).resolve().parents[1]
OUT = ROOT / "runs" / "benchmarks"
if "TWEETCLF_DATA" not in os.environ:
    sys.exit("Set TWEETCLF_DATA to the folder of data sets that docs/benchmarks.md describes.")
DATA = Path(os.environ["TWEETCLF_DATA"]).resolve()
KAGGLE = DATA / "disaster" / "train.csv"
GLOVE = f"vectors.path={DATA / 'vectors' / 'glove.6B.50d.top100k.txt.gz'}"

# A child's peak memory counts its parent's, so a small process stands between.
_WATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def emotion() -> Path:
    """TweetEval emotion without its test rows, which must choose no default."""
    tables, path = TweetEval("emotion", DATA).read(), OUT / "emotion.csv"
    OUT.mkdir(parents=True, exist_ok=True)
    pd.concat([tables["train"], tables["val"]]).to_csv(path, index=False)
    return path


def distinct_tweets(rows: int) -> Path:
    """Each row joins halves of two CrisisLexT6 tweets, and no two are the same once cleaned."""
    path = OUT / f"tweets-{rows}.csv"
    if not path.exists():
        table = tweetclf.read(DATA / "crisislex" / "CrisisLexT6")
        split = [text.split() for text in table["tweet"]]
        clean = Cleaner(
            ["decode_entities", "normalise_unicode", "shorten_links", "shorten_mentions", "lower"]
        )
        starts, ends = (
            # Halves that clean alike are one half.
            list(
                {
                    " ".join(key.split()): half
                    for key, half in zip(clean(h for h, _ in own), own, strict=True)
                }.values()
            )
            for own in (
                [
                    (" ".join(w[: len(w) // 2]), y)
                    for w, y in zip(split, table["label"], strict=True)
                    if len(w) > 7
                ],
                [(" ".join(w[len(w) // 2 :]), "") for w in split if len(w) > 7],
            )
        )
        pairs = random.Random(0).sample(range(len(starts) * len(ends)), rows)
        with staged(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            (writer := csv.writer(file)).writerow(["id", "text", "label"])
            for number, (start, end) in enumerate(divmod(pair, len(ends)) for pair in pairs):
                writer.writerow([number, f"{starts[start][0]} {ends[end][0]}", starts[start][1]])
    return path


def measured(*command: object) -> tuple[float, float, str]:
    """A command's seconds, its peak memory in GB, and what it printed."""
    OUT.mkdir(parents=True, exist_ok=True)
    with (OUT / "log.txt").open("a") as log:
        words = [sys.executable, "-S", "-c", _WATCH, *map(str, command)]
        done = subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=log, text=True)
        log.write(done.stdout)
    if done.returncode:
        sys.exit(f"{command} failed; see {log.name}")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    seconds, peak = map(float, figures.split())
    return seconds, peak / (1e9 if sys.platform == "darwin" else 1e6), output


def timed(*arguments: object) -> tuple[float, float]:
    """Run a tweetclf command. Returns its seconds and its peak memory in GB."""
    return measured(sys.executable, "-c", "from tweetclf.cli.main import main; main()", *arguments)[
        :2
    ]


def trained(out: Path, *settings: str) -> dict:
    """The metrics of a run, which is trained unless it is finished."""
    if not RunFolder(out).model.exists():
        timed("train", *settings, "logger=none", f"out={out}", "resume=true")
    return RunFolder(out).read_metrics()


def print_table(rows: list[dict[str, object]]) -> None:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    print("\n".join(f"| {' | '.join(map(str, line))} |" for line in lines), end="\n\n", flush=True)
