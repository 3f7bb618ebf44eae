import subprocess
import sys

import pytest
from conftest import ROOT, cli

from tweetclf.cli.main import COMMANDS
from tweetclf.config.files import choices


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_has_an_example(command):
    result = cli(*command, "--help")
    assert (result.code, result.out[:15]) == (0, "Usage: tweetclf")
    assert " ".join(["\n  tweetclf", *command]) in result.out


@pytest.mark.parametrize("command", [[], ["train"], ["distil"], ["profile"]], ids=str)
def test_help_names_every_model(command):
    assert ", ".join(choices("model")) in cli(*command, "--help").out


def test_help_imports_nothing_slow():
    program = f"""
import importlib, sys
for name in {list(COMMANDS)}:
    importlib.import_module("tweetclf.cli." + name).usage()
print(*{{"hydra", "pandas", "scipy", "torch", "onnxruntime", "pydantic"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b""


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        ("trian", "train"),
        ("train model=minlm", "minilm"),
        ("train model.dropot=0.1", "model.dropout"),
        ("predict inptu=a.csv", "input"),
        ("serve prot=1", "port"),
        ("compare metrc=f1", "metric"),
        ("ensemble otu=a", "out"),
        ("export outptu=a", "output"),
        ("auto budgte=1m", "budget"),
        ("profile outptu=a.html", "output"),
        ("distil run=a unlabeled=b.csv", "unlabelled"),
    ],
)
def test_a_slip_gets_the_nearest_name(arguments, meant):
    result = cli(*arguments.split())
    assert (result.code, result.out) == (1, "")
    assert f"Did you mean {meant}?" in result.err
