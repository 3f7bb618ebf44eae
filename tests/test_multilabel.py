import json
import random

import numpy as np
import pandas as pd
import pytest
from conftest import CUES, FILLER, cli, results, train, write_csv
from sklearn import metrics as reference

import tweetclf
from tweetclf.config.composing import compose
from tweetclf.tasks.multi_label import MultiLabel
from tweetclf.workflows.problem import load_problem

NAMES = list(CUES)


def labelled(count):
    rng = random.Random(0)
    for _ in range(count):
        own = [
            name for name, share in zip(NAMES, (0.5, 0.3, 0.1), strict=True) if rng.random() < share
        ]
        yield " ".join([*rng.choices(FILLER, k=6), *(rng.choice(CUES[name]) for name in own)]), own


def as_columns(path, count=400, marks="01"):
    rows = ([text, *(marks[name in own] for name in NAMES)] for text, own in labelled(count))
    return write_csv(path, [["text", *NAMES], *rows])


def corpus_of(path, *overrides):
    return load_problem(compose(["task=multilabel", f"data.path={path}", *overrides])).corpus


@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        repr,
        lambda own: repr(tuple(own)),
        lambda own: repr(set(own)),
        lambda own: repr(list(np.array(own))),
        ", ".join,
        "|".join,
        lambda own: str(np.array(own)),
    ],
)
def test_a_column_of_lists_gives_what_columns_of_marks_do(tmp_path, write):
    lists = write_csv(
        tmp_path / "lists.csv", [["text", "tags"], *([t, write(own)] for t, own in labelled(60))]
    )
    one, other = corpus_of(lists), corpus_of(as_columns(tmp_path / "marks.csv", 60, ["", "x"]))
    assert one.fingerprints == other.fingerprints
    assert len(one.parts.train) + len(one.parts.val) == 60


@pytest.mark.parametrize(
    "write",
    [
        lambda own: [int(name in own) for name in NAMES],
        lambda own: np.array([n for n in range(3) if NAMES[n] in own]),
    ],
)
def test_lists_of_marks_or_of_numbers(tmp_path, write):
    lists = write_csv(
        tmp_path / "a.csv", [["text", "labels"], *([t, str(write(own))] for t, own in labelled(60))]
    )
    assert (corpus_of(lists).targets == corpus_of(as_columns(tmp_path / "b.csv", 60)).targets).all()


def test_flags_beside_a_column_of_lists_are_not_taken_for_the_labels(tmp_path):
    rows = ([text, ",".join(own), len(text) % 2, 1] for text, own in labelled(60))
    with pytest.raises(tweetclf.UserError, match="label=tags or"):
        corpus_of(write_csv(tmp_path / "a.csv", [["text", "tags", "retweet", "verified"], *rows]))


def test_a_faulty_cell_is_named_and_does_not_lose_its_label(tmp_path):
    path = as_columns(tmp_path / "data.csv", 60)
    path.write_text(path.read_text() + "new tweet,n/a,1.0e0,0\n")
    with pytest.raises(tweetclf.UserError, match=r"Column fire .* holds 'n/a'"):
        corpus_of(path)


def test_an_empty_row_is_unlabelled_where_none_is_written_out(tmp_path):
    path = as_columns(tmp_path / "data.csv", 60)
    path.write_text(path.read_text() + "new tweet,,,\n")
    parts = corpus_of(path).parts
    assert 60 not in [*parts.train, *parts.val]


@pytest.mark.parametrize("split", ["split.val=0.25", "split.folds=4"])
def test_splits_are_stratified_by_label(tmp_path, split):
    corpus = corpus_of(as_columns(tmp_path / "data.csv"), split)
    for fold in corpus.parts.folds:
        np.testing.assert_allclose(
            corpus.targets[fold.val].sum(0), corpus.targets.sum(0) / 4, atol=2.5
        )


def test_scores_equal_scikit_learns():
    rng = np.random.default_rng(0)
    gold, chances = rng.random((200, 4)) < 0.3, rng.random((200, 4)).round(1).clip(0.05, 0.95)
    task = MultiLabel(list("abcd"), [], thresholds=[0.3, 0.5, 0.7, 0.9])
    chosen = chances >= task.thresholds
    expected = {
        "macro_f1": reference.f1_score(gold, chosen, average="macro"),
        "micro_f1": reference.f1_score(gold, chosen, average="micro"),
        "jaccard": reference.jaccard_score(gold, chosen, average="samples", zero_division=1),
        "accuracy": reference.accuracy_score(gold, chosen),
        "average_precision": reference.average_precision_score(gold, chances),
        "roc_auc": reference.roc_auc_score(gold, chances),
        "loss": reference.log_loss(gold.ravel(), chances.ravel()),
    }
    assert {name: task.score(gold, chances)[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "model",
    [
        "model=words class_weights=balanced",
        "model=forest model.n_estimators=10",
        "model=textcnn model.lr=0.02 class_weights=balanced",
        "model=bert model.name={encoder} model.lr=0.01 model.frozen_layers=0",
    ],
)
def test_every_kind_of_classifier_learns_it(tmp_path, encoder, model):
    overrides = [
        *model.format(encoder=encoder).split(),
        "trainer.max_epochs=6",
        "data.batch_size=16",
    ]
    train(as_columns(tmp_path / "data.csv"), tmp_path / "run", "task=multilabel", *overrides)
    metrics, _, stored = results(tmp_path / "run")
    loaded = tweetclf.load(tmp_path / "run")
    assert metrics["val"]["macro_f1"] > 0.85
    assert loaded.predict(stored.text) == list(map(list, stored.predicted))
    assert len(loaded.task.thresholds) == 3


def test_output_has_the_training_files_form_and_a_dashboard(tmp_path, blank_page):
    rows = [["text", "labels"], *([text, json.dumps(own)] for text, own in labelled(200))]
    files = {
        "lists": write_csv(tmp_path / "a.csv", rows),
        "marks": as_columns(tmp_path / "b.csv", 200),
    }
    said = {}
    for name, data in files.items():
        train(data, tmp_path / name, "task=multilabel", "model=words", "model.C=30", f"name={name}")
        said[name] = cli(
            "predict", f"run={tmp_path / name}", "text=blaze smoke rain river", "submission=true"
        ).out
    assert said == {
        "lists": 'row,labels\n1,"[""fire"", ""flood""]"\n',
        "marks": "row,fire,flood,none\n1,1,1,0\n",
    }
    cli(
        "predict",
        f"run={tmp_path / 'lists'}",
        f"input={files['lists']}",
        f"output={tmp_path / 'o.parquet'}",
    )
    assert len(pd.read_parquet(tmp_path / "o.parquet").labels) == 200
    assert cli("compare", tmp_path, "metric=micro_f1").code == 0
    blank_page.goto((tmp_path / "dashboard.html").as_uri())
    assert blank_page.locator("#classes tbody tr").count() == 3


def test_a_multi_label_file_is_not_taken_for_one_of_classes(tmp_path):
    lists = write_csv(
        tmp_path / "a.csv", [["text", "label"], *([t, repr(own)] for t, own in labelled(60))]
    )
    for path in lists, as_columns(tmp_path / "b.csv", 60):
        assert (
            "task=multilabel"
            in cli("train", f"data.path={path}", "model=words", f"out={tmp_path / 'x'}").err
        )


def test_semeval(real_data):
    files = real_data / "wild" / "2018-E-c-En"
    corpus = corpus_of(f"{files}-train.txt", f"data.test={files}-dev.txt")
    assert (corpus.targets.shape, len(corpus.parts.test)) == ((6838 + 886, 11), 886)
