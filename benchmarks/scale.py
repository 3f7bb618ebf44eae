"""Time and peak memory of `profile`, `predict` and `compare` on usual and large inputs."""

import multiprocessing
import shutil

import numpy as np
import pandas as pd
from shared import DATA, GLOVE, KAGGLE, OUT, print_table, timed

import tweetclf
from tweetclf.runs.folder import RunFolder

FOLDER = OUT / "scale"


def million_rows() -> None:
    """Each text joins halves of two CrisisLex tweets, so nearly all are distinct."""
    real = tweetclf.read(DATA / "crisislex" / "CrisisLexT6")
    words = [text.split() for text in real["tweet"]]
    heads, tails = np.random.default_rng(0).integers(len(real), size=(2, 1_000_000))
    texts = [
        " ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :])
        for a, b in zip(heads, tails, strict=True)
    ]
    table = real.iloc[heads].rename(columns={"source_file": "event"})
    table.assign(**{"tweet id": range(len(texts)), "tweet": texts}).to_csv(
        FOLDER / "million.csv", index=False
    )


def hundred_runs() -> None:
    """Copies of one cross-validated run, each with its own settings and noise."""
    first = RunFolder(FOLDER / "tfidf")
    timed("train", "model=tfidf", "split.folds=5", f"data.path={KAGGLE}", f"out={first.path}")
    rng = np.random.default_rng(0)
    for number in range(100):
        run = RunFolder(shutil.copytree(first.path, FOLDER / "hundred" / f"run{number}"))
        config, rows = run.read_config(), run.read_predictions()
        config["seed"], config["model"]["C"] = number % 2, 1 + number // 2
        run.start(config, None, resume=True)
        noisy = pd.Series(rows["p_1"] + rng.normal(0, 0.1, len(rows))).clip(0.01, 0.99)
        run.write_predictions(rows.assign(p_0=1 - noisy, p_1=noisy))


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    # In a process of their own, because a child's peak memory starts at its parent's.
    for prepare in million_rows, hundred_runs:
        process = multiprocessing.Process(target=prepare)
        process.start()
        process.join()
    model, million = FOLDER / "textcnn", FOLDER / "million.csv"
    timed("train", f"data.path={KAGGLE}", GLOVE, "trainer.max_epochs=1", f"out={model}")
    page, table = f"output={FOLDER / 'page.html'}", f"output={FOLDER / 'predictions.csv'}"
    commands = {
        "`profile`, Kaggle, with GloVe": ["profile", f"data.path={KAGGLE}", GLOVE, page],
        "`profile`, a million rows, with GloVe": ["profile", f"data.path={million}", GLOVE, page],
        "`predict`, TextCNN, one text": ["predict", f"run={model}", "text=Forest fire"],
        "`predict`, TextCNN, Kaggle": ["predict", f"run={model}", f"input={KAGGLE}", table],
        "`predict`, TextCNN, a million rows": [
            "predict",
            f"run={model}",
            f"input={million}",
            table,
        ],
        "`compare`, 100 runs of 7,613 rows": ["compare", FOLDER / "hundred"],
    }
    measured = {name: timed(*command) for name, command in commands.items()}
    print_table(
        [
            {"command": n, "seconds": f"{s:.1f}", "GB": f"{gb:.2f}"}
            for n, (s, gb) in measured.items()
        ]
    )
    print(f"Dashboard: {(FOLDER / 'hundred' / 'dashboard.html').stat().st_size / 1e6:.1f} MB")
