"""The TweetEval benchmark (Barbieri et al., 2020), with its official splits."""

from pathlib import Path

import pandas as pd

from tweetclf.data.named.github import Repository
from tweetclf.errors import UserError, suggest

_REPOSITORY = Repository("cardiffnlp/tweeteval", "4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66")
_TOPICS = ("abortion", "atheism", "climate", "feminist", "hillary")
# The folders that each task's rows are in.
_TASKS = {
    **{task: [task] for task in ("emoji", "emotion", "hate", "irony", "offensive", "sentiment")},
    **{f"stance_{topic}": [f"stance/{topic}"] for topic in _TOPICS},
    "stance": [f"stance/{topic}" for topic in _TOPICS],
}
_SPLITS = ("train", "val", "test")


class TweetEval:
    def __init__(self, task: str | None, folder: Path | None) -> None:
        if task not in _TASKS:
            raise UserError(f"TweetEval has no data.task={task}. {suggest(str(task), _TASKS)}")
        self.parts, self.folder = _TASKS[task], folder
        self.mapping = f"{self.parts[0].partition('/')[0]}/mapping.txt"

    def files(self) -> list[Path]:
        names = [f"{split}_{kind}.txt" for split in _SPLITS for kind in ("text", "labels")]
        paths = [self.mapping, *(f"{part}/{name}" for part in self.parts for name in names)]
        return list(map(self._file, paths))

    def read(self) -> dict[str, pd.DataFrame]:
        names = dict(line.split("\t")[:2] for line in self._lines(self.mapping))
        return {
            split: pd.concat([self._rows(p, split, names) for p in self.parts], ignore_index=True)
            for split in _SPLITS
        }

    def _rows(self, part: str, split: str, names: dict[str, str]) -> pd.DataFrame:
        texts, labels = (self._lines(f"{part}/{split}_{kind}.txt") for kind in ("text", "labels"))
        if len(texts) != len(labels) or not set(labels) <= names.keys():
            raise UserError(
                f"The {len(texts):,} texts and {len(labels):,} labels of {part}/{split} do not "
                "match. Copy the files again."
            )
        table = pd.DataFrame({"text": texts, "label": [names[label] for label in labels]})
        return table.assign(topic=part.partition("/")[2]) if len(self.parts) > 1 else table

    def _file(self, path: str) -> Path:
        return _REPOSITORY.file(f"datasets/{path}", self.folder, keep=path.count("/") + 1)

    def _lines(self, path: str) -> list[str]:
        # Line feeds alone pair a text with its label: a tweet may hold other line separators.
        lines = self._file(path).read_bytes().decode().removesuffix("\n").split("\n")
        return [line.removesuffix("\r") for line in lines]
