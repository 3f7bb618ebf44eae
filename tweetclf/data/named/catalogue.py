"""The named data sets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

import pandas as pd

from tweetclf.data.named.crisislex import CrisisLex
from tweetclf.data.named.kaggle import Kaggle
from tweetclf.data.named.tweeteval import TweetEval
from tweetclf.errors import UserError, missing_path, suggest


class DataSet(Protocol):
    def files(self) -> list[Path]:
        """Fetches them if need be."""

    def read(self) -> dict[str, pd.DataFrame]:
        """The table of each official split."""


_DATA_SETS: dict[str, Callable[[str | None, Path | None], DataSet]] = {
    "disaster": partial(Kaggle, "nlp-getting-started", "disaster"),
    "sentiment_extraction": partial(Kaggle, "tweet-sentiment-extraction", "sentiment-extraction"),
    "crisislex": CrisisLex,
    "tweeteval": TweetEval,
}


def open_data_set(name: str, task: str | None, folder: str | None) -> DataSet:
    if name not in _DATA_SETS:
        raise UserError(f"There is no data={name}. {suggest(name, _DATA_SETS)}")
    if folder is not None and not Path(folder).exists():
        raise missing_path(Path(folder))
    return _DATA_SETS[name](task, None if folder is None else Path(folder))
