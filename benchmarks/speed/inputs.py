"""The files that both sides are given. They are made once."""

from pathlib import Path

import numpy as np
import pandas as pd
from shared import DATA, GLOVE, KAGGLE, OUT, distinct_tweets

from tweetclf.config.composing import compose
from tweetclf.vectors.formats import read_vectors
from tweetclf.workflows.problem import load_problem

FOLDER = OUT / "speed"
REVIEWS = DATA / "wild" / "e-ticaret_urun_yorumlari.csv"


def _saved(name: str, table: pd.DataFrame) -> str:
    FOLDER.mkdir(parents=True, exist_ok=True)
    table.to_csv(FOLDER / f"{name}.csv", index=False)
    return str(FOLDER / f"{name}.csv")


def split(source: Path, part: str, rows: int | None = None, cleaned: bool = False) -> str:
    """The default split's "train" or "val" rows, or "all"; `rows` takes a random sample."""
    problem = load_problem(compose(["model=bert", f"data.path={source}"]))
    corpus = problem.corpus
    chosen = np.arange(len(corpus.table)) if part == "all" else getattr(corpus.parts, part)
    chosen = np.sort(np.random.default_rng(0).permutation(chosen)[:rows])
    texts = corpus.cleaned(problem.clean, chosen) if cleaned else corpus.texts(chosen)
    table = pd.DataFrame({"text": texts, "label": corpus.targets[chosen]})
    return _saved(f"{source.stem}-{part}-{rows}-{cleaned}", table)


def kaggle(part: str, rows: int | None = None, cleaned: bool = False) -> str:
    return split(KAGGLE, part, rows, cleaned)


def many(rows: int) -> str:
    return str(distinct_tweets(rows))


def wide_vectors() -> tuple[str, str]:
    """GloVe's 50 dimensions spread over 300 by a random matrix, for us and for the plain loop."""
    ours, theirs = FOLDER / "300d.bin", FOLDER / "300d.npz"
    if not theirs.exists():
        with Path(GLOVE.partition("=")[2]).open("rb") as file:
            words, table = read_vectors(file, file.name, None, None, None)
        table = (table @ np.random.default_rng(0).normal(0, 0.1, (50, 300))).astype("f4")
        rows = (
            f"{word} ".encode() + vector.tobytes()
            for word, vector in zip(words, table, strict=True)
        )
        ours.write_bytes(b"%d 300\n" % len(words) + b"".join(rows))
        np.savez(theirs, words=words, table=table)
    return str(ours), str(theirs)
