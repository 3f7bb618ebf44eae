"""Texts without labels that a run may learn from."""

import logging

import numpy as np
import pandas as pd

from tweetclf.data.columns import Unclear, named
from tweetclf.data.corpus import Corpus
from tweetclf.data.duplicates import group_duplicates
from tweetclf.data.partition import Fold
from tweetclf.data.source import Source
from tweetclf.errors import UserError, listing
from tweetclf.text.extras import join_extras

log = logging.getLogger(__name__)


class Unlabelled:
    def __init__(self, path: str, corpus: Corpus) -> None:
        self._corpus, trained, self.is_used = corpus, corpus.columns, False
        try:
            found, _, chunks = Source(path).stream(trained._replace(extra=()))
        except Unclear:
            raise UserError(
                f"It is not clear which column of {path} holds the text. Name it {trained.text}."
            ) from None
        table = pd.concat(chunks, ignore_index=True)
        if (table := table[table[found.text].str.strip() != ""]).empty:
            raise UserError(f"{path} holds no text. Give a file of unlabelled texts.")
        texts = table[found.text].tolist()
        own = {name: named(table, [name]) for name in trained.extra}
        if lacking := [name for name in own if not own[name]]:
            log.info(f"{path} has no column {listing(lacking)}, so that is taken as empty")
        extras = [table[own[n][0]].tolist() if own[n] else [""] * len(table) for n in own]
        self._texts = np.array(join_extras(texts, extras), object)
        groups = group_duplicates([*corpus.table[trained.text].tolist(), *texts])
        self._labelled, self._groups = np.split(groups, [len(corpus.table)])

    def texts(self, fold: Fold) -> list[str]:
        """One of each group of duplicates, and none that copies a held-out row."""
        self.is_used = True
        held = self._labelled[np.concatenate([fold.val, self._corpus.parts.test])]
        copies = np.isin(self._groups, held)
        rows = np.sort(np.unique(self._groups, return_index=True)[1])
        rows = rows[~copies[rows]]
        log.info(
            f"Unlabelled: {len(rows):,} distinct texts, "
            f"without {copies.sum():,} that copy a held-out row"
        )
        return list(self._texts[rows])
