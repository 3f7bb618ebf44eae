"""Folders that hold several runs, and a summary that names the best."""

import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from tweetclf.atomic import write_text
from tweetclf.errors import loading
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.links import refuse_links


class Parent(ABC):
    def __init__(self, path: Path, summary: str) -> None:
        self.path, self._summary = path, path / summary

    def has_summary(self) -> bool:
        return self._summary.is_file()

    def write_summary(self, summary: dict[str, Any]) -> None:
        write_text(self._summary, json.dumps(summary, indent=2))

    def read_summary(self) -> dict[str, Any]:
        with loading(self._summary):
            return dict(json.loads(self._summary.read_bytes()))

    @abstractmethod
    def best(self) -> RunFolder: ...


class SearchFolder(Parent):
    """Optuna's storage, and one run for each finished trial."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "search.json")
        self.storage = path / "search.db"
        self.asking = path / ".asking.lock"

    def trial(self, number: int) -> RunFolder:
        return RunFolder(self.path / f"trial-{number:03d}")

    def best(self) -> RunFolder:
        return self.trial(self.read_summary()["best_trial"])


class AutoFolder(Parent):
    """One run for each candidate."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "auto.json")

    def run(self, name: str) -> RunFolder:
        refuse_links(self.path, [self.path / name])
        return RunFolder(self.path / name)

    def best(self) -> RunFolder:
        return self.run(self.read_summary()["best"])


def as_parent(path: Path) -> SearchFolder | AutoFolder | None:
    kinds: list[SearchFolder | AutoFolder] = [SearchFolder(path), AutoFolder(path)]
    return next((each for each in kinds if each.has_summary()), None)
