"""Scoring the texts of concurrent requests together."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

Work = Callable[[list[str]], list[Any]]  # Gives one result for each text.


class Overloaded(Exception):
    """The model is too far behind to take more."""


class _Request(NamedTuple):
    work: Work
    texts: list[str]
    enough: int
    results: asyncio.Future[list[Any]]
    arrived: float


class Batcher:
    """Nothing waits for a batch to fill: a batch is what arrived while the last one ran."""

    def __init__(self, most_waiting: int, longest_wait: float) -> None:
        self._most_waiting, self._longest_wait = most_waiting, longest_wait
        self._queue: deque[_Request] = deque()
        self._waiting = 0
        self._thread = ThreadPoolExecutor(1)
        self._worker: asyncio.Task[None] | None = None

    async def __call__(self, work: Work, texts: list[str], enough: int = 256) -> list[Any]:
        """Other requests for the same work join this one until there are `enough` texts."""
        now = time.monotonic()
        if self._queue and (
            self._waiting + len(texts) > self._most_waiting
            or now - self._queue[0].arrived > self._longest_wait
        ):
            raise Overloaded
        request = _Request(work, texts, enough, asyncio.get_running_loop().create_future(), now)
        self._queue.append(request)
        self._waiting += len(texts)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await request.results

    async def _drain(self) -> None:
        while self._queue:
            batch = [self._queue.popleft()]
            work, texts = batch[0].work, list(batch[0].texts)
            while self._queue and self._queue[0].work is work and len(texts) < batch[0].enough:
                batch.append(self._queue.popleft())
                texts += batch[-1].texts
            self._waiting -= len(texts)
            done = asyncio.get_running_loop().run_in_executor(self._thread, work, texts)
            await asyncio.wait([done])
            start = 0
            for request in batch:
                start, own = start + len(request.texts), start
                if request.results.cancelled():
                    continue
                if error := done.exception():
                    request.results.set_exception(error)
                else:
                    request.results.set_result(done.result()[own:start])
