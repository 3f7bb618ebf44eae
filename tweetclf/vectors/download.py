"""Fetching the head of a published vector file, once, into the user's cache."""

import hashlib
import json
import logging
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from tweetclf.atomic import staged
from tweetclf.cache import cache_folder
from tweetclf.errors import UserError, first_line, loading
from tweetclf.vectors.formats import WordVectors, read_vectors

log = logging.getLogger(__name__)

OFFLINE_REMEDY = (
    "These work without it: vectors=corpus, vectors=random, "
    "or vectors.path=FILE with a file that you have."
)

_CONNECT_SECONDS = 4
_SILENT_SECONDS = 30
_BLOCK_BYTES = 2**22


def is_cached(url: str, max_words: int | None, dim: int | None, member: str | None) -> bool:
    return _folder(url, max_words, dim, member).exists()


def fetch_vectors(
    url: str, max_words: int | None, dim: int | None, member: str | None
) -> WordVectors:
    folder = _folder(url, max_words, dim, member)
    words, table = folder / "words.json", folder / "table.npy"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():  # Another process may have held the lock to fetch it.
                log.info(f"Downloading {url} into {folder}")
                vectors = _download(url, max_words, dim, member)
                with staged(folder) as draft:
                    draft.mkdir()
                    (draft / words.name).write_text(json.dumps(vectors.words), encoding="ascii")
                    np.save(draft / table.name, vectors.table)
    with loading(folder, "Delete that folder, and it is downloaded again."):
        return WordVectors(json.loads(words.read_bytes()), np.load(table, mmap_mode="r"))


def _folder(*settings: object) -> Path:
    return cache_folder("vectors") / hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16]


def _download(url: str, max_words: int | None, dim: int | None, member: str | None) -> WordVectors:
    import aiohttp
    from fsspec.implementations.http import HTTPFileSystem

    def web(**limits: Any) -> HTTPFileSystem:
        timeout = aiohttp.ClientTimeout(**limits)
        return HTTPFileSystem(client_kwargs={"timeout": timeout, "trust_env": True})  # Proxies.

    try:
        # First contact gets a short limit, which fsspec spends twice before it gives up.
        size = web(total=_CONNECT_SECONDS).size(url)
        patient = web(sock_connect=_SILENT_SECONDS, sock_read=_SILENT_SECONDS)
        with patient.open(url, size=size, block_size=_BLOCK_BYTES) as file:
            return read_vectors(file, url, max_words, dim, member)
    except (
        *(OSError, EOFError, ValueError),
        *(aiohttp.ClientError, zipfile.BadZipFile, zlib.error),
    ) as error:
        reason = first_line(error.__cause__ or error)
        raise UserError(f"Could not download {url} ({reason}). {OFFLINE_REMEDY}") from None
