"""Finding models, runs and searches under the folders that a user names."""

import os
from collections.abc import Iterator
from pathlib import Path

from tweetclf.errors import UserError, listing, missing_path
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.model_folder import ModelFolder
from tweetclf.runs.search_folder import SearchFolder


def find_model(path: str | os.PathLike[str]) -> ModelFolder:
    """The model of a run or of a search's best trial, or a model folder itself."""
    folder = Path(path).expanduser()
    if not folder.exists():
        raise missing_path(folder)
    search = SearchFolder(folder)
    run = search.best() if search.has_summary() else RunFolder(folder)
    for model in run.model, ModelFolder(folder):
        if model.exists():
            return model
    runs = sorted(run for run in folder.glob("*") if RunFolder(run).model.exists())
    remedy = f"Choose one of {listing(runs)}" if runs else "Give the folder of a finished run"
    raise UserError(f"{folder} holds no finished model. {remedy}.")


def walk(folder: Path) -> Iterator[RunFolder | SearchFolder]:
    """Every run at or below a folder, finished or not, and every search."""
    if not folder.exists():
        raise missing_path(folder)
    run, search = RunFolder(folder), SearchFolder(folder)
    if run.is_started() or run.has_results():
        yield run
        return
    if search.has_summary():
        yield search
    for child in sorted(folder.glob("[!.]*")):
        # A link is followed to a run, but no further: it could lead in a circle.
        if child.is_dir() and (not child.is_symlink() or RunFolder(child).is_started()):
            yield from walk(child)
