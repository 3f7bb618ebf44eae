"""The folder of a search: Optuna's storage, a summary, and one run for each finished trial."""

import json
from pathlib import Path
from typing import Any

from tweetclf.atomic import write_text
from tweetclf.runs.folder import RunFolder


class SearchFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.storage = path / "search.db"
        self._summary = path / "search.json"

    def trial(self, number: int) -> RunFolder:
        return RunFolder(self.path / f"trial-{number:03}")

    def has_summary(self) -> bool:
        return self._summary.is_file()

    def write_summary(self, summary: dict[str, Any]) -> None:
        write_text(self._summary, json.dumps(summary, indent=2))

    def read_summary(self) -> dict[str, Any]:
        return dict(json.loads(self._summary.read_bytes()))

    def best(self) -> RunFolder:
        return self.trial(self.read_summary()["best_trial"])
