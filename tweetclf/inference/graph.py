"""Running an exported graph over tokenised texts."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray

from tweetclf.text.tokens import Ints, Tokens

INPUTS = ("ids", "mask")

_BATCH_TOKENS = 2048


class Graph:
    def __init__(self, path: Path) -> None:
        ort.disable_telemetry_events()
        options = ort.SessionOptions()
        options.log_severity_level = 4  # Faults are raised; there is no need to print them too.
        # Parallel jobs are told their share of the cores this way; 0 takes them all.
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        providers: list[Any] = ["CPUExecutionProvider"]
        if "CUDAExecutionProvider" in ort.get_available_providers():
            # TF32 would make a text's result depend on the batch it is in.
            providers.insert(0, ("CUDAExecutionProvider", {"use_tf32": "0"}))
        self._session = ort.InferenceSession(path, options, providers=providers)

    def run(self, ids: Ints, mask: NDArray[Any]) -> NDArray[np.float32]:
        return np.asarray(self._session.run(None, dict(zip(INPUTS, (ids, mask), strict=True)))[0])

    def logits(self, tokens: Tokens, width: int) -> NDArray[np.float32]:
        logits = np.empty((len(tokens), width), np.float32)
        for rows in _batches(tokens.lengths):
            logits[rows] = self.run(*tokens.pad(rows))
        return logits


def _batches(lengths: Ints) -> Iterator[Ints]:
    """Texts of similar length go together, so that little work is spent on padding."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = max(1, _BATCH_TOKENS // max(lengths[order[0]], 1))
        yield order[:size]
        order = order[size:]
