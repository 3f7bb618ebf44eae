"""From a file's bytes to its text."""

import codecs
import io
from typing import NamedTuple, TextIO

import chardet

from tweetclf.errors import UserError


class Text(NamedTuple):
    """Kept as bytes: one emoji would make Python store a whole file at four bytes a letter."""

    data: bytes
    encoding: str

    def open(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")


def decode(data: bytes, encoding: str | None) -> Text:
    found = encoding or chardet.detect(
        data, max_bytes=len(data), encoding_era=chardet.EncodingEra.MODERN_WEB
    )["encoding"]  # fmt: skip
    if found is None:
        raise UserError("it is not a text file. Give it its format's ending, or save it as CSV.")
    try:
        name = codecs.lookup(found).name
        has_mark = next(codecs.iterdecode([data[:4]], name, "ignore"), "").startswith("\ufeff")
        if encoding is None and not name.startswith("utf") and _is_mostly_utf8(data):
            data.decode("utf-8")  # Raises: as a code page, every other letter would be misread.
        data.decode(name)
    except LookupError:
        raise UserError(f"there is no data.encoding={encoding}. Try utf-8 or cp1252.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"line {line} is not valid {error.encoding}. Mend that line, or set data.encoding=."
        ) from None
    return Text(data.removeprefix("\ufeff".encode(name)) if has_mark else data, name)


def _is_mostly_utf8(data: bytes) -> bool:
    if data.isascii():
        return False
    text = data.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii > 4 * text.count("\ufffd")
