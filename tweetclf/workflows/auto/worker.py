"""Training candidates in another process, which can be ended when the time is up."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from joblib.externals.loky import ProcessPoolExecutor
from tqdm import tqdm

import tweetclf
from tweetclf.messages import show_log
from tweetclf.workflows.problem import Config

_LATENCY_TEXTS = 21


class Worker:
    def __init__(self) -> None:
        self._pool: Any = None

    def __call__(self, seconds: float | None, work: Callable[..., Any], *arguments: Any) -> Any:
        """Raises TimeoutError after `seconds`, whether it was downloading or training."""
        self._pool = self._pool or ProcessPoolExecutor(1)
        try:
            return self._pool.submit(work, *arguments).result(seconds)
        except tweetclf.UserError:
            raise
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = None


def train_candidate(config: Config, verbose: bool) -> bool:
    """Returns whether it trained on a GPU."""
    from tweetclf.workflows.train import train

    tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a killed process would leak.
    show_log(logging.INFO if verbose else logging.WARNING)
    logging.getLogger("tweetclf.data").setLevel(logging.WARNING)  # The caller has said all that.
    finished = train(config, test=False)
    return finished is not None and finished.metrics["folds"][0]["device"] != "cpu"


def latency_ms(run: Path, texts: list[str]) -> float:
    """The median time for one text alone."""
    model, times = tweetclf.load(run), []
    for text in texts[:: 1 + len(texts) // _LATENCY_TEXTS]:
        started = time.perf_counter()
        model.score([text])
        times.append(time.perf_counter() - started)
    return 1000 * float(np.median(times))
