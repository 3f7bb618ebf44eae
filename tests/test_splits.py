import logging

import numpy as np
import pytest
from conftest import toy_rows, write_csv
from hypothesis import given
from hypothesis import strategies as st

from tweetclf.data.corpus import load_corpus
from tweetclf.data.duplicates import group_duplicates
from tweetclf.data.source import Source
from tweetclf.data.splits import Split, hold_out

NEWS = "Crews are holding the fire on the north ridge tonight"


@pytest.fixture
def log(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("tweetclf"), "handlers", [caplog.handler])
    caplog.set_level(logging.INFO, "tweetclf")
    return caplog


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("nice day", "RT @u: nice day http://t.co/x", True),
        ("Fire &amp; smoke! http://t.co/a", "fire & smoke https://t.co/b via @news", True),
        (NEWS, f"BREAKING: {NEWS}", True),
        (NEWS, f"{NEWS} #wildfire #news", True),
        (NEWS, f"RT @desk: {NEWS[:-4]}… http://t.co/x", True),
        ("nice day", "not a nice day", False),
        (f"{NEWS} 1", f"{NEWS} 10", False),
        ("🙂", "🔥", False),
        ("दिन", "दान", False),
    ],
)
def test_near_duplicates(one, other, same):
    groups = group_duplicates([one, "something else", other])
    assert (groups[0] == groups[2]) == same
    assert groups[0] != groups[1]


rows = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 40)), min_size=1, max_size=200)


@given(rows, st.floats(0, 0.9), st.integers(0, 99))
def test_groups_stay_whole_and_every_class_is_trained_on(rows, share, seed):
    targets, groups = np.array(rows).T
    held = hold_out(targets, groups, share, seed)
    assert not set(groups[held]) & set(groups[~held])
    assert set(targets[~held]) == set(targets)
    assert (held == hold_out(targets, groups, share, seed)).all()


@given(st.lists(st.integers(10, 200), min_size=2, max_size=5), st.integers(0, 99))
def test_each_class_gives_its_share(sizes, seed):
    targets = np.repeat(range(len(sizes)), sizes)
    held = hold_out(targets, np.arange(len(targets)), 0.2, seed)
    np.testing.assert_allclose(np.bincount(targets[held]), np.array(sizes) * 0.2, atol=0.5)


@pytest.mark.parametrize("seed", range(3))
def test_retweets_stay_with_their_originals(tmp_path, seed):
    header, *rows = toy_rows(60)
    copies = [[key, f"RT @u: {text} http://t.co/x", label] for key, text, label in rows]
    path = write_csv(tmp_path / "data.csv", [header, *rows, *copies])
    splits = load_corpus(Source(str(path)), Split(0.2, 0.2, seed)).splits
    assert set(splits) == {"train", "val", "test"}
    assert (splits[:60] == splits[60:]).all()


def test_test_rows_do_not_depend_on_the_validation_share(toy):
    one, other = (load_corpus(Source(str(toy)), Split(val, 0.2, 0)) for val in (0, 0.3))
    assert one.rows("test").tolist() == other.rows("test").tolist()
    assert (len(other.rows("test")), len(other.rows("val"))) == (60, 90)


def test_lone_and_unlabelled_rows_are_reported(tmp_path, log):
    labels = ["a"] * 10 + ["b"] * 10 + ["lone", ""]
    rows = [["text", "label"], *([f"text {n}", label] for n, label in enumerate(labels))]
    corpus = load_corpus(Source(str(write_csv(tmp_path / "data.csv", rows))), Split(0.15, 0, 0))
    assert corpus.splits[-2:].tolist() == ["train", ""]
    assert "Class lone has no validation row" in log.text
    assert "Left out 1 row(s) with no label" in log.text


def test_given_files_stay_whole_and_their_training_copies_go(tmp_path, toy, log):
    copy = [[key, f"RT @u: {text}", label.upper()] for key, text, label in toy_rows(4)[1:]]
    val = write_csv(tmp_path / "val.csv", [["ID", "Text", "Label"], *copy])
    corpus = load_corpus(Source(str(toy), val=str(val)), Split(0.15, 0, 0))
    assert corpus.splits.tolist() == [""] * 4 + ["train"] * 296 + ["val"] * 4
    assert corpus.targets[-4:].tolist() == corpus.targets[:4].tolist()
    assert "Left out 4 training row(s)" in log.text


def test_kaggle_copies_are_found(real_data):
    corpus = load_corpus(Source(str(real_data / "disaster" / "train.csv")), Split(0.15, 0, 0))
    assert 750 < len(corpus.groups) - len(set(corpus.groups)) < 1100
    assert np.bincount(corpus.groups).max() < 50
