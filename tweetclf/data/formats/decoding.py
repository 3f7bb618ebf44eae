"""From a file's bytes to its text."""

import codecs
import io
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TextIO

import chardet

from tweetclf.errors import UserError

Opener = Callable[[], Any]  # Opens the file anew, as bytes.

_BLOCK = 2**20
_TELLING_BLOCKS = 16


class Text(NamedTuple):
    """A file that is read again for each pass, so that its size takes no memory."""

    opener: Opener
    encoding: str
    mark: int  # The length of a byte order mark that the codec would leave in the text.
    is_ascii: bool

    def open(self) -> TextIO:
        file = self.opener()
        file.read(self.mark)
        return io.TextIOWrapper(file, self.encoding, newline="")


def decode(opener: Opener, encoding: str | None) -> Text:
    # Blocks of plain ASCII tell nothing of the encoding.
    telling = (block for n, block in enumerate(_blocks(opener)) if not n or not block.isascii())
    data = b"".join(islice(telling, _TELLING_BLOCKS))
    found = encoding or chardet.detect(
        data, max_bytes=len(data), encoding_era=chardet.EncodingEra.MODERN_WEB
    )["encoding"]  # fmt: skip
    if found is None:
        raise UserError("it is not a text file. Give it its format's ending, or save it as CSV.")
    try:
        name = codecs.lookup(found).name
        has_mark = next(codecs.iterdecode([data[:4]], name, "ignore"), "").startswith("\ufeff")
    except LookupError:
        raise UserError(f"there is no data.encoding={encoding}. Try utf-8 or cp1252.") from None
    if encoding is None and not name.startswith("utf") and _is_mostly_utf8(data):
        _check(opener, "utf-8")  # Raises: as a code page, every other letter would be misread.
    _check(opener, name)
    return Text(opener, name, len("\ufeff".encode(name)) if has_mark else 0, data.isascii())


def _blocks(opener: Opener) -> Iterator[bytes]:
    with opener() as file:
        while block := file.read(_BLOCK) + file.readline(_BLOCK):
            yield block


def _check(opener: Opener, encoding: str) -> None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for block in _blocks(opener):
            line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise UserError(
            f"line {line} is not valid {encoding.removesuffix('-sig')}. "
            "Mend that line, or set data.encoding=."
        ) from None


def _is_mostly_utf8(data: bytes) -> bool:
    if data.isascii():
        return False
    text = data.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii > 4 * text.count("\ufffd")
