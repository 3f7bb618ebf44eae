"""tweetclf beside its peers: `make bench`, or `python benchmarks/speed [--quick] [PART ...]`."""

import argparse
import os
import platform
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

import torch
from inputs import FOLDER, REVIEWS, kaggle, many, split, wide_vectors
from racing import PEERS, call, command, race, train
from shared import GLOVE, KAGGLE, measured

from tweetclf.runs.folder import RunFolder

BERT, THEIR_BERT = FOLDER / "bert", str(FOLDER / "their-bert")
TWEET = "Forest fire near the lake, leave now"


def finetune() -> None:
    data, val = kaggle("train", given.rows), kaggle("val", 200 if given.quick else None)
    ours = ["model=bert", f"data.path={data}", f"data.val={val}", "split.duplicates=ignore"]
    # So few rows would get more epochs than Kaggle's do.
    ours += ["trainer.max_epochs=1"] * given.quick
    peers = {
        "tuned Trainer": call("peer_encoders", "finetune", train=data, val=val, out=THEIR_BERT),
        "example script, extrapolated": call("peer_encoders", "example_script", train=data),
    }
    race("Fine-tune BERT-base, whole command", train(BERT, *ours), peers, given.long_repeats)


def throughput() -> None:
    rows = 64 if given.quick else 8192 if torch.cuda.is_available() else 256
    data = kaggle("train", rows, cleaned=True)
    settings = f"data.path={data}", "split.val=0", "trainer.max_epochs=2", "logger=none"
    ours = train(FOLDER / "throughput", "model=bert", *settings, loop_only=True)
    peers = {"tuned Trainer": call("peer_encoders", "throughput", train=data)}
    race("Train on the same tokens and weights", ours, peers, given.long_repeats, 2 * rows)


def bert() -> None:
    size = 64 if given.quick else 256
    for name, rows, texts in (
        ("tweets", size, kaggle("val", size)),
        ("reviews", 64, split(REVIEWS, "val", 64)),
    ):
        files = {"texts": texts, "val": texts if name == "tweets" else None}
        peers = {
            "pipeline": call("peer_encoders", "pipeline", model=THEIR_BERT, **files),
            "sorted torch": call("peer_encoders", "sorted_torch", model=THEIR_BERT, **files),
        }
        repeats = given.long_repeats if name == "reviews" else min(given.repeats, 2)
        race(
            f"BERT-base on {rows} {name}",
            call("ours", "predict", run=str(BERT), **files),
            peers,
            repeats,
            rows,
        )


def fastest() -> None:
    large = 20_000 if given.quick else 200_000
    for name, source, rows, texts in (
        ("Kaggle", KAGGLE, 7613, kaggle("all")),
        (f"{large:,} tweets", KAGGLE, large, many(large)),
        ("reviews", REVIEWS, 15170, split(REVIEWS, "all")),
    ):
        files, data = {"texts": texts, "val": split(source, "val")}, split(source, "train")
        run = FOLDER / f"words-{source.stem}"
        train(
            run,
            "model=words",
            f"data.path={data}",
            f"data.val={files['val']}",
            "logger=none",
            "decision.calibrate=false",
        )()
        peers = {
            "scikit-learn": call("peer_quick", "sklearn_tfidf", train=data, **files),
            "fastText": call("peer_quick", "fasttext", train=data, **files),
            "model2vec": call(
                "peer_quick", "model2vec", train=data, folder=str(FOLDER / "model2vec"), **files
            ),
        }
        repeats = given.long_repeats if rows == large else given.repeats
        race(
            f"`words` on {name}",
            call("ours", "predict", run=str(run), **files),
            peers,
            repeats,
            rows,
        )


