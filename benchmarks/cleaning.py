"""The speed of each cleaning preset, and of texthero's steps as pandas string operations."""

import re
import string
import time
from collections.abc import Callable
from statistics import median

import pandas as pd
from anyascii import anyascii
from shared import DATA, KAGGLE, print_table

import tweetclf
from tweetclf.cli.composing import compose
from tweetclf.cli.config import choices
from tweetclf.text.lists import NLTK_ENGLISH
from tweetclf.workflows.job import load_cleaner

STOP_WORD = rf"\b(?:{'|'.join(sorted(word for word in NLTK_ENGLISH if word.isalpha()))})\b"


def with_pandas(texts: pd.Series) -> pd.Series:
    """Arrow string kernels throughout, but for transliteration, which pandas lacks."""
    texts = texts.fillna("").str.lower().str.replace(r"\b\d+\b", " ", regex=True)
    texts = texts.str.replace(f"[{re.escape(string.punctuation)}]+", " ", regex=True)
    other = ~texts.str.isascii()
    texts[other] = texts[other].map(anyascii)
    texts = texts.str.replace(STOP_WORD, " ", regex=True)
    return texts.str.replace(r"\s+", " ", regex=True).str.strip()


def speed(clean: Callable, texts: list[str] | pd.Series) -> str:
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        clean(texts)
        seconds.append(time.perf_counter() - started)
    return f"{round(len(texts) / median(seconds), -3):,.0f}"


if __name__ == "__main__":
    files = {
        "Kaggle": tweetclf.read(KAGGLE)["text"],
        "CrisisLexT6": tweetclf.read(DATA / "crisislex" / "CrisisLexT6")["tweet"],
        "Turkish reviews": tweetclf.read(DATA / "wild" / "e-ticaret_urun_yorumlari.csv")["Metin"],
    }
    rows = []
    for preset in [name for name in choices("cleaning") if name != "none"]:
        clean = load_cleaner(compose([f"cleaning={preset}"]))
        rows.append({"texts/s": preset} | {n: speed(clean, files[n].tolist()) for n in files})
    rows.append(
        {"texts/s": "texthero in pandas"} | {n: speed(with_pandas, files[n]) for n in files}
    )
    print_table(rows)
