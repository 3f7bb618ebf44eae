"""Predicting for one text or a file."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tweetclf.arrays import Floats
from tweetclf.data.roles import Columns
from tweetclf.data.writing import check_output, make_way, write_chunks, write_table
from tweetclf.errors import UserError, listing
from tweetclf.inference.graph import Tick
from tweetclf.inference.predictor import Predictor
from tweetclf.runs.finding import find_run
from tweetclf.text.cleaning import check_lengths
from tweetclf.text.extras import join_extras
from tweetclf.text.tokens import encodable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Output:
    path: Path | None  # None is standard output.
    submission: bool = False
    keep: bool = False
    explain: bool = False
    unsure: float | None = None

    def __post_init__(self) -> None:
        for key in ("keep", "explain", "unsure") if self.submission else ():
            if getattr(self, key):
                raise UserError(f"A submission has only ids and labels, so leave out {key}=.")
        if self.path:
            check_output(self.path)


@dataclass(frozen=True)
class Triage:
    top: int | None = None
    label: str | None = None  # The class that `top` ranks by.
    label_next: int | None = None
    collapse: bool = False


def predict_text(predictor: Predictor, text: str, extra: dict[str, str], output: Output) -> str:
    """Returns the text as the model read it."""
    _protect(predictor, [], output.path)
    names = predictor.columns.extra
    if extra.keys() != set(names):
        wanted = " and ".join(f"extra.{name}=" for name in names)
        raise UserError(f"With text=, this model needs {wanted or 'no extra. key'}.")
    table = {predictor.columns.text: encodable([text])} | {n: encodable([extra[n]]) for n in names}
    columns = predictor.columns._replace(id=None)
    write_predictions(predictor, [table], columns, output)
    return _inputs(table, columns)[0]


def predict_file(
    predictor: Predictor, path: Path, output: Output, triage: Triage, **reading: Any
) -> None:
    """`reading` holds the `data.` keys."""
    # One text has no need of pandas.
    from tweetclf.data.files import list_files
    from tweetclf.data.source import Source
    from tweetclf.progress import Bar
    from tweetclf.workflows.triage import pick, to_label

    _protect(predictor, list_files(path), output.path)
    if triage.label_next and output.path and output.path.exists():
        raise UserError(f"output={output.path} may hold labels by now. Give output= a new name.")
    label = predictor.position(triage.label, "top=") if triage.top else None
    columns, rows, chunks = Source(str(path), **reading).stream(predictor.columns)
    if (count := triage.top or triage.label_next) or triage.collapse:
        picked = pick(predictor, chunks, columns, triage.collapse, count, label)
        if triage.label_next:
            table = to_label(picked, columns, predictor.folder.read())
            wanted = f" (so far: {listing(predictor.labels)})" * bool(predictor.labels)
            log.info(f"Fill in {listing(predictor.columns.answers)}{wanted}, and train again")
        else:
            if label is not None:
                name = predictor.task.prediction_columns[label]
                log.info(f"Ranked by {name}, the probability of class {predictor.labels[label]}")
            numbers = (picked.table.index + 1).tolist()
            more = {} if picked.copies is None else {"copies": picked.copies}
            table = _rows(
                predictor, picked.table, columns, numbers, picked.predictions, output, more
            )
        write_table(table, output.path)
        rows = len(picked.table)
    else:
        with Bar("Predicting", rows) as bar:
            write_predictions(predictor, chunks, columns, output, bar.advance)
    if output.path:
        log.info(f"Wrote {rows:,} rows to {output.path}")


def write_predictions(
    predictor: Predictor,
    chunks: Iterable[Any],
    columns: Columns,
    output: Output,
    tick: Tick | None = None,
) -> None:
    """Write one row for each row of the tables in `chunks`. `tick` is told of rows done."""

    def answered() -> Iterator[dict[str, Any]]:
        first = 1
        for table in chunks:
            inputs = _inputs(table, columns)
            check_lengths(map(len, inputs), "the input", first)
            numbers, first = range(first, first + len(inputs)), first + len(inputs)
            yield _rows(
                predictor, table, columns, numbers, predictor.score(inputs, tick), output, {}
            )

    write_chunks(answered(), output.path, verbatim=output.submission)


def _rows(
    predictor: Predictor,
    table: Any,
    columns: Columns,
    numbers: Sequence[int],
    predictions: Floats,
    output: Output,
    more: dict[str, Any],
) -> dict[str, Any]:
    inputs = _inputs(table, columns)
    answers = predictor.task.answer_columns(predictions, inputs, predictor.columns.label)
    if not output.submission:
        answers |= predictor.details(predictions, output.unsure) | more
    if output.explain:
        explanations = predictor.explanations(inputs)
        answers["explanation"] = [
            [{"word": word.text, "effect": round(word.effect, 3) + 0.0} for word in each.words]
            for each in explanations
        ]
    key = {} if columns.id else {"row": numbers}
    kept = list(table) if output.keep else list(filter(None, [columns.id]))
    names = make_way(kept, [*key, *answers])
    return {**key, **{names[old]: _cells(table, old) for old in kept}, **answers}


def _inputs(table: Any, columns: Columns) -> list[str]:
    return join_extras(_cells(table, columns.text), [_cells(table, name) for name in columns.extra])


def _cells(table: Any, name: str) -> list[str]:
    cells: list[str] = table[name] if isinstance(table, dict) else table[name].tolist()
    return cells


def _protect(predictor: Predictor, inputs: list[Path], output: Path | None) -> None:
    """Refuse an output that would replace the input, the run or its data."""
    if output is None or not output.exists():
        return
    from tweetclf.data.files import holds

    run = find_run(predictor.folder.path)
    data = run.read_config()["data"] if run.is_started() else {}
    own = [Path(data[key]) for key in ("path", "val", "test", "dir", "unlabelled") if data.get(key)]
    kept = {
        "the input file": inputs,
        "the run's own data": own,
        "part of the run": [*run.files, predictor.folder.path],
    }
    for what, paths in kept.items():
        if any(holds(path, output) for path in paths):
            raise UserError(f"output={output} is {what}. Give output= another name.")
