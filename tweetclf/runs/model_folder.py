"""A saved model: a manifest, and for each fold an ONNX graph with its tokenizer. All is data."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tokenizers import Tokenizer

from tweetclf.errors import UserError
from tweetclf.tasks.single_label import SingleLabel
from tweetclf.text.tokens import Tokens, tokenize

if TYPE_CHECKING:
    from tweetclf.text.ngrams import Ngrams

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Manifest:
    task: SingleLabel
    cleaning: dict[str, Any]  # The arguments of a Cleaner.
    columns: dict[str, Any]  # The training file's text, label and id columns.
    folds: int


class Member:
    """The graph that one fold trained, and what turns cleaned texts into its input."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.graph = path / "model.onnx"
        self._tokenizer = path / "tokenizer.json"
        self._ngrams = path / "ngrams.json"

    def write_tokenizer(self, tokenizer: Tokenizer) -> None:
        self._tokenizer.write_text(tokenizer.to_str(), encoding="utf-8")

    def write_ngrams(self, ngrams: "Ngrams") -> None:
        self._ngrams.write_text(json.dumps(asdict(ngrams), ensure_ascii=False), encoding="utf-8")

    def read_encoder(self) -> Callable[[Sequence[str]], Tokens]:
        if self._ngrams.exists():
            from tweetclf.text.ngrams import Ngrams  # Other models start faster without SciPy.

            return Ngrams(**json.loads(self._ngrams.read_bytes()))
        return partial(tokenize, Tokenizer.from_buffer(self._tokenizer.read_bytes()))


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest = path / "model.json"

    def exists(self) -> bool:
        return self._manifest.is_file()

    def members(self, folds: int) -> list[Member]:
        if folds == 1:
            return [Member(self.path)]
        return [Member(self.path / f"fold-{number + 1}") for number in range(folds)]

    def create(self, manifest: Manifest) -> list[Member]:
        """Write the manifest, and return the members that are still to be written."""
        members = self.members(manifest.folds)
        for member in members:
            member.path.mkdir(parents=True)
        content = {"format_version": FORMAT_VERSION, **asdict(manifest)}
        content["task"]["kind"] = "single_label"
        self._manifest.write_text(json.dumps(content, indent=2), encoding="utf-8")
        return members

    def read(self) -> Manifest:
        content = json.loads(self._manifest.read_bytes())
        check_version(content, FORMAT_VERSION, self.path)
        task = SingleLabel(content["task"]["labels"], content["task"]["positive"])
        return Manifest(task, content["cleaning"], content["columns"], content["folds"])

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.path.rglob("*") if file.is_file())


def check_version(content: dict[str, Any], known: int, path: Path) -> None:
    if content["format_version"] > known:
        raise UserError(
            f"{path} has format {content['format_version']}, and this tweetclf reads up to "
            f"{known}. Upgrade tweetclf."
        )
