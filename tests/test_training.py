import numpy as np
import pandas as pd
import pytest
import torch
from conftest import FILLER, forked, results, toy_rows, train, write_csv
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

import tweetclf
from tweetclf.models.base import Classifier
from tweetclf.models.encoder import Encoder
from tweetclf.tasks.single_label import SingleLabel
from tweetclf.training.batches import SimilarLengths
from tweetclf.training.hardware import choose_hardware


class Scripted(Classifier):
    """Answers "a" for texts of fewer than `script[epoch]` words, and "b" for the others."""

    def __init__(self, outputs: int, table, tuned, script: list[int], **optimizer):
        super().__init__(lr=0.0, weight_decay=0.0, warmup=0.0, decay=False)
        self.script = script
        self.unused = nn.Parameter(torch.zeros(1))
        self.register_buffer("limit", torch.tensor(script[0]))

    def on_train_epoch_start(self):
        self.limit.fill_(self.script[self.current_epoch + 1])

    def forward(self, ids, mask):
        short = (mask.sum(dim=1) < self.limit) & (ids.sum(dim=1) >= 0)
        return torch.stack([short, ~short], dim=1).float() + self.unused


def scripted(folder, gold, script):
    """Overrides for a run whose validation row n has n words and the label gold[n - 1]."""
    rows = [["text", "label"], *([f"text {n}", "ab"[n % 2]] for n in range(8))]
    val = [rows[0], *([" ".join(FILLER[: n + 1]), label] for n, label in enumerate(gold))]
    drop = [f"~model.{key}" for key in ("filters", "kernels", "spatial_dropout", "dropout")]
    return write_csv(folder / "train.csv", rows), [
        *drop,
        "model._target_=test_training.Scripted",
        f"+model.script={script}",
        f"data.val={write_csv(folder / 'val.csv', val)}",
        f"trainer.max_epochs={len(script) - 1}",
    ]


def test_best_epoch_is_kept_and_the_sanity_check_counts_for_nothing(tmp_path):
    data, overrides = scripted(tmp_path, "a" * 10, script=[11, 7, 9, 8])
    train(data, tmp_path / "run", *overrides, "metric=accuracy", "trainer.num_sanity_val_steps=2")
    metrics, history, _ = results(tmp_path / "run")
    assert history.val_accuracy.tolist() == [0.6, 0.8, 0.7]
    assert (metrics["val"]["accuracy"], metrics["folds"][0]["best_epoch"]) == (0.8, 2)


def test_early_stopping(tmp_path):
    data, overrides = scripted(tmp_path, "a" * 10, script=[0, 9, 8, 7, 11, 11])
    train(data, tmp_path / "run", *overrides, "metric=accuracy", "schedule.patience=2")
    assert results(tmp_path / "run")[1].epoch.tolist() == [1, 2, 3]


@pytest.mark.parametrize("batch_size", [1, 3, 4])
def test_macro_f1_does_not_depend_on_the_batch_size(tmp_path, batch_size):
    data, overrides = scripted(tmp_path, "aaab", script=[0, 3])
    train(data, tmp_path / "run", *overrides, f"data.batch_size={batch_size}")
    metrics, history, _ = results(tmp_path / "run")
    assert [history.val_macro_f1[0], metrics["val"]["macro_f1"]] == pytest.approx([11 / 15] * 2)


def test_two_processes_count_each_row_once(tmp_path):
    data, overrides = scripted(tmp_path, "baa", script=[0, 9])
    keys = "vectors=random trainer.gpus=0 trainer.devices=2 trainer.strategy=ddp data.batch_size=1"
    arguments = f"data.path={data}", *overrides, *keys.split(), "out=run"
    with forked(tmp_path, "train", *arguments) as (process, lines):
        said = lines.read()
    assert process.exitcode == 0, said
    _, history, predictions = results(tmp_path / "run")
    assert history.val_accuracy.tolist() == pytest.approx([2 / 3])
    assert history.step.tolist() == [4]  # Eight training rows, shared by two.
    assert len(predictions) == 3
    assert len(list((tmp_path / "run" / "wandb").glob("offline-run-*"))) == 1


