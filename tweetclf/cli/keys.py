"""The keys of a command that does without Hydra, so that a value is taken exactly as typed."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from tweetclf.config.files import CONF, unknown_key
from tweetclf.errors import UserError
from tweetclf.runs.settings import flatten

if TYPE_CHECKING:
    from tweetclf.inference.predictor import Predictor


def listed(command: str) -> str:
    return (CONF / f"{command}.yaml").read_text(encoding="utf-8")


class Keys(dict[str, Any]):
    """The defaults in a command's YAML file, under what the user typed."""

    def __init__(self, command: str, arguments: list[str], open_section: str = "=") -> None:
        super().__init__(flatten(yaml.safe_load(listed(command))))
        for argument in arguments:
            key, equals, value = argument.partition("=")
            if not equals:
                raise UserError(
                    f"{argument!r} is not key=value. Put a value with spaces in quotes."
                )
            if key not in self and not key.startswith(open_section):
                raise unknown_key(key, self)
            self[key] = value

    def section(self, name: str) -> dict[str, Any]:
        return {key.partition(".")[2]: self[key] for key in self if key.startswith(f"{name}.")}

    def switch(self, key: str) -> bool:
        if (value := str(self[key]).lower()) not in ("true", "false"):
            raise UserError(f"{key}={value} is not allowed: it should be true or false.")
        return value == "true"

    def number(self, key: str, kind: Callable[[Any], Any], least: float, most: float = 1e18) -> Any:
        if self[key] is None:
            return None
        try:
            if least <= (value := kind(self[key])) <= most:
                return value
        except ValueError:
            pass
        what = f"{'a whole number' if kind is int else 'a number'} from {least}"
        raise UserError(
            f"{key}={self[key]} is not allowed: it should be {what}{f' to {most}' * (most < 1e18)}."
        )

    def path(self, key: str, remedy: str) -> Path:
        if not self[key]:
            raise UserError(f"There is no {key}=. Set it to {remedy}.")
        return Path(self[key]).expanduser()

    def model(self) -> "Predictor":
        """The model in `run`, at the operating point that any other keys give."""
        import tweetclf

        run = self.path("run", "a run's folder")
        wanted = {key: self.number(key, float, 0, 1) for key in ("recall", "precision")}
        if set(wanted.values()) != {None}:
            return tweetclf.load(run).at(self["class"], **wanted)
        if self["class"] is not None and not self.get("top"):
            raise UserError(
                "class= says which class recall=, precision= or top= is about. Add one."
            )
        return tweetclf.load(run)


def folders_and_keys(
    arguments: list[str], known: list[str]
) -> tuple[list[Path], list[tuple[str, str]]]:
    """Without a folder, it is runs/."""
    paths, pairs = list[Path](), list[tuple[str, str]]()
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals or Path(argument).exists():
            paths.append(Path(argument).expanduser())
        elif key != "output" and key in dict(pairs):
            raise UserError(f"{key}= is given twice. Run the command once for each.")
        elif key in known:
            pairs.append((key, value))
        else:
            raise unknown_key(key, known)
    return paths or [Path("runs")], pairs
