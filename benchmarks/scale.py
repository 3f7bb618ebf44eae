"""Time and peak memory of `profile` and `compare` on usual and large inputs."""

import shutil

import numpy as np
import pandas as pd
from shared import GLOVE, KAGGLE, OUT, distinct_tweets, print_table, timed

from tweetclf.runs.folder import RunFolder

FOLDER = OUT / "scale"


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
    hundred_runs()
    page, million = f"output={FOLDER / 'page.html'}", distinct_tweets(1_000_000)
    commands = {
        "`profile`, Kaggle, with GloVe": ["profile", f"data.path={KAGGLE}", GLOVE, page],
        "`profile`, a million rows, with GloVe": ["profile", f"data.path={million}", GLOVE, page],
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
