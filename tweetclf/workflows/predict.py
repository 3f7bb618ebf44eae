"""Predicting for one text or a file."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tweetclf
from tweetclf.data.writing import check_output, write_table
from tweetclf.errors import UserError
from tweetclf.inference.predictor import Predictor

log = logging.getLogger(__name__)


def predict_text(run: str, text: str, output: Path | None, submission: bool) -> None:
    if output:
        check_output(output)
    write_predictions(tweetclf.load(run), {"text": [text]}, "text", None, output, submission)


def predict_file(
    run: str, path: Path, output: Path | None, submission: bool, **reading: str | None
) -> None:
    """`reading` holds the `data.` keys: text, id, encoding and sep."""
    # One text has no need of pandas.
    from tweetclf.data.files import list_files
    from tweetclf.data.source import Columns, Source

    if output:
        if output.exists() and any(map(output.samefile, list_files(path))):
            raise UserError(f"output={output} is the input file. Give output= another name.")
        check_output(output)
    predictor = tweetclf.load(run)
    table, text, key = Source(str(path), **reading).read_unlabelled(Columns(**predictor.columns))
    write_predictions(predictor, table, text, key, output, submission)
    if output:
        log.info(f"Wrote {len(table):,} rows to {output}")


def write_predictions(
    predictor: Predictor,
    table: Any,
    text: str,
    key: str | None,
    output: Path | None,
    submission: bool,
) -> None:
    """Write one row for each row of `table`, whose columns `text` and `key` are read."""
    task, label = predictor.task, str(predictor.columns["label"])
    probabilities = predictor.predict_proba(list(table[text]))
    columns: list[tuple[str, Iterable[Any]]] = [
        ("row", range(1, len(probabilities) + 1)) if key is None else (key, table[key]),
        # A training file without a header gives its label column only a position.
        ("label" if label.isdecimal() else label, task.decode(probabilities)),
    ]
    if not submission:
        for name, values in zip(task.probability_columns, probabilities.T, strict=True):
            columns.append((name, [f"{value:.6f}" for value in values.tolist()]))
    write_table(columns, output, verbatim=submission)
