"""Predicting for one text or a file."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tweetclf
from tweetclf.data.writing import check_output, make_way, write_table
from tweetclf.errors import UserError
from tweetclf.inference.predictor import Predictor
from tweetclf.runs.folder import RunFolder
from tweetclf.text.tokens import encodable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Output:
    path: Path | None  # None is standard output.
    submission: bool = False
    keep: bool = False

    def __post_init__(self) -> None:
        if self.submission and self.keep:
            raise UserError("A submission has only ids and labels, so leave out keep=true.")
        if self.path:
            check_output(self.path)


def predict_text(run: str, text: str, output: Output) -> None:
    _protect(run, [], output.path)
    write_predictions(tweetclf.load(run), {"text": encodable([text])}, "text", None, output)


def predict_file(run: str, path: Path, output: Output, **reading: str | None) -> None:
    """`reading` holds the `data.` keys."""
    # One text has no need of pandas.
    from tweetclf.data.files import list_files
    from tweetclf.data.source import Columns, Source

    _protect(run, list_files(path), output.path)
    predictor = tweetclf.load(run)
    table, text, key = Source(str(path), **reading).read_unlabelled(Columns(**predictor.columns))
    write_predictions(predictor, table, text, key, output)
    if output.path:
        log.info(f"Wrote {len(table):,} rows to {output.path}")


def _protect(run: str, inputs: list[Path], output: Path | None) -> None:
    if output is None or not output.exists():
        return
    folder = RunFolder(Path(run).expanduser())
    data = folder.read_config()["data"] if folder.is_started() else {}
    trained_on = [Path(data[key]) for key in ("path", "val", "test") if data.get(key)]
    for files, what in (inputs, "the input file"), (trained_on, "the run's own data"):
        if any(file.exists() and output.samefile(file) for file in files):
            raise UserError(f"output={output} is {what}. Give output= another name.")


def write_predictions(
    predictor: Predictor, table: Any, text: str, key: str | None, output: Output
) -> None:
    """Write one row for each row of `table`, whose columns `text` and `key` are read."""
    task, label = predictor.task, str(predictor.columns["label"])
    probabilities = predictor.predict_proba(list(table[text]))
    # A training file without a header gives its label column only a position.
    answers: dict[str, Any] = {"label" if label.isdecimal() else label: task.decode(probabilities)}
    if not output.submission:
        answers |= zip(task.probability_columns, probabilities.T.round(6).tolist(), strict=True)
    numbers = {"row": range(1, len(probabilities) + 1)} if key is None else {}
    kept = list(table) if output.keep else list(filter(None, [key]))
    inputs = {new: list(table[old]) for old, new in make_way(kept, [*numbers, *answers]).items()}
    write_table({**numbers, **inputs, **answers}, output.path, verbatim=output.submission)
