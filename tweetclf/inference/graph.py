"""Running an exported graph over tokenised texts."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort

from tweetclf.arrays import Floats, Ints
from tweetclf.runs.model_folder import Member
from tweetclf.text.tokens import Tokens

INPUTS = ("ids", "mask")

Tick = Callable[[float], object]  # Is told the share of the work that has just been done.

_BATCH_TOKENS = 2048
_BATCH_NGRAMS = 2**15
_MOST_TEXTS = 512
# Once it is an eighth full, a batch ends before a text that is this much shorter than its first.
_PADDING = 0.05


def cores() -> int:
    """Parallel jobs are told their share of the cores by OMP_NUM_THREADS."""
    given = os.environ.get("OMP_NUM_THREADS", "")
    if given.isdecimal() and int(given):
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Graph:
    def __init__(self, member: Member) -> None:
        staged = member.word_graph.exists()
        self._words = open_session(member.word_graph) if staged else None
        # The steps after a word table are too small to share out, so whole batches are.
        self._session = open_session(member.graph, alone=staged)
        if not staged and len(self._session.get_inputs()) > len(INPUTS):
            raise FileNotFoundError(f"it has no {member.word_graph.name}")

    def logits(self, tokens: Tokens, width: int, tick: Tick | None = None) -> Floats:
        more = {}
        if self._words is not None and len(tokens):
            words, numbers = _distinct(tokens.ids)
            columns = self._session.get_inputs()[-1].shape[1]
            more = {"table": self._words.run(None, {"ids": words})[0].reshape(-1, columns)}
            tokens = replace(tokens, ids=numbers)
        work = max(tokens.lengths.sum(), 1)

        def run(rows: Ints) -> tuple[Ints, Floats]:
            inputs = dict(zip(INPUTS, tokens.pad(rows), strict=True))
            logits = self._session.run(None, inputs | more)[0]
            if tick:
                tick(tokens.lengths[rows].sum() / work)
            return rows, logits

        batches = list(_batches(tokens))
        if not more or len(batches) < 8:
            return tokens.collect(map(run, batches), width)
        with ThreadPoolExecutor(cores()) as pool:
            return tokens.collect(pool.map(run, batches), width)


def open_session(graph: Path | bytes, alone: bool = False) -> Any:
    """`alone` keeps it to the calling thread."""
    ort.disable_telemetry_events()
    options = ort.SessionOptions()
    options.log_severity_level = 4  # Faults are raised; there is no need to print them too.
    # With 0, ONNX Runtime takes one thread for each physical core.
    options.intra_op_num_threads = 1 if alone else cores() * (cores() != os.cpu_count())
    # Otherwise its idle threads would go on spinning while Python prepares the next texts.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    providers: list[Any] = ["CPUExecutionProvider"]
    if not alone and "CUDAExecutionProvider" in ort.get_available_providers():
        with redirect_stdout(sys.stderr):  # Without torch, nothing else loads pip's CUDA libraries.
            ort.preload_dlls()
        # TF32 would make a text's result depend on the batch it is in.
        providers.insert(0, ("CUDAExecutionProvider", {"use_tf32": "0"}))
    return ort.InferenceSession(graph, options, providers=providers)


def _distinct(ids: Ints) -> tuple[Ints, Ints]:
    """As np.unique with its inverse, but without sorting."""
    is_used = np.bincount(ids) > 0
    return np.flatnonzero(is_used), is_used.cumsum()[ids] - 1


def _batches(tokens: Tokens) -> Iterator[Ints]:
    """Texts of similar length go together, so that little work is spent on padding."""
    order = np.argsort(-tokens.lengths, kind="stable")
    shortfalls, start = -tokens.lengths[order], 0
    room = _BATCH_TOKENS if tokens.weights is None else _BATCH_NGRAMS
    while start < len(order):
        longest = max(-int(shortfalls[start]), 1)
        similar = int(shortfalls.searchsorted(int(longest * _PADDING) - longest, "right")) - start
        size = max(similar, room // 8 // longest)
        size = max(min(size, room // longest, _MOST_TEXTS), 1)
        yield order[start : start + size]
        start += size