def test_scores():
    scores = SingleLabel(["a", "b", "c"], []).score(np.array([0, 0, 0, 1]), np.eye(3)[[0, 0, 1, 1]])
    assert scores["confusion"] == [[2, 1, 0], [0, 1, 0], [0, 0, 0]]
    assert scores["f1"] == scores["macro_f1"] == pytest.approx(11 / 15)
    assert (scores["per_class"][1]["precision"], scores["per_class"][1]["recall"]) == (0.5, 1)


@pytest.mark.parametrize(("overrides", "positive"), [([], "flood"), (["data.positive=X"], "x")])
def test_f1_is_the_positive_classs(tmp_path, overrides, positive):
    header, *rows = toy_rows(90)
    rows = [[key, text, label if label == "flood" else "x"] for key, text, label in rows]
    train(write_csv(tmp_path / "data.csv", [header, *rows]), tmp_path / "run", *overrides)
    metrics = results(tmp_path / "run")[0]
    by_class = {each["label"]: each["f1"] for each in metrics["val"]["per_class"]}
    assert (metrics["positive"], metrics["val"]["f1"]) == ([positive], by_class[positive])


def test_seed_repeats_a_run_and_leaves_the_split_alone(toy, tmp_path):
    runs = []
    for name, seed in enumerate([1, 1, 2]):
        train(toy, tmp_path / str(name), f"seed={seed}", "vectors=corpus", "vectors.dim=8")
        runs.append(results(tmp_path / str(name))[2])
    pd.testing.assert_frame_equal(runs[0], runs[1], check_exact=True)
    assert runs[0].row.equals(runs[2].row)
    assert not runs[0].p_fire.equals(runs[2].p_fire)


@pytest.mark.parametrize("vectors", ["corpus", "random"])
def test_held_out_texts_change_nothing_that_is_fitted(toy, tmp_path, vectors):
    saved = []
    for word in "apple", "banana":
        rows = [["text", "label"], *([f"{word} {word} {n}", "fire"] for n in range(5))]
        path = write_csv(tmp_path / f"{word}.csv", rows)
        test = write_csv(tmp_path / "test.csv", [rows[0], [word, "flood"]])
        overrides = [f"data.val={path}", f"data.test={test}", "trainer.max_epochs=1"]
        train(toy, tmp_path / word, f"vectors={vectors}", *overrides)
        saved.append(
            {file.name: file.read_bytes() for file in (tmp_path / word / "model").iterdir()}
        )
    assert saved[0] == saved[1]


def test_training_on_every_row_keeps_the_last_epoch(toy, tmp_path):
    result = train(toy, tmp_path / "run", "split.val=0", "trainer.max_epochs=3")
    metrics, history, predictions = results(tmp_path / "run")
    assert (metrics["folds"][0]["train_rows"], metrics["folds"][0]["best_epoch"]) == (300, 3)
    assert ("val" in metrics, len(history), len(predictions)) == (False, 3, 0)
    assert "no score" in result.out


def test_tiny_classes_empty_texts_and_a_last_batch_of_one(tmp_path):
    labels = ["-1"] * 10 + ["0"] * 10 + ["4"]
    rows = [["text", "row", "label"], *([f"t {n}" * n, "x", y] for n, y in enumerate(labels))]
    data = write_csv(tmp_path / "data.csv", rows)
    train(data, tmp_path / "run", "model=lstm", "data.batch_size=2")
    assert tweetclf.load(tmp_path / "run").labels == [-1, 0, 4]
    assert set(results(tmp_path / "run")[2].input_row) == {"x"}


@pytest.mark.parametrize(
    "option",
    [
        "trainer.max_steps=2",
        "trainer.val_check_interval=0.5",
        "trainer.check_val_every_n_epoch=2",
        "trainer.accumulate_grad_batches=2",
        "trainer.limit_train_batches=2",
        "trainer.fast_dev_run=true",
        "trainer.enable_progress_bar=false",
    ],
)
def test_other_trainer_keys_reach_lightning(toy, tmp_path, option):
    result = train(toy, tmp_path / "run", option)
    history = results(tmp_path / "run")[1]
    usual = history.step.tolist() == [4, 8] and history.notna().all(axis=None)
    assert not (usual and "Epoch 1/2" in result.err)


