"""Profiling the data that a training config names."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from tweetclf.arrays import Ints
from tweetclf.atomic import write_text
from tweetclf.errors import UserError
from tweetclf.ranges import Count
from tweetclf.reports.pages import render_page
from tweetclf.reports.profile.build import build_profile
from tweetclf.reports.wording import data_name
from tweetclf.text.words import WordSplitter, encoder
from tweetclf.vectors.coverage import Coverage
from tweetclf.vectors.download import is_cached
from tweetclf.workflows.problem import (
    Config,
    load_cleaner,
    load_source,
    task_class,
    vocabulary_section,
)
from tweetclf.workflows.settings import bind, check


def profile(config: Config, output: Path | None, may_download: bool) -> tuple[dict[str, Any], Path]:
    """Write the page, and return the profile with the page's path."""
    name = data_name(config["data"])
    output = output or Path("runs", re.sub(r"[^\w.-]+", "_", f"profile-{name}.html"))
    if output.suffix.lower() != ".html":
        raise UserError(f"output={output} is no web page. End it in .html.")
    clean, max_length = load_cleaner(config), config["data"].get("max_length")
    gold = task_class(config).gold()
    columns, tables = load_source(config).read(gold, needs_label=False)
    kinds = gold.kinds(tables["train"], columns) if columns.label else []
    meter = partial(_measure, config, may_download)
    found = build_profile(
        columns, tables, kinds, clean, meter, check("data.max_length", max_length, Count | None)
    )
    write_text(output, render_page("profile.html", name=name, **found))
    return found, output


def _measure(config: Config, may_download: bool, texts: list[str]) -> tuple[Ints, Coverage | None]:
    section = vocabulary_section(config)
    values = config.get(section, {})
    # Vectors that are made from the texts cover them all, and have no such key.
    if "min_coverage" not in values or (_is_remote(values) and not may_download):
        return encoder(WordSplitter().tokenizer([]))(texts).lengths, None
    vocabulary = bind(section, values | {"min_coverage": 0})(texts)
    vocabulary.tokenizer.no_truncation()
    return encoder(vocabulary.tokenizer)(texts).lengths, vocabulary.coverage


def _is_remote(values: dict[str, Any]) -> bool:
    if "url" not in values or values["path"]:
        return False
    return not is_cached(*(values[key] for key in ("url", "max_words", "dim", "member")))
