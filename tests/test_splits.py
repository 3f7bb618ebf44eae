import itertools
import logging

import numpy as np
import pytest
from conftest import toy_rows, write_csv
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tweetclf import UserError
from tweetclf.data.corpus import load_corpus
from tweetclf.data.duplicates import components, group_duplicates
from tweetclf.data.source import Source
from tweetclf.data.splits import Split, deal_folds, hold_out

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
        (f"{NEWS}, {NEWS[::-1]}", f"RT @desk: {NEWS[:-2]}… http://t.co/x", True),
        (
            "地震了快跑大家注意安全不要坐电梯请远离窗户和高楼并且到空旷的地方去",
            "RT @u: 地震了快跑大家注意安全不要坐电梯…",
            True,
        ),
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


@given(rows, st.integers(2, 5), st.integers(0, 99))
def test_folds_keep_groups_whole_and_none_is_empty(rows, folds, seed):
    targets, groups = np.array(rows).T
    numbers = deal_folds(targets, groups, folds, seed)
    assert len(set(zip(groups, numbers, strict=True))) == len(set(groups))
    assert len(set(numbers)) == min(folds, len(set(groups)))


@given(st.lists(st.integers(1, 60), min_size=2, max_size=5), st.integers(2, 5))
def test_folds_share_each_class_evenly(sizes, folds):
    targets = np.repeat(range(len(sizes)), sizes)
    numbers = deal_folds(targets, np.arange(len(targets)), folds, 0)
    for target in range(len(sizes)):
        assert np.ptp(np.bincount(numbers[targets == target], minlength=folds + 1)[1:]) <= 1


def parts_of(path, split, **files):
    return load_corpus(Source(str(path), **files), split).parts


@pytest.fixture
def retweeted(tmp_path):
    """Row n + 60 copies row n, under another keyword."""
    header, *rows = toy_rows(60)
    rows += [[key, f"RT @u: {text} http://t.co/x", label] for key, text, label in rows]
    rows = [[*row, f"k{n // 6}"] for n, row in enumerate(rows)]
    return write_csv(tmp_path / "data.csv", [[*header, "keyword"], *rows])


