"""Time and peak memory of the commands at Kaggle's size, and at 10 and 100 times it."""

import shutil

import numpy as np
import pandas as pd
from shared import GLOVE, KAGGLE, OUT, distinct_tweets, print_table, timed

from tweetclf.runs.folder import RunFolder

FOLDER = OUT / "scale"
SIZES = (7_613, 76_130, 761_300)


def commands(rows: int) -> dict[str, list[object]]:
    data, runs = distinct_tweets(rows), FOLDER / str(rows)
    path, words, answers = f"data.path={data}", f"out={runs / 'words'}", FOLDER / "answers.csv"
    textcnn = [GLOVE, "trainer.max_epochs=1", f"out={runs / 'textcnn'}"]
    predict = ["predict", f"run={FOLDER / str(SIZES[0]) / 'textcnn'}", f"input={data}"]
    return {
        "`profile`, with GloVe": ["profile", path, GLOVE, f"output={FOLDER / 'page.html'}"],
        "`train model=words`": ["train", path, "model=words", words],
        "`train model=tfidf`": ["train", path, "model=tfidf", f"out={runs / 'tfidf'}"],
        "`train model=textcnn`, one epoch": ["train", path, *textcnn],
        "`compare`, those three runs": ["compare", runs],
        "`predict`, TextCNN": [*predict, f"output={answers}"],
        "the same with `top=100`": [*predict, "top=100", f"output={answers}"],
    }


def hundred_runs() -> None:
    """Copies of one cross-validated run, each with its own settings and noise."""
    first = RunFolder(FOLDER / "folds")
    timed("train", "model=words", "split.folds=5", f"data.path={KAGGLE}", f"out={first.path}")
    rng = np.random.default_rng(0)
    for number in range(100):
        run = RunFolder(shutil.copytree(first.path, FOLDER / "hundred" / f"run{number}"))
        config, rows = run.read_config(), run.read_predictions()
        config["seed"], config["model"]["C"] = number % 2, 1 + number // 2
        run.start(config, None, resume=True)
        noisy = pd.Series(rows["p_1"] + rng.normal(0, 0.1, len(rows))).clip(0.01, 0.99)
        run.write_predictions(rows.assign(p_0=1 - noisy, p_1=noisy))


def cost(*command: object) -> str:
    return "{:.1f} s, {:.2f} GB".format(*timed(*command))


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    table: dict[str, dict[str, object]] = {}
    for rows in SIZES:
        for name, command in commands(rows).items():
            table.setdefault(name, {"command": name})[f"{rows:,} rows"] = cost(*command)
    print_table(list(table.values()))
    hundred_runs()
    print(f"`compare`, 100 runs of 7,613 rows: {cost('compare', FOLDER / 'hundred')}")
    print(f"Their dashboard: {(FOLDER / 'hundred' / 'dashboard.html').stat().st_size / 1e6:.1f} MB")
