"""Files of a public repository at a fixed commit, or the user's own copy of them."""

import hashlib
import logging
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

from tweetclf.atomic import staged
from tweetclf.cache import cache_folder
from tweetclf.errors import UserError

log = logging.getLogger(__name__)

HOST = "https://raw.githubusercontent.com"

_SILENT_SECONDS = 10


@cache
def checksums() -> dict[str, str]:
    """SHA-256 by path in the repository."""
    lines = (Path(__file__).parent / "checksums.txt").read_text(encoding="ascii").splitlines()
    return {path: digest for digest, path in map(str.split, lines)}


@dataclass(frozen=True)
class Repository:
    name: str
    commit: str

    def file(self, path: str, folder: Path | None, keep: int) -> Path:
        """In `folder`, the file is known by the last `keep` parts of its path, at any depth."""
        if folder is None:
            return self._fetched(path)
        end = PurePosixPath(path).parts[-keep:]
        for file in sorted(folder.absolute().rglob(end[-1])):
            if file.parts[-keep:] == end:
                return file
        raise UserError(
            f"data.dir={folder} holds no {'/'.join(end)}. Set it to a copy of "
            f"github.com/{self.name}, or leave it out to download the files."
        )

    def _fetched(self, path: str) -> Path:
        file = cache_folder("data") / self.commit[:12] / path
        if file.exists():
            return file
        url = f"{HOST}/{self.name}/{self.commit}/{path}"
        remedy = f"Clone github.com/{self.name}, and set data.dir= to its folder."
        log.info(f"Downloading {url}")
        try:
            with urlopen(url, timeout=_SILENT_SECONDS) as response:
                content = response.read()
        except (OSError, HTTPException) as error:
            raise UserError(f"Could not download {url} ({error}). {remedy}") from None
        if path not in checksums():
            log.info("This file is pinned by its commit alone: no checksum is on record")
        elif checksums()[path] != hashlib.sha256(content).hexdigest():
            raise UserError(f"{url} does not have the expected checksum. {remedy}")
        with staged(file) as draft:
            draft.write_bytes(content)
        return file