@pytest.mark.parametrize("folds", [1, 3])
@pytest.mark.parametrize("group", [None, "keyword"])
def test_no_retweet_crosses_a_split(retweeted, folds, group):
    parts = parts_of(retweeted, Split(0.2, 0.2, 0, folds, group))
    for fold in parts.folds:
        sides = [fold.train, fold.val, parts.test]
        assert all(map(len, sides))
        for one, other in itertools.combinations(sides, 2):
            assert not set(one % 60) & set(other % 60)
            assert group is None or not set(one // 6) & set(other // 6)
    if group is None:
        assert len({*parts.train, *parts.val, *parts.test}) == 120


def test_duplicates_can_be_ignored_on_request(retweeted):
    (fold,) = parts_of(retweeted, Split(0.2, 0, 0, duplicates="ignore")).folds
    assert set(fold.train % 60) & set(fold.val % 60)


def test_whole_files_can_be_held_out(tmp_path):
    for number in range(3):
        write_csv(tmp_path / f"event{number}.csv", toy_rows(30, seed=number))
    for path in tmp_path, tmp_path / "event*.csv":
        folds = parts_of(path, Split(0, 0, 0, 3, "source_file")).folds
        assert sorted(fold.val.tolist() for fold in folds) == np.arange(90).reshape(3, 30).tolist()
    assert len(parts_of(tmp_path, Split(0.1, 0, 0, group="source_file")).val) == 30
    with pytest.raises(UserError, match="there are 3"):
        parts_of(tmp_path, Split(0, 0, 0, 4, "source_file"))


def test_test_rows_do_not_depend_on_how_the_rest_is_split(toy):
    splits = [Split(0.3, 0.2, 0), Split(0, 0.2, 0), Split(0, 0.2, 0, folds=4)]
    first, *others = (parts_of(toy, split) for split in splits)
    assert all(first.test.tolist() == other.test.tolist() for other in others)
    assert (len(first.test), len(first.val)) == (60, 90)


def test_lone_and_unlabelled_rows_are_reported(tmp_path, log):
    labels = ["a"] * 10 + ["b"] * 10 + ["lone", ""]
    rows = [["text", "label"], *([f"text {n}", label] for n, label in enumerate(labels))]
    parts = parts_of(write_csv(tmp_path / "data.csv", rows), Split(0.15, 0, 0))
    assert 20 in parts.train
    assert 21 not in [*parts.train, *parts.val]
    assert "Class lone has no validation row" in log.text
    assert "Left out 1 row(s) with no label" in log.text


def test_given_files_stay_whole_and_their_training_copies_go(tmp_path, toy, log):
    copy = [[key, f"RT @u: {text}", label.upper()] for key, text, label in toy_rows(4)[1:]]
    val = write_csv(tmp_path / "val.csv", [["ID", "Text", "Label"], *copy])
    corpus = load_corpus(Source(str(toy), val=str(val)), Split(0.15, 0, 0))
    assert corpus.parts.train.tolist() == list(range(4, 300))
    assert corpus.parts.val.tolist() == list(range(300, 304))
    assert corpus.targets[-4:].tolist() == corpus.targets[:4].tolist()
    assert "Left out 4 training row(s)" in log.text


def test_test_rows_never_reach_the_validation_set(tmp_path, toy):
    val = write_csv(tmp_path / "val.csv", toy_rows(9, seed=1))
    test = write_csv(tmp_path / "test.csv", toy_rows(3, seed=1))
    parts = parts_of(toy, Split(0, 0, 0), val=str(val), test=str(test))
    assert (parts.val.tolist(), len(parts.test)) == (list(range(303, 309)), 3)
    with pytest.raises(UserError, match="copies a test row"):
        parts_of(toy, Split(0, 0, 0), val=str(test), test=str(test))


@pytest.mark.parametrize(
    ("header", "labelled"), [(["id", "tweet", "gold"], True), (None, True), (["id", "text"], False)]
)
def test_a_test_files_labels_are_found_by_their_values(tmp_path, toy, header, labelled):
    rows = [row if labelled else [*row[:2], "news"] for row in toy_rows(9, seed=1)[1:]]
    header = header and [*header, "category"][:3]
    test = write_csv(tmp_path / "test.csv", [header, *rows] if header else rows)
    assert len(parts_of(toy, Split(0.2, 0, 0), test=str(test)).test) == 9 * labelled


def test_positions_hold_for_held_out_files_too(tmp_path):
    train, test = (
        write_csv(
            tmp_path / f"{seed}.csv", [[*row[1:], row[1] * 3] for row in toy_rows(30, seed)[1:]]
        )
        for seed in (0, 1)
    )
    corpus = load_corpus(Source(str(train), test=str(test), text="1", label="2"), Split(0, 0, 0))
    assert corpus.texts(corpus.parts.test) == [row[1] for row in toy_rows(30, 1)[1:]]


def test_a_file_changed_in_place_is_read_again(tmp_path):
    path = write_csv(tmp_path / "data.csv", toy_rows(30))
    first = load_corpus(Source(str(path)), Split(0.2, 0, 0))
    assert load_corpus(Source(str(path)), Split(0.2, 0, 0)) is first
    path.write_bytes(path.read_bytes().replace(b"fire", b"fyre"))
    assert "fyre" in load_corpus(Source(str(path)), Split(0.2, 0, 0)).gold.labels.names


def test_kaggle_copies_are_found(real_data):
    corpus = load_corpus(Source(str(real_data / "disaster" / "train.csv")), Split(0.15, 0, 0))
    assert 750 < len(corpus.groups) - len(set(corpus.groups)) < 1100
    assert np.bincount(corpus.groups).max() < 50


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=40))
def test_components_are_scipys(pairs):
    links = np.array(pairs, np.int64).reshape(-1, 2)
    graph = sparse.coo_array((np.ones(len(links)), tuple(links.T)), shape=(30, 30))
    expected = sparse.csgraph.connected_components(graph, directed=False)[1]
    assert components(links, 30).tolist() == expected.tolist()
