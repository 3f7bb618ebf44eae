"""From what a user types to what Hydra's override grammar accepts."""

import re
from collections.abc import Iterable
from pathlib import Path

from hydra.core.override_parser.types import Quote, QuotedString

from tweetclf.config.files import choices
from tweetclf.errors import UserError, suggest

PATH_KEYS = ("data.path", "data.val", "data.test", "data.dir", "data.unlabelled", "vectors.path")
# These hold the user's own words, which Hydra would take for lists, numbers or syntax errors.
_TEXT_KEYS = {
    *PATH_KEYS,
    *("data.text", "data.label", "data.id", "data.positive", "data.sep", "data.sheet"),
    *("data.span", "data.extra", "teacher"),
    *("split.group", "name", "model.name", "vectors.name", "vectors.url", "logger.project"),
}
_LIST_KEYS = ("data.label", "data.extra", "data.positive")
_OWN_DATA_OR_VECTORS = {"data", "data.path", "experiment", "vectors", "vectors.path", "vectors.url"}
# These take more keys than the config lists.
_OPEN_SECTIONS = ("trainer.", "search.space.", "cleaning.abbreviations.")


def translate(argument: str, sweep: bool) -> str:
    key, equals, value = argument.partition("=")
    if not equals:
        return argument
    bare = key.lstrip("+")
    if bare == "vectors.url" and re.search(r"//[^/]*@|\?", value):
        raise UserError(
            "A password or query in vectors.url= would be saved and logged. Put the login in "
            "~/.netrc, or download the file and set vectors.path=."
        )
    is_text = bare in _TEXT_KEYS or bare.startswith("cleaning.abbreviations")
    is_container = bare == "cleaning.abbreviations" and value.startswith(("[", "{"))
    if bare in _LIST_KEYS and value.startswith("["):
        value = re.sub(r"\[([^]'\"]+)]", _quote_items, value)
    elif is_text and not is_container and value != "null" and unquote(value) == value:
        is_list = sweep and bare != "data.sep" and not Path(value).exists()
        value = ",".join(map(quote, value.split(",") if is_list else [value]))
    return f"++{bare}={value}" if f"{bare}.".startswith(_OPEN_SECTIONS) else f"{key}={value}"


def _quote_items(items: re.Match[str]) -> str:
    return f"[{','.join(quote(item.strip()) for item in items[1].split(','))}]"


def sample_vectors(arguments: list[str]) -> list[str]:
    """The built-in sample trains with no download, unless a recipe or vectors are named."""
    return [] if keys_of(arguments) & _OWN_DATA_OR_VECTORS else ["vectors=corpus"]


def keys_of(arguments: Iterable[str]) -> set[str]:
    return {each.lstrip("+").partition("=")[0] for each in arguments}


def quote(text: str) -> str:
    return QuotedString(text.replace("${", r"\${"), Quote.single).with_quotes()


def unquote(value: str) -> str:
    """Take off the quotes of someone who has quoted a value for Hydra."""
    return value[1:-1] if re.fullmatch(r"'.*'|\".*\"", value) else value


def check_choices(arguments: list[str]) -> None:
    for group, _, value in (argument.partition("=") for argument in arguments):
        if choices(group) and re.fullmatch(r"[\w,./-]+", value):
            for name in set(value.split(",")) - {*choices(group), "null"}:
                raise UserError(f"There is no {group}={name}. {suggest(name, choices(group))}")
