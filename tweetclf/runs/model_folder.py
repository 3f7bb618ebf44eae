"""A saved model: a manifest, and for each fold an ONNX graph with its tokenizer. All is data."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tokenizers import Tokenizer

from tweetclf.atomic import write_text
from tweetclf.data.roles import Columns
from tweetclf.errors import UserError, loading
from tweetclf.runs.links import refuse_links
from tweetclf.tasks.base import Task
from tweetclf.tasks.kinds import TASKS
from tweetclf.text.ngrams import Ngrams
from tweetclf.text.words import Encode, encoder

if TYPE_CHECKING:
    from tweetclf.text.hashing import HashedWords

FORMAT_VERSION = 2

# For each label, the threshold, precision and recall at each recall from low to high.
OperatingPoints = list[list[list[float]]]


@dataclass(frozen=True)
class Manifest:
    task: Task
    cleaning: dict[str, Any]  # The arguments of a Cleaner.
    columns: Columns  # The training file's.
    folds: int
    weights: list[float] | None = None  # In an ensemble, one for each of its parts.
    header: list[str] | None = None  # All the training file's columns.


class Member:
    """The graph that one fold trained, and what turns cleaned texts into its input."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.graph = path / "model.onnx"
        self.word_graph = path / "words.onnx"  # If there is one, it gives `graph` a table.
        self._tokenizer = path / "tokenizer.json"
        self._ngrams = path / "ngrams.json"
        self._hashes = path / "hashes.json"

    def write_tokenizer(self, tokenizer: Tokenizer) -> None:
        self._tokenizer.write_text(tokenizer.to_str(), encoding="utf-8")

    def write_features(self, features: "Ngrams | HashedWords") -> None:
        file = self._ngrams if isinstance(features, Ngrams) else self._hashes
        content = {field.name: getattr(features, field.name) for field in fields(features)}
        file.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")

    def read_encoder(self, offsets: bool = False) -> Encode:
        if self._ngrams.exists():
            return Ngrams(**json.loads(self._ngrams.read_bytes()))
        if self._hashes.exists():
            from tweetclf.text.hashing import HashedWords  # Other models start faster without it.

            return HashedWords(**json.loads(self._hashes.read_bytes()))
        return encoder(Tokenizer.from_buffer(self._tokenizer.read_bytes()), offsets)


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._card = path / "README.md"
        self._manifest = path / "model.json"
        self._points = path / "operating_points.json"

    def exists(self) -> bool:
        return self._manifest.is_file()

    def members(self, folds: int) -> Iterator[Member]:
        for number in range(1, folds + 1):
            yield Member(self.path / f"fold-{number}" if folds > 1 else self.path)

    def part(self, number: int) -> "ModelFolder":
        """One of an ensemble's models, counted from 1."""
        return ModelFolder(self.path / f"part-{number}")

    def write(self, manifest: Manifest) -> None:
        content = {"format_version": FORMAT_VERSION, **asdict(manifest)}
        content["task"]["kind"], content["columns"] = manifest.task.kind, manifest.columns._asdict()
        self.path.mkdir(exist_ok=True)
        self._manifest.write_text(json.dumps(content, indent=2), encoding="utf-8")

    def read(self) -> Manifest:
        refuse_links(self.path, self.path.rglob("*"))
        with loading(self._manifest):
            content = json.loads(self._manifest.read_bytes())
            check_version(content, FORMAT_VERSION, self.path)
            task = TASKS[content["task"].pop("kind")](**content["task"])
            names: Any = content["columns"].items()
            columns: Any = {role: tuple(n) if isinstance(n, list) else n for role, n in names}
            later = {name: content.get(name) for name in ("weights", "header")}  # Since format 2.
            return Manifest(
                task, content["cleaning"], Columns(**columns), content["folds"], **later
            )

    def write_card(self, text: str) -> None:
        write_text(self._card, text)

    def write_operating_points(self, points: OperatingPoints) -> None:
        write_text(self._points, json.dumps(points, separators=(",", ":")))

    def read_operating_points(self) -> OperatingPoints | None:
        with loading(self._points):
            return json.loads(self._points.read_bytes()) if self._points.exists() else None

    def size(self) -> int:
        """Of what prediction needs."""
        return sum(file.stat().st_size for file in self._needed())

    def digest(self) -> str:
        """The same for copies of a model, wherever they are."""
        digest = hashlib.sha256()
        for file in self._needed():
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()[:12]

    def _needed(self) -> list[Path]:
        files = sorted(filter(Path.is_file, self.path.rglob("*")))
        return [file for file in files if file.name != self._card.name]


def check_version(content: dict[str, Any], known: int, path: Path) -> None:
    if content["format_version"] > known:
        raise UserError(
            f"{path} has format {content['format_version']}, and this tweetclf reads up to "
            f"{known}. Upgrade tweetclf."
        )
