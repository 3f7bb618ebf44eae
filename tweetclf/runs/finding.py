"""Finding models, runs and searches under the folders that a user names."""

import os
from collections.abc import Iterator
from pathlib import Path

from tweetclf.errors import UserError, listing, missing_path
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import ModelFolder
from tweetclf.runs.parents import AutoFolder, SearchFolder, as_parent


def find_model(path: str | os.PathLike[str]) -> ModelFolder:
    """The model of a run or of a search's best trial, or a model folder itself."""
    folder = Path(path).expanduser()
    if not folder.exists():
        raise missing_path(folder)
    for model in find_run(folder).model, ModelFolder(folder):
        if model.exists():
            return model
    runs = sorted(run for run in folder.glob("*") if RunFolder(run).model.exists())
    remedy = f"Choose one of {listing(runs)}" if runs else "Give the folder of a finished run"
    raise UserError(f"{folder} holds no finished model. {remedy}.")


def find_run(folder: Path) -> RunFolder:
    """The run that a folder is, holds as its best trial, or is the model of. It may not exist."""
    if parent := as_parent(folder):
        return parent.best()
    around = RunFolder(folder.absolute().parent)
    return around if around.model.path == folder.absolute() else RunFolder(folder)


def walk(folder: Path) -> Iterator[RunFolder | SearchFolder | AutoFolder]:
    """Every run at or below a folder, finished or not, and every parent of runs."""
    if not folder.exists():
        raise missing_path(folder)
    run = RunFolder(folder)
    if run.is_started() or run.has_results():
        yield run
        return
    if parent := as_parent(folder):
        yield parent
    for child in sorted(folder.glob("[!.]*")):
        # A link is followed to a run, but no further: it could lead in a circle.
        if child.is_dir() and (not child.is_symlink() or RunFolder(child).is_started()):
            yield from walk(child)
