"""What earlier releases saved must still open. The fixtures are theirs, and are never remade."""

import json
import shutil

import numpy as np
import pytest
from conftest import ROOT, cli, results, toy_rows, train, write_csv

import tweetclf
from tweetclf.models.textcnn import TextCNN

FIXTURES = ROOT / "tests" / "fixtures"
STORED = sorted(path for path in FIXTURES.glob("format-*/*") if path.is_dir())


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_stored_model_predicts_as_it_did(path):
    expected = json.loads((path.parent / "expected.json").read_bytes())
    model, records = tweetclf.load(path), [{"text": t, "label": "fire"} for t in expected["texts"]]
    if path.name in expected["probabilities"]:
        # On another processor, a last bit can round an 8-bit number the other way.
        close = 1e-2 if "8-bit" in path.name else 1e-4
        found = model.predict_proba(expected["texts"])
        np.testing.assert_allclose(found, expected["probabilities"][path.name], atol=close)
    if "answers" in expected:
        assert model.predict(records) == expected["answers"][path.name]


@pytest.mark.parametrize("run", sorted(FIXTURES.glob("*/textcnn")), ids=lambda run: run.parent.name)
def test_stored_run_is_compared_and_its_checkpoint_loads(run, tmp_path):
    result = cli("compare", run, f"output={tmp_path / 'page.html'}")
    assert f"{results(run)[0]['val']['macro_f1']:.3f}" in result.out
    model = TextCNN.load_from_checkpoint(run / "checkpoints" / "best.ckpt", weights_only=True)
    assert model.hparams["outputs"] == 3


def test_a_newer_run_is_refused(tmp_path):
    metrics = shutil.copytree(FIXTURES / "format-2" / "textcnn", tmp_path / "run") / "metrics.json"
    metrics.write_text(json.dumps(json.loads(metrics.read_text()) | {"format_version": 99}))
    assert "has format 99, and this tweetclf reads up to" in cli("compare", tmp_path).err


def test_a_run_of_format_1_is_compared_joined_resumed_and_repeated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FIXTURES / "format-1" / "tfidf", "runs/old")
    data = write_csv(tmp_path / "toy.csv", toy_rows(90))
    train(data, "runs/new", "model=words", "split.folds=2", "split.test=0.2")
    said = cli("compare", "runs", "metric=mcc").out
    assert ("ranked apart" in said, "Left out" in said, "tfidf" in said) == (False, False, True)
    assert cli("ensemble", "runs", "out=both").code == 0
    repeat = ["train", "--config-dir", tmp_path / "runs" / "old", "--config-name", "config"]
    as_typed = ["model=tfidf", "split.folds=2", "split.test=0.2", "resume=true"]
    assert "already finished" in train(data, "runs/old", *as_typed).err
    assert cli(*repeat, "out=again").code == 0
    before, now = (results(tmp_path / name)[2] for name in ("runs/old", "again"))
    np.testing.assert_allclose(now.p_fire, before.p_fire, atol=1e-4)


def test_a_model_is_not_followed_out_of_its_folder(tmp_path):
    model = shutil.copytree(FIXTURES / "format-1" / "lstm", tmp_path / "model")
    (model / "tokenizer.json").rename(tmp_path / "elsewhere.json")
    (model / "tokenizer.json").symlink_to(tmp_path / "elsewhere.json")
    assert "links out of its folder" in cli("predict", f"run={model}", "text=x").err
