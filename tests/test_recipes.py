"""The classic recipes, extra columns, unlabelled texts and the manual's own model."""

import re

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import CUES, FILLER, ROOT, cli, results, toy_rows, train, write_csv
from test_spans import span_rows

import tweetclf
from tweetclf.config.composing import compose
from tweetclf.config.files import choices
from tweetclf.models.lstm import LSTM
from tweetclf.workflows.problem import load_cleaner

TWEET = "RT <b>OMG</b> the fire isn't out 🙂 24 http://t.co/x"
RECIPES = {
    "classic_textcnn": (
        "rt b omg b fire http co x",
        {"seed": 916, "model.lr": 0.01, "vectors.max_words": 10_000},
    ),
    "classic_lstm": ("rt omg fire isnt", {"model.recurrent_dropout": 0.2, "data.batch_size": 4}),
    "classic_bert": (
        "RT oh my god the fire isn t out 24",
        {"model.pooling": "pooler", "metric": "loss"},
    ),
    "classic_bert_large": (TWEET, {"model.checkpointing": True, "data.max_length": 160}),
    "classic_forest": ("rt omg fire http co x", {"ngrams.max_features": 5000}),
    "classic_span": (TWEET, {"model.name": "google-bert/bert-base-uncased", "task": "span"}),
}


def test_every_recipe_is_tried():
    assert set(RECIPES) == set(choices("experiment"))


@pytest.mark.parametrize("name", RECIPES)
def test_recipe(name, encoder, tmp_path):
    cleaned, settings = RECIPES[name]
    config = compose([f"experiment={name}"])
    assert load_cleaner(config)([TWEET]) == [cleaned]
    flat = pd.json_normalize(config).iloc[0]
    assert {key: flat[key] for key in settings} == settings
    assert not flat.reindex(
        ["model.warmup", "model.weight_decay", "trainer.gradient_clip_val"]
    ).any()

    words = [*FILLER, *(cue for cues in CUES.values() for cue in cues)]
    (tmp_path / "v.txt").write_text("".join(f"{word} {n} 1 2\n" for n, word in enumerate(words)))
    small = (
        [f"model.name={encoder}"]
        if "tokenizer" in config
        else [f"vectors.path={tmp_path / 'v.txt'}"]
    )
    data = write_csv(tmp_path / "data.csv", (span_rows if "span" in name else toy_rows)(40))
    train(data, tmp_path / "run", f"experiment={name}", *small)
    metrics, _, _ = results(tmp_path / "run")
    assert ("val" in metrics) == (name != "classic_textcnn")
    assert tweetclf.load(tmp_path / "run").predict({"text": "blaze", "sentiment": "smoke"})[0] in [
        *CUES,
        "blaze",
    ]
    if name == "classic_lstm":
        assert (metrics["folds"][0]["best_epoch"], metrics["val"]["chose_epoch"]) == (2, False)


def test_recurrent_dropout_changes_only_training_and_only_later_steps():
    settings = {
        "lr": 1.0,
        "weight_decay": 0.0,
        "warmup": 0.0,
        "decay": False,
        "recurrent_dropout": 0.5,
    }
    model = LSTM(2, torch.randn(9, 4), torch.arange(0), 8, 1, False, "last", 0.0, 0.0, **settings)
    cell, vectors = model.layers[0].ahead, torch.randn(3, 5, 4)
    dropped, plain = cell.train()(vectors)[0], cell.eval()(vectors)[0]
    torch.testing.assert_close(dropped[:, 0], plain[:, 0])
    assert not torch.allclose(dropped[:, 1:], plain[:, 1:])


@pytest.mark.parametrize("model", ["model=tfidf", "model=lstm"])
def test_extra_columns_are_read_in_training_and_in_prediction(tmp_path, model):
    rows = [["text", "Key word", "où", "label"]]
    for number, (_, text, _) in enumerate(toy_rows(120)[1:]):
        label = list(CUES)[number % 2]
        rows.append([" ".join(w for w in text.split() if w in FILLER), CUES[label][0], "", label])
    run, data = tmp_path / "run", write_csv(tmp_path / "data.csv", rows)
    train(data, run, model, "data.extra=[key word,où]", "trainer.max_epochs=8", "data.batch_size=8")
    new = pd.DataFrame({"OÙ": None, "text": "kaban kador", "key_word": ["blaze", "river"]})
    assert tweetclf.load(run).predict(new) == ["fire", "flood"]
    new.to_csv(tmp_path / "new.csv", index=False)
    assert (
        cli("predict", f"run={run}", f"input={tmp_path / 'new.csv'}", "submission=true").out
        == "row,label\n1,fire\n2,flood\n"
    )
    new[["text", "OÙ"]].to_csv(tmp_path / "new.csv", index=False)
    assert (
        "also reads the column Key word"
        in cli("predict", f"run={run}", f"input={tmp_path / 'new.csv'}").err
    )
    with pytest.raises(tweetclf.UserError, match="several columns"):
        tweetclf.load(run).predict(["a text alone"])
    assert (
        "is the text or the answer"
        in cli("train", f"data.path={data}", "data.label=label", "data.extra=label").err
    )


def test_word2vec_learns_from_unlabelled_texts_but_not_from_held_out_ones(toy, tmp_path):
    val = write_csv(tmp_path / "val.csv", [["text", "label"], ["secret secret", "fire"]])
    more = write_csv(
        tmp_path / "more.csv", [["text"], ["RT @u: secret secret"], ["novel blaze"], ["novel ash"]]
    )
    train(
        toy,
        tmp_path / "run",
        "vectors=word2vec",
        "vectors.dim=8",
        "vectors.epochs=1",
        f"data.unlabelled={more}",
        f"data.val={val}",
    )
    words = (tmp_path / "run" / "model" / "tokenizer.json").read_text(encoding="utf-8")
    assert ('"novel"' in words, '"secret"' in words) == (True, False)


def test_the_manuals_own_model(toy, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "own-model.md").read_text(encoding="utf-8")
    for name, content in re.findall(r"`(\S+\.(?:py|yaml))`:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    command = re.search(r"tweetclf (train .*)", page)[1].replace("train.csv", str(toy))
    assert cli(*command.split(), "logger=none").code == 0
    model = tweetclf.load("runs/average")
    assert model.predict(["blaze kaban", "river"]) == ["fire", "flood"]
    np.testing.assert_allclose(
        model.predict_proba(["ash"]), model.predict_proba(["ash", "kaban " * 40])[:1], atol=1e-5
    )
