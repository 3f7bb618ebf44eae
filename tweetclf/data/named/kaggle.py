"""Kaggle competitions, whose files only their entrants can download."""

from pathlib import Path

import pandas as pd

from tweetclf.data.reading import Reader
from tweetclf.errors import UserError


class Kaggle:
    def __init__(self, competition: str, name: str, task: str | None, folder: Path | None) -> None:
        if task is not None:
            raise UserError(f"This data set has one task, so leave out data.task={task}.")
        places = [folder / competition, folder / name, folder] if folder else []
        if not (found := [place for place in places if (place / "train.csv").is_file()]):
            lack = f"data.dir={folder} holds no train.csv" if folder else "Kaggle needs an account"
            raise UserError(
                f"{lack}. Run `kaggle competitions download -c {competition}` and "
                f"`python -m zipfile -e {competition}.zip {name}`, then set data.dir={name}."
            )
        self._files = [
            file for file in (found[0] / "train.csv", found[0] / "test.csv") if file.exists()
        ]

    def files(self) -> list[Path]:
        return self._files

    def read(self) -> dict[str, pd.DataFrame]:
        return {file.stem: Reader()(file) for file in self._files}