def test_encoder_length_is_clamped_and_cut_texts_are_counted(encoder, tmp_path, monkeypatch):
    modes = []
    step = Encoder.training_step

    def spy(self, *arguments):
        modes.append(self.encoder.encoder.layer[-1].training)
        return step(self, *arguments)

    monkeypatch.setattr(Encoder, "training_step", spy)
    rows = [*toy_rows(30), ["x", "blaze " * 100, "fire"]]
    data = write_csv(tmp_path / "data.csv", rows)
    overrides = ["model=bert", f"model.name={encoder}", "data.max_length=9999"]
    result = train(data, tmp_path / "run", *overrides)
    assert "lowered to the encoder's limit of 64" in result.err
    assert "Cut 1 text(s) to 64 tokens" in result.err
    assert modes == [True, True]


def test_bf16_with_clipping_saves_an_fp32_model(toy, encoder, tmp_path):
    overrides = ["model=bert", f"model.name={encoder}", "trainer.precision=bf16-mixed"]
    train(toy, tmp_path / "run", *overrides)
    metrics, history, _ = results(tmp_path / "run")
    assert metrics["folds"][0]["precision"] == "bf16-mixed"
    best = history.val_loss[metrics["folds"][0]["best_epoch"] - 1]
    assert metrics["val"]["loss"] == pytest.approx(best, abs=0.02)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("model", ["textcnn", "lstm", "bert"])
@pytest.mark.parametrize("precision", ["auto", "16-mixed"])
def test_on_a_gpu(toy, encoder, tmp_path, model, precision):
    name = [f"model.name={encoder}"] if model == "bert" else []
    overrides = [f"model={model}", *name, "trainer.gpus=1", f"trainer.precision={precision}"]
    train(toy, tmp_path / "run", *overrides)
    training = results(tmp_path / "run")[0]["folds"][0]
    assert (training["device"], training["precision"][-5:]) == ("cuda", "mixed")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_spans_on_a_gpu(encoder, tmp_path):
    rows = [["text", "answer"], *([text, text.split()[0]] for _, text, _ in toy_rows(90)[1:])]
    keys = "task=span", "data.span=answer", f"model.name={encoder}", "trainer.gpus=1"
    train(write_csv(tmp_path / "spans.csv", rows), tmp_path / "run", *keys)
    assert results(tmp_path / "run")[0]["folds"][0]["device"] == "cuda"


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two CUDA GPUs")
def test_on_two_gpus(toy, tmp_path):
    train(toy, tmp_path / "run", "trainer.gpus=2", "logger=wandb")
    training = results(tmp_path / "run")[0]["folds"][0]
    assert (training["device"], training["devices"]) == ("cuda", 2)


@pytest.mark.parametrize(
    ("gpus", "cuda", "native_bf16", "encoder", "expected"),
    [
        ("auto", 4, True, False, ("cuda", 1, "bf16-mixed")),
        (2, 4, False, False, ("cuda", 2, "16-mixed")),
        (0, 4, True, True, ("cpu", 1, "bf16-mixed")),
        ("auto", 0, True, False, ("cpu", 1, "32-true")),
        ("auto", 0, False, True, ("cpu", 1, "32-true")),
    ],
)
def test_choice_of_hardware(monkeypatch, gpus, cuda, native_bf16, encoder, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: native_bf16)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native_bf16})
    assert tuple(choose_hardware(gpus, cpu_bf16=encoder).values()) == expected


@given(st.lists(st.integers(1, 50), min_size=1), st.integers(1, 9), st.integers(1, 3))
def test_batches_cover_every_row_and_processes_keep_step(lengths, size, processes):
    samplers = [SimilarLengths(np.array(lengths), size, 0, n, processes) for n in range(processes)]
    shares = [list(sampler) for sampler in samplers]
    assert {len(share) for share in shares} == {len(samplers[0])}
    rows = np.concatenate([batch for share in shares for batch in share])
    assert set(rows) == set(range(len(lengths)))
    assert processes > 1 or len(rows) == len(lengths)
    assert all(0 < len(batch) <= size for share in shares for batch in share)


def test_batches_are_of_similar_length_and_differ_between_epochs():
    lengths = np.random.default_rng(0).integers(1, 50, 2000)
    sampler = SimilarLengths(lengths, 32, seed=0)
    first = list(sampler)
    assert sum(len(rows) * lengths[rows].max() for rows in first) < 1.2 * lengths.sum()
    sampler.set_epoch(1)
    assert not {frozenset(rows) for rows in first} <= {frozenset(rows) for rows in sampler}
