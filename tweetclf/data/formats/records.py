"""JSON and JSON Lines, as pandas and the X (Twitter) API write them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from tweetclf.data.columns import TEXT_NAMES, plain
from tweetclf.data.formats.decoding import Text
from tweetclf.data.formats.grid import Grid, as_text
from tweetclf.errors import UserError, listing

_ARCHIVE_PREFIX = re.compile(r"(\s*window\.YTD\.[\w.]+\s*=)?")
_BLOCK = 2**20
_SPACE = re.compile(r"\s*")
_LISTS = ("data", "statuses", "tweets", "results")
_PAGE_KEYS = {"meta", "includes", "errors", "matching_rules", "search_metadata", "__twarc"}
# The API cuts `text` short, and puts the whole of a long tweet in one of these.
_WHOLE_TEXTS = ("note_tweet.text", "extended_tweet.full_text")


def read_records(text: Text) -> Grid:
    """Many documents are read one at a time, once for the header and once for the rows."""
    values = list(islice(_values(text), 2))
    table = _table(values[0]) if len(values) == 1 else None

    def flat() -> Iterator[dict[str, Any]]:
        documents = values if len(values) == 1 else _values(text)
        records = chain.from_iterable(map(_records, documents)) if table is None else table
        return (_tweet(dict(_flatten(record))) for record in records)

    shapes = Counter(map(tuple, flat()))
    header = list(dict.fromkeys(chain.from_iterable(shapes)))
    rows = ([as_text(record.get(key)) for key in header] for record in flat())
    return Grid(header, rows, shapes.total(), [])


def _values(text: Text) -> Iterator[Any]:
    """One document or many, each on a line or not."""
    decoder, file, lines_before = json.JSONDecoder(), text.open(), 0
    block = file.read(_BLOCK) + file.readline()
    position = _end(_ARCHIVE_PREFIX, block, 0)
    while True:
        try:
            value, position = decoder.raw_decode(block, _end(_SPACE, block, position))
        except json.JSONDecodeError as error:
            # A block ends with a line, so a document that goes on fails at the very end.
            is_open = not block[error.pos :].strip()
            if is_open and (
                more := file.read(max(_BLOCK, 4 * (len(block) - position))) + file.readline()
            ):
                lines_before += block.count("\n", 0, position)
                block, position = block[position:] + more, 0
            elif block[position:].strip():
                raise UserError(
                    f"line {lines_before + error.lineno} is not valid JSON ({error.msg}). "
                    "Mend that line, or copy the file again if it was cut off."
                ) from None
            else:
                return
        else:
            yield value


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _table(value: Any) -> list[Any] | None:
    """The records of a document that is laid out by column, or by row under keys."""
    if not isinstance(value, dict) or not value:
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [_named(value["columns"], row) for row in value["data"]]
    if _page(value) is None and all(isinstance(part, list) for part in value.values()):
        return _from_lists(value)
    is_wrapper = value.keys() & {"data", *_PAGE_KEYS} or list(value) == ["tweet"]
    if not is_wrapper and all(isinstance(part, dict) for part in value.values()):
        return _from_mappings(value)
    return None


def _named(columns: list[Any], row: Any) -> Any:
    if not isinstance(row, list):
        return row
    if len(row) != len(columns):
        raise UserError(f"a row has {len(row)} cells for {len(columns)} columns. Export it again.")
    return dict(zip(columns, row, strict=True))


def _from_lists(lists: dict[str, list[Any]]) -> list[Any] | None:
    """Each list is a column, unless it is a list of records."""
    first, *others = lists.values()
    if first and isinstance(first[0], dict) and not _is_tweet(lists):
        if others:
            raise UserError(f"it holds the lists {listing(lists)}. Save each as its own file.")
        return first
    if any(len(other) != len(first) for other in others):
        return None
    return [_named(list(lists), list(row)) for row in zip(first, *others, strict=True)]


def _from_mappings(parts: dict[str, dict[str, Any]]) -> list[Any]:
    """Each mapping is a row under its id, or a column under its name."""
    if any(map(_is_tweet, parts.values())) or all(map(str.isdecimal, parts)):
        return [{"id": key} | part for key, part in parts.items()]
    rows = dict.fromkeys(row for part in parts.values() for row in part)
    return [{column: parts[column].get(row) for column in parts} for row in rows]


def _is_tweet(record: dict[str, Any]) -> bool:
    return any(plain(key) in TEXT_NAMES for key in record.keys() - _LISTS)


def _page(value: dict[str, Any]) -> list[Any] | None:
    """The tweets in an answer of the API. A tweet's own field of such a name is no page."""
    for key in () if _is_tweet(value) else _LISTS:
        if isinstance(items := value.get(key), list):
            holds_records = bool(items) and isinstance(items[0], dict)
            return items if holds_records or value.keys() <= {key, *_PAGE_KEYS} else None
    return None


def _records(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _records(item) if isinstance(item, dict) else [item]
    elif not isinstance(value, dict):
        yield value
    elif (page := _page(value)) is not None:
        yield from _records(page)
    elif len(own := value.keys() - _PAGE_KEYS) == 1 and isinstance(inner := value[min(own)], dict):
        yield inner  # A wrapper, such as an archive's {"tweet": ...} or a stream's {"data": ...}.
    elif own or not value:  # The last page of a search may hold no tweet.
        yield value


def _flatten(record: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(record, list):
        record = {str(n): cell for n, cell in enumerate(record, start=1)}
    for key, value in record.items() if isinstance(record, dict) else [("text", record)]:
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _tweet(record: dict[str, Any]) -> dict[str, Any]:
    if whole := next(filter(None, map(record.get, _WHOLE_TEXTS)), None):
        record["text"] = whole
    elif "full_text" in record:  # A file may mix tweets of both kinds.
        record.setdefault("text", record["full_text"])
    if record.get("id_str"):  # JavaScript tools round the numeric id.
        record["id"] = record["id_str"]
    return record