def word_models() -> None:
    data, val, (vectors, table), epochs = (
        kaggle("train"),
        kaggle("val"),
        wide_vectors(),
        1 if given.quick else 3,
    )
    for kind in "textcnn", "lstm":
        run, saved = FOLDER / kind, str(FOLDER / f"{kind}.pt")
        settings = (
            f"data.path={data}",
            f"data.val={val}",
            f"vectors.path={vectors}",
            f"trainer.max_epochs={epochs}",
        )
        plain = call(
            "peer_plain",
            "fit",
            kind=kind,
            train=data,
            val=val,
            vectors=table,
            epochs=epochs,
            out=saved,
        )
        ours = train(run, f"model={kind}", *settings, loop_only=True)
        race(f"Train `{kind}`, {epochs} epochs", ours, {"plain loop": plain}, min(given.repeats, 2))
        for name, rows, files in (
            ("Kaggle", 7613, {"texts": kaggle("all"), "val": val}),
            ("reviews", 5000, {"texts": split(REVIEWS, "all", 5000)}),
        ):
            plain = call("peer_plain", "predict", kind=kind, saved=saved, **files)
            ours = call("ours", "predict", run=str(run), **files)
            race(f"`{kind}` on {name}", ours, {"plain loop": plain}, min(given.repeats, 2), rows)


def cold() -> None:
    pipeline = f"transformers.pipeline('text-classification', {THEIR_BERT!r})"
    script = f"import transformers; print({pipeline}({TWEET!r}))"
    for run in FOLDER / "textcnn", BERT:
        ours = command(sys.executable, "predict.py", f"run={run}", f"text={TWEET}")
        race(
            f"One tweet, cold, `{run.name}`",
            ours,
            {"pipeline script": command(PEERS, "-c", script)},
            given.repeats,
        )


def large() -> None:
    million = 50_000 if given.quick else 1_000_000
    for name, rows in (
        ("textcnn", 7613),
        ("textcnn", million),
        ("words-train", million),
        ("words-train", 10 * million),
    ):
        files = (
            f"input={KAGGLE if rows == 7613 else many(rows)}",
            f"output={FOLDER / 'predicted.csv'}",
        )
        ours = command(sys.executable, "predict.py", f"run={FOLDER / name}", *files)
        race(f"`predict.py`, `{name.partition('-')[0]}`, {rows:,} rows", ours, {}, 1)


def sweep() -> None:
    """From the end of one job to the end of the next, less that job's training and export."""

    def second_job() -> dict:
        shutil.rmtree(out := FOLDER / "sweep", ignore_errors=True)
        settings = "seed=0,1", f"data.path={KAGGLE}", GLOVE, "trainer.max_epochs=1", f"out={out}"
        _, peak, _ = measured(sys.executable, "train.py", "-m", *settings)
        first, second = (RunFolder(path) for path in sorted(out.glob("textcnn-*")))
        start, end = ((run.path / "metrics.json").stat().st_mtime for run in (first, second))
        timings = second.read_metrics()["timings"]
        return {"seconds": end - start - timings["train"] - timings["export"], "peak": peak}

    race("A sweep's second job, outside training and export", second_job, {}, min(given.repeats, 2))


# A part may use the models that earlier ones have saved.
PARTS = {
    part.__name__: part
    for part in (finetune, throughput, bert, fastest, word_models, cold, large, sweep)
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
parser.add_argument("--quick", action="store_true", help="small inputs, once each")
parser.add_argument("--rows", type=int, help="how many of Kaggle's training rows BERT is given")
parser.add_argument("--long-repeats", type=int, default=1, help="for what takes minutes")
given = parser.parse_args()
given.repeats, given.rows = 1 if given.quick else 3, given.rows or (96 if given.quick else None)

processor = torch.cpu.get_capabilities().get("cpu_name") or platform.processor()
gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else "no GPU"
print(f"{processor}, {os.cpu_count()} cores, {gpu}, torch {torch.__version__}\n")
print("| Work | Peer | Ratio | Ours | Accuracy | GB | Peer's | Accuracy | GB |")
print("|---" * 9 + "|", flush=True)
for name in given.parts or PARTS:
    PARTS[name]()
