"""The manual's commands run, and it has every key and no other."""

import copy
import operator
import re
import shlex
import shutil
from functools import reduce

import huggingface_hub
import numpy as np
import pytest
import uvicorn
import yaml
from conftest import CUES, FILLER, ROOT, cache_encoder, cli, toy_rows, write_csv

from tweetclf import UserError
from tweetclf.config.composing import compose
from tweetclf.config.files import CONF, choices
from tweetclf.runs.settings import flatten
from tweetclf.vectors import download
from tweetclf.vectors.formats import WordVectors
from tweetclf.workflows.sweep import train_or_search

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
REFERENCE = (ROOT / "docs" / "configuration.md").read_text().partition("## Environment")[0]
ADDED = {"train": ["trainer.max_epochs=1"], "auto": ["trainer.max_epochs=1"], "serve": ["port=0"]}
COMMANDS = ("predict", "serve", "export", "auto")


@pytest.fixture
def kaggle(tmp_path, monkeypatch, encoder):
    """A folder with files of the competition's shape, and tiny stand-ins for the downloads."""
    monkeypatch.chdir(tmp_path)
    rows = [[n, "", "", text, int(label != "none")] for n, text, label in toy_rows(400)[1:]]
    table = [["id", "keyword", "location", "text", "target"], *rows]
    write_csv(tmp_path / "train.csv", table)
    shutil.copy(write_csv(tmp_path / "test.csv", [row[:4] for row in table[:21]]), "tweets.csv")
    cache_encoder(tmp_path / "hub", "sentence-transformers/all-MiniLM-L6-v2", encoder)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("TWEETCLF_CACHE", str(tmp_path / "cache"))
    words = [*FILLER, *(cue for own in CUES.values() for cue in own)]
    vectors = WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 8)).astype("f4"))
    monkeypatch.setattr(download, "_download", lambda *_: vectors)
    monkeypatch.setattr(uvicorn.Server, "run", lambda _, sockets: sockets[0].close())
    return tmp_path


def follow(page):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)
    for language, block in blocks:
        if language == "python":
            exec(block, {})
        for line in block.splitlines():
            line = re.sub(r"^python (train|predict)\.py", r"tweetclf \1", line)
            if line.startswith("tweetclf "):
                words = shlex.split(line, comments=True)[1:]
                result = cli(*words, *ADDED.get(words[0], []))
                assert result.code == 0, f"{line}\n{result.err}"


def test_the_readme(kaggle):
    follow("README.md")
    assert (kaggle / "runs" / "best" / "dashboard.html").exists()
    assert len((kaggle / "labelled.csv").read_text().splitlines()) == 21


def test_the_tutorial(kaggle):
    follow("docs/tutorial.md")
    expected = [f"{n},{int(label != 'none')}" for n, _, label in toy_rows(20)[1:]]
    assert (kaggle / "submission.csv").read_text().splitlines() == ["id,target", *expected]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], path


def keys_in(config):
    keys = {re.sub(r"^(search.space|cleaning.abbreviations).*", r"\1", k) for k in flatten(config)}
    return {key for key in keys if not re.search(r"_target_|^official|^candidates", key)}


@pytest.fixture(scope="module")
def configs(toy):
    """Between them, they have every key of `train`."""
    each = [[f"model={name}", "vectors=random"] for name in choices("model")]
    each += [[f"vectors={name}"] for name in choices("vectors")]
    return [compose([f"data.path={toy}", *keys]) for keys in each]


def test_the_reference_has_every_key_and_no_other(configs):
    keys = {"cleaning.abbreviations", "unlabelled", *(p.name for p in CONF.iterdir() if p.is_dir())}
    own = [yaml.safe_load((CONF / f"{name}.yaml").read_text()) for name in COMMANDS]
    keys = keys.union(*map(keys_in, [*configs, *own])) - {"__pycache__"}
    rows = [line.split("|")[1:3] for line in REFERENCE.splitlines() if line.startswith("| ")]
    cells = [second if first.startswith(" [") else first for first, second in rows]
    assert set(re.findall(r"`([\w.]*\w)`", " ".join(cells))) == keys


def test_the_references_defaults_are_real(configs):
    for names, defaults in re.findall(r"^\| (`[^|]*) \| (`[^|;]*)", REFERENCE, re.M):
        for key, value in zip(*(re.findall(r"`(.*?)`", c) for c in (names, defaults)), strict=True):
            if not (CONF / key).is_dir():
                assert yaml.safe_load(value) in [flatten(each).get(key) for each in configs], key


def test_every_key_of_train_is_read(configs, tmp_path, no_network):
    """An absurd value would go unnoticed in a key that nothing reads."""
    done = {"out", "name", "job", "ignores", "search.space", "search.workers"}
    for config in configs:
        for key in sorted(keys_in(config) - done):
            broken = copy.deepcopy(config) | {"out": str(tmp_path / key)}
            *sections, name = key.split(".")
            reduce(operator.getitem, sections, broken)[name] = [["absurd"]]
            with pytest.raises(UserError, match="absurd"):
                train_or_search(broken, set())
            done.add(key)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_key_of_the_other_commands_is_read(command):
    source = "".join((ROOT / f"tweetclf/cli/{name}.py").read_text() for name in (command, "keys"))
    for key in keys_in(yaml.safe_load((CONF / f"{command}.yaml").read_text())):
        assert f'"{key.partition(".")[0]}"' in source


def test_a_prediction_only_install_is_a_part_of_the_whole():
    whole = (ROOT / "pyproject.toml").read_text().replace("[standard]", "")
    lines = (ROOT / "requirements-predict.txt").read_text().splitlines()[1:]
    assert [line for line in lines if f'"{line}"' not in whole] == ["httptools>=0.6"]  # uvicorn's.
