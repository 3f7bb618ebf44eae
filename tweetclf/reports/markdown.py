"""Writing users' text into Markdown, where it stays text."""

import re


def escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#~]", r"\\\g<0>", " ".join(text.splitlines()))


def table(cells: list[list[str]]) -> str:
    header, *rows = ([escape(cell) for cell in row] for row in cells)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
