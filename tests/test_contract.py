"""What every model must do. A new model joins by a line in MODELS."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import CUES, FILLER, make_encoder, toy_rows, train, write_csv
from hydra.utils import get_class
from omegaconf import OmegaConf

import tweetclf
from tweetclf.config.files import choices
from tweetclf.runs.finding import find_model
from tweetclf.runs.folder import RunFolder
from tweetclf.text.cleaning import Cleaner

VECTORS = "model=textcnn vectors.path={inputs}/vectors.txt"
TINY = "model.name={inputs}/encoder model.lr=3e-3"
ENCODER = f"model=bert {TINY}"
MODELS = {
    "tfidf": "model=tfidf",
    "words": "model=words",
    "forest": "model=forest model.n_estimators=20",
    "textcnn": VECTORS,
    "textcnn-frozen": f"{VECTORS} vectors.frozen=true model.lr=1e-2",
    "textcnn-encoder": "model=textcnn vectors=encoder vectors.name={inputs}/encoder model.lr=1e-2",
    "lstm": "model=lstm vectors=corpus vectors.dim=16",
    "lstm-deep-last": "model=lstm model.layers=2 model.pooling=last model.lr=1e-2",
    "lstm-one-way-mean": "model=lstm model.bidirectional=false model.pooling=mean model.lr=1e-2",
    "gru": "model=gru vectors=word2vec vectors.dim=16 model.lr=1e-2",
    "bert": ENCODER,
    "minilm": f"model=minilm {TINY} model.checkpointing=true",
    "bert-pooler": f"{ENCODER} model.pooling=pooler model.frozen_layers=0",
    "roberta": f"model=roberta {TINY} model.pooling=cls model.frozen_layers=0",
    "distilbert": f"{ENCODER} model.pooling=max",
}
ODD_TEXTS = [
    *("ok", "", " ", "good", "blaze", "🙂", "https://t.co/x", "地震", "\ud83d"),
    " ".join(FILLER * 2),
    " ".join(FILLER * 50),
]


@pytest.fixture(scope="module", params=MODELS)
def trained(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("contract")
    inputs, run = folder / "inputs", RunFolder(folder / "run")
    make_encoder(inputs / "encoder", request.param if "bert" in request.param[1:] else "bert")
    rng = np.random.default_rng(0)
    words = [*FILLER, *(cue for cues in CUES.values() for cue in cues)]
    lines = (f"{word} {' '.join(map(str, rng.normal(size=50)))}\n" for word in words)
    (inputs / "vectors.txt").write_text("".join(lines))
    data = write_csv(inputs / "data.csv", toy_rows(400))
    overrides = [each.format(inputs=inputs) for each in MODELS[request.param].split()]
    train(data, run.path, *overrides, "trainer.max_epochs=8", "data.batch_size=16", "split.test=.1")

    # The class is all that is needed beside the checkpoint.
    model_class, module = get_class(OmegaConf.load(run.path / "config.yaml").model._target_), None
    if issubclass(model_class, torch.nn.Module):
        module = model_class.load_from_checkpoint(run.checkpoints(1, 1).best, weights_only=True)
    moved = shutil.move(run.model.path, folder / "elsewhere")
    shutil.rmtree(inputs)
    return SimpleNamespace(run=run.path, module=module, moved=moved)


def test_every_model_is_held_to_the_contract():
    tested = {overrides.split()[0] for overrides in MODELS.values()}
    assert tested == {f"model={name}" for name in choices("model")}


def test_learns(trained):
    metrics = json.loads((trained.run / "metrics.json").read_text())
    assert metrics["test"]["accuracy"] >= 0.85
    assert metrics["test"]["baseline"]["accuracy"] < 0.4


def test_moved_model_reproduces_the_stored_predictions(trained, no_network):
    model = tweetclf.load(trained.moved)
    stored = pd.read_parquet(trained.run / "predictions.parquet")
    columns = [f"p_{label}" for label in model.labels]
    np.testing.assert_allclose(model.predict_proba(stored.text), stored[columns], atol=1e-6)
    assert model.predict(stored.text) == stored.predicted.tolist()
    metrics = json.loads((trained.run / "metrics.json").read_text())
    for split, rows in stored.groupby("split"):
        assert metrics[split]["accuracy"] == pytest.approx((rows.gold == rows.predicted).mean())


def test_agrees_with_its_torch_module(trained):
    if trained.module is None:
        pytest.skip("not a torch model; test_tfidf.py compares it with scikit-learn")
    trained.module.eval()
    texts = ODD_TEXTS + [text for _, text, _ in toy_rows(20, seed=1)]
    folder = find_model(trained.moved)
    tokens = next(folder.members(1)).read_encoder()(Cleaner(**folder.read().cleaning)(texts))
    ids, mask = tokens.pad(np.arange(len(texts)))
    with torch.no_grad():
        expected = trained.module(torch.from_numpy(ids), torch.from_numpy(mask)).softmax(dim=1)
    model = tweetclf.load(trained.moved)
    np.testing.assert_allclose(
        model.predict_proba(texts), model.task.adjust(expected.numpy()), atol=1e-4
    )


def test_a_text_gets_the_same_result_alone_as_in_a_batch(trained):
    model = tweetclf.load(trained.moved)
    together = model.predict_proba(ODD_TEXTS)
    alone = np.concatenate([model.predict_proba([text]) for text in ODD_TEXTS])
    assert np.isfinite(together).all()
    np.testing.assert_allclose(together.sum(axis=1), 1)
    np.testing.assert_allclose(alone, together, atol=1e-4)


def test_model_holds_no_path_of_the_training_machine(trained):
    for file in trained.moved.iterdir():
        assert b"site-packages" not in file.read_bytes()
        assert str(trained.run.parent).encode() not in file.read_bytes()
