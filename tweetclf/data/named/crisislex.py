"""CrisisLexT6 and T26 (Olteanu et al., 2014 and 2015), labelled by crowd workers."""

from pathlib import Path

import pandas as pd

from tweetclf.data.columns import find_id, find_text
from tweetclf.data.named.github import Repository, checksums
from tweetclf.data.reading import Reader
from tweetclf.errors import UserError, suggest

_REPOSITORY = Repository("sajao/CrisisLex", "d67cddd51131dbb28842209014f67cffe359ff42")
# Each task's collection and label column.
_TASKS = {
    "relevance": ("CrisisLexT6", "label"),
    "informativeness": ("CrisisLexT26", "Informativeness"),
    "type": ("CrisisLexT26", "Information Type"),
    "source": ("CrisisLexT26", "Information Source"),
}
_NO_LABEL = "Not labeled"


class CrisisLex:
    def __init__(self, task: str | None, folder: Path | None) -> None:
        if task not in _TASKS:
            raise UserError(f"CrisisLex has no data.task={task}. {suggest(str(task), _TASKS)}")
        (self.collection, self.label), self.folder = _TASKS[task], folder

    def files(self) -> list[Path]:
        paths = [path for path in checksums() if path.startswith(f"data/{self.collection}/")]
        return [_REPOSITORY.file(path, self.folder, keep=1) for path in paths]

    def read(self) -> dict[str, pd.DataFrame]:
        return {"train": pd.concat(map(self._event, self.files()), ignore_index=True)}

    def _event(self, file: Path) -> pd.DataFrame:
        table = Reader("utf-8", ",")(file)
        return pd.DataFrame(
            {
                "id": table[find_id(table)].str.strip("'"),
                "text": table[find_text(table)],
                "label": table[self.label].replace(_NO_LABEL, ""),
                "event": file.name.partition("-")[0],
            }
        )
