"""The speed of each cleaning preset, and of texthero's steps as pandas string operations."""

import re
import string
import time
from collections import defaultdict
from functools import partial
from statistics import median

import pandas as pd
from anyascii import anyascii
from shared import DATA, KAGGLE, print_table

import tweetclf
from tweetclf.config.composing import compose
from tweetclf.text.lists import NLTK_ENGLISH
from tweetclf.workflows.problem import load_cleaner

STOP_WORD = rf"\b(?:{'|'.join(sorted(word for word in NLTK_ENGLISH if word.isalpha()))})\b"


def with_pandas(texts: pd.Series) -> pd.Series:
    """Arrow string kernels throughout, but for transliteration, which pandas lacks."""
    texts = texts.fillna("").str.lower().str.replace(r"\b\d+\b", " ", regex=True)
    texts = texts.str.replace(f"[{re.escape(string.punctuation)}]+", " ", regex=True)
    other = ~texts.str.isascii()
    texts[other] = texts[other].map(anyascii)
    texts = texts.str.replace(STOP_WORD, " ", regex=True)
    return texts.str.replace(r"\s+", " ", regex=True).str.strip()


def speeds(texts: pd.Series) -> dict[str, str]:
    """Texts per second. The contenders take turns, so that they meet the same noise."""
    contenders = {"texthero, in pandas": partial(with_pandas, texts)}
    for preset in "tweet", "tweet_lower", "texthero", "stemmed", "expanded":
        clean = load_cleaner(compose([f"cleaning={preset}"]))
        contenders[preset] = partial(clean, texts.tolist())
    seconds = defaultdict(list)
    for turn in range(9):
        for name, run in contenders.items():
            if turn < 3 or seconds[name][-1] < 0.2:
                started = time.perf_counter()
                run()
                seconds[name].append(time.perf_counter() - started)
    return {name: f"{round(len(texts) / median(seconds[name]), -3):,.0f}" for name in contenders}


if __name__ == "__main__":
    files = {
        "Kaggle": tweetclf.read(KAGGLE)["text"],
        "CrisisLexT6": tweetclf.read(DATA / "crisislex" / "CrisisLexT6")["tweet"],
        "Turkish reviews": tweetclf.read(DATA / "wild" / "e-ticaret_urun_yorumlari.csv")["Metin"],
    }
    columns = {name: speeds(texts.head(10_000)) for name, texts in files.items()}
    rows = pd.DataFrame(columns).rename_axis("texts/s").reset_index()
    print_table(rows.to_dict("records"))
