import csv
import io
import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import cli, write_csv

import tweetclf

ROWS = [
    ["1500000000000000001", "the blaze"],
    ["", ""],
    ["007", "river\nwater"],
    ["007", "https://t.co/x"],
]


def parse(text):
    return list(csv.reader(text.splitlines()))


def test_one_output_row_for_each_input_row(toy_run, tmp_path):
    rows = [["ID", "Text", "other"], *([*row, "x"] for row in ROWS)]
    path = write_csv(tmp_path / "données (1).csv", rows)
    result = cli("predict", f"run={toy_run}", f"input={path}", f"output={tmp_path / 'out.csv'}")
    assert result.code == 0, result.err
    header, *written = parse((tmp_path / "out.csv").read_text())
    assert header == ["ID", "label", "p_fire", "p_flood", "p_none"]
    assert [row[0] for row in written] == [key for key, _ in ROWS]
    assert [written[0][1], written[2][1]] == ["fire", "flood"]
    expected = tweetclf.load(toy_run).predict_proba([text for _, text in ROWS])
    np.testing.assert_allclose(np.array([row[2:] for row in written], float), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,text\n7,blaze\n9,river\n", "id,label\n7,fire\n9,flood\n"),
        ("tweet\nblaze\nriver\n", "row,label\n1,fire\n2,flood\n"),
        ("blaze\nriver\n", "row,label\n1,fire\n2,flood\n"),
        ("id,text\n", "id,label\n"),
    ],
)
def test_submission(toy_run, tmp_path, content, expected):
    (tmp_path / "in.csv").write_text(content)
    result = cli("predict", f"run={toy_run}", f"input={tmp_path / 'in.csv'}", "submission=true")
    assert result.out == expected


@pytest.mark.parametrize("text", ["fire, smoke & ash #help", "a=b ${oc.env:HOME}", "null", ""])
def test_text_is_taken_as_typed(toy_run, text):
    _, row = parse(cli("predict", f"run={toy_run}", f"text={text}").out)
    expected = tweetclf.load(toy_run).predict_proba([text])[0]
    np.testing.assert_allclose(np.array(row[2:], float), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("text=x", "no run="),
        ("run={run}", "one of input=FILE and text=TEXT"),
        ("run={run} inptu=in.csv", "Did you mean input?"),
        ("run={run} text=two words", "in quotes"),
        ("run={run}x text=x", "does not exist"),
        ("run={run}/.. text=x", "Choose one of"),
        ("run={run} input=in.csv output=./in.csv", "is the input file"),
        ("run={run} input=in.csv output=out.doc", "End it in .csv"),
        ("run={run} input=in.csv data.text=body", "not a column"),
        ("run={run} input=in.csv submission=maybe", "true or false"),
    ],
)
def test_mistakes(toy_run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("id,text\n1,a\n")
    result = cli("predict", *(each.format(run=toy_run) for each in arguments.split()))
    assert result.code == 1
    assert message in result.err.splitlines()[-1]
    assert [file.read_text() for file in tmp_path.iterdir()] == ["id,text\n1,a\n"]


def test_python_api_takes_strings_records_and_frames(toy_run):
    model, texts = tweetclf.load(toy_run), ["blaze", "river", None]
    expected = model.predict(["blaze", "river", ""])
    assert expected[:2] == ["fire", "flood"]
    frame = pd.DataFrame({"id": [3, 2, 1], "text": texts}, index=[9, 8, 7])
    renamed = frame.rename(columns={"text": "Tweet"})
    for given in texts, iter(texts), frame, renamed, frame.text, frame.to_dict("records"):
        assert model.predict(given) == expected
    assert model.predict("blaze") == ["fire"]
    assert model.predict_proba([]).shape == (0, 3)
    with pytest.raises(tweetclf.UserError, match="reads the column 'text'"):
        model.predict(frame[["id"]])


def test_prediction_imports_no_training_library(toy_run, toy):
    script = (
        "import atexit, sys; from tweetclf.cli.main import main; "
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    command = [sys.executable, "-c", script, "predict", f"run={toy_run}", f"input={toy}"]
    modules = set(subprocess.check_output(command, text=True).splitlines()[-1].split())
    assert "onnxruntime" in modules
    assert not modules & {"torch", "pytorch_lightning", "transformers", "wandb", "hydra"}


@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json", "model.json"])
def test_damaged_model_is_named(toy_run, tmp_path, name):
    file = shutil.copytree(toy_run / "model", tmp_path / "model") / name
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(tweetclf.UserError, match="is damaged"):
        tweetclf.load(file.parent)


def test_newer_format_is_refused(toy_run, tmp_path):
    manifest = shutil.copytree(toy_run / "model", tmp_path / "model") / "model.json"
    manifest.write_text(json.dumps({"format_version": 99}))
    with pytest.raises(tweetclf.UserError, match="Upgrade tweetclf"):
        tweetclf.load(manifest.parent)


def test_input_columns_are_kept_on_request(toy_run, tmp_path):
    path = write_csv(tmp_path / "in.csv", [["text", "label"], ["=blaze", "mine"]])
    result = cli("predict", f"run={toy_run}", f"input={path}", "keep=true")
    header, row = parse(result.out)
    assert header[:4] == ["row", "text", "input_label", "label"]
    assert row[:3] == ["1", "'=blaze", "mine"]


@pytest.mark.parametrize(
    "content",
    [
        "blaze, oh no\nriver\n",
        "id,text\n1,blaze\n2,river\n",
        '{"text": "blaze"}\n{"text": "river"}',
    ],
)
def test_standard_input(toy_run, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    result = cli("predict", f"run={toy_run}", "input=-", "submission=true")
    assert parse(result.out)[1:] == [["1", "fire"], ["2", "flood"]]


@pytest.mark.parametrize(
    "content", ["id\n1\n2\n", "id,keyword,location\n1,ash,New York\n2,,Lima, \n"]
)
def test_no_other_column_stands_in_for_a_missing_text(toy_run, tmp_path, content):
    (tmp_path / "in.csv").write_text(content)
    assert "Set data.text=" in cli("predict", f"run={toy_run}", f"input={tmp_path / 'in.csv'}").err


def test_the_runs_own_data_is_not_overwritten(toy_run, toy):
    assert "the run's own data" in cli("predict", f"run={toy_run}", "text=x", f"output={toy}").err
