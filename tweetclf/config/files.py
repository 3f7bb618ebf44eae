"""Where the YAML configs are, and which keys they define."""

from collections.abc import Iterable
from pathlib import Path

from tweetclf.errors import UserError, suggest

_PACKAGE = Path(__file__).resolve().parents[1]
# An installed package holds conf/; in a checkout it lies beside the package.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def choices(group: str) -> list[str]:
    return sorted(path.stem for path in (CONF / group).glob("[!_]*.yaml"))


def groups(*names: str) -> str:
    """Each group's choices, for a command's help."""
    return "\n".join(f"  {name + '=':12}{', '.join(choices(name))}" for name in names)


def unknown_key(key: str, keys: Iterable[str]) -> UserError:
    keys = [each for each in keys if not each.endswith("_target_")]
    # The right name in the wrong section is the likeliest slip.
    namesakes = [each for each in keys if each.rpartition(".")[2] == key.rpartition(".")[2]]
    remedy = f"Did you mean {' or '.join(namesakes)}?" if namesakes else suggest(key, keys)
    return UserError(f"There is no key {key}. {remedy}")
