"""Texts without labels that a run may learn from."""

import logging

import numpy as np
import pandas as pd

from tweetclf.data.corpus import Corpus
from tweetclf.data.duplicates import group_duplicates
from tweetclf.data.partition import Fold
from tweetclf.data.source import Source
from tweetclf.errors import UserError
from tweetclf.text.extras import join_extras

log = logging.getLogger(__name__)


class Unlabelled:
    def __init__(self, path: str, corpus: Corpus) -> None:
        self._corpus, trained = corpus, corpus.columns
        found, _, chunks = Source(path).stream(trained._replace(extra=()))
        table = pd.concat(chunks, ignore_index=True)
        if (table := table[table[found.text].str.strip() != ""]).empty:
            raise UserError(f"{path} holds no text. Give a file of unlabelled texts.")
        texts = table[found.text].tolist()
        extras = [table[n].tolist() if n in table else [""] * len(table) for n in trained.extra]
        self._texts = np.array(join_extras(texts, extras), object)
        groups = group_duplicates([*corpus.table[trained.text].tolist(), *texts])
        self._labelled, self._groups = np.split(groups, [len(corpus.table)])

    def texts(self, fold: Fold) -> list[str]:
        """One of each group of duplicates, and none that copies a held-out row."""
        held = self._labelled[np.concatenate([fold.val, self._corpus.parts.test])]
        copies = np.isin(self._groups, held)
        rows = np.sort(np.unique(self._groups, return_index=True)[1])
        rows = rows[~copies[rows]]
        log.info(
            f"Unlabelled: {len(rows):,} distinct texts, without {copies.sum():,} that copy a held-out row"
        )
        return list(self._texts[rows])
