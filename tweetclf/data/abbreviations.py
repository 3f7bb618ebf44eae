"""A user's own list of abbreviations."""

import re
from pathlib import Path

from tweetclf.data.formats.decoding import decode
from tweetclf.errors import UserError, missing_path

_PAIR = re.compile(r'"?([^\t,;="]+)"?[\t,;=]\s*"?(.+?)"?')


def read_abbreviations(path: Path) -> dict[str, str]:
    """Each line is a short form, a tab, comma, semicolon or =, and the long form."""
    if not path.is_file():
        raise missing_path(path)
    pairs = {}
    for number, line in enumerate(decode(lambda: path.open("rb"), None).open(), start=1):
        if pair := _PAIR.fullmatch(line.strip()):
            pairs[pair[1].strip()] = pair[2]
        elif line.strip(" \t\r\n,;"):
            raise UserError(f"Line {number} of {path} is no pair. Write it as: omw,on my way")
    return pairs
