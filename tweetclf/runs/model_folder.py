"""A saved model: an ONNX graph, a tokenizer and a manifest. All of it is data."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from tweetclf.errors import UserError
from tweetclf.tasks.single_label import SingleLabel

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Manifest:
    task: SingleLabel
    cleaning: list[str]
    columns: dict[str, Any]  # The training file's text, label and id columns.


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.graph = path / "model.onnx"
        self._tokenizer = path / "tokenizer.json"
        self._manifest = path / "model.json"

    def exists(self) -> bool:
        return self._manifest.is_file()

    def write(self, manifest: Manifest, tokenizer: Tokenizer) -> None:
        """Create the folder with everything but the graph."""
        self.path.mkdir()
        content = {"format_version": FORMAT_VERSION, **asdict(manifest)}
        content["task"]["kind"] = "single_label"
        self._manifest.write_text(json.dumps(content, indent=2), encoding="utf-8")
        self._tokenizer.write_text(tokenizer.to_str(), encoding="utf-8")

    def read(self) -> tuple[Manifest, Tokenizer]:
        content = json.loads(self._manifest.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise UserError(
                f"{self.path} has model format {content['format_version']}, and this tweetclf "
                f"reads up to {FORMAT_VERSION}. Upgrade tweetclf."
            )
        task = SingleLabel(content["task"]["labels"], content["task"]["positive"])
        manifest = Manifest(task, content["cleaning"], content["columns"])
        return manifest, Tokenizer.from_buffer(self._tokenizer.read_bytes())

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.path.iterdir())
