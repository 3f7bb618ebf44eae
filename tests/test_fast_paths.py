"""Each fast path beside the plain one. test_contract.py does so for the word models' graphs."""

import json
import tracemalloc
from collections import Counter
from functools import partial

import numpy as np
import onnx
import pandas as pd
import pytest
import regex
from conftest import cli, make_encoder, results, toy_rows, train, write_csv
from hypothesis import given
from hypothesis import strategies as st

import tweetclf
from tweetclf.data import reading
from tweetclf.data.formats import decoding, parquet, records
from tweetclf.inference.graph import Graph
from tweetclf.text import hashing
from tweetclf.text.tokens import tokenize
from tweetclf.text.words import WordSplitter, encoder
from tweetclf.training import frozen
from tweetclf.workflows import evaluate

PIECES = [
    "do",
    "N't",
    "n't",
    "'S",
    "'re",
    "’s",
    "'",
    "_",
    "1",
    " ",
    " ",
    "\n",
    "\x1c",
    "\x0b",
    "\x00",
    "\x85",
]
PIECES += ["é", "e\u0301", "İ", "Σ", "地", "🙂", "!", "\ud83d", "A", "a"]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=5)


@given(TEXTS, st.booleans())
def test_words_are_those_of_the_tokenizers_library(texts, lower):
    split = WordSplitter(lower)
    tokenizer = split.tokenizer(list(split.count(texts))[1:])
    tokenizer.enable_truncation(6)
    fast, plain = encoder(tokenizer), tokenize(tokenizer, texts)
    assert not isinstance(fast, partial)
    rows = [np.array([row]) for row in range(len(texts))]
    assert [fast(texts).pad(row)[0].tolist() for row in rows] == [
        plain.pad(row)[0].tolist() for row in rows
    ]
    assert fast(texts).cut == plain.cut
    assert split.count(texts) == Counter(word for text in texts for word in split(text))


@given(TEXTS)
def test_hashed_words_are_those_of_a_regular_expression_each_alone(texts):
    pattern = regex.compile(r"[[\p{L}\p{M}\p{N}]--\p{Han}]+|[^\s\x1c]", regex.V1)
    words = [pattern.findall(text.replace("İ", "i").replace("Σ", "σ").lower()) for text in texts]
    hashes, lengths = hashing._hash_words(texts)
    assert lengths.tolist() == list(map(len, words))
    assert hashes.tolist() == [hashing._hash_words([word])[0][0] for row in words for word in row]


def test_hashes_never_change_and_tell_anagrams_apart():
    assert hashing._hash_words(["Form from 地震🙂"])[0].tolist() == [
        2592779,
        786599,
        2068533,
        1497826,
        669542,
    ]


def test_identical_cleaned_texts_are_predicted_once(toy_run, monkeypatch):
    sizes, logits = [], Graph.logits
    monkeypatch.setattr(
        Graph, "logits", lambda s, tokens, *a: sizes.append(len(tokens)) or logits(s, tokens, *a)
    )
    found = tweetclf.load(toy_run).predict(["blaze http://t.co/a", "river", "BLAZE  http://t.co/b"])
    assert (found, sizes) == (["fire", "flood", "fire"], [2])


def test_batches_in_threads_agree_with_single_texts(toy_run, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    model, texts = tweetclf.load(toy_run), [row[1] for row in toy_rows(3000)]
    alone = np.concatenate([model.predict_proba([text]) for text in texts[::100]])
    np.testing.assert_allclose(model.predict_proba(texts)[::100], alone, atol=1e-5)


def test_reused_frozen_layers_train_the_same_model(toy, encoder, tmp_path, monkeypatch):
    overrides = [
        "model=bert",
        f"model.name={encoder}",
        "split.folds=2",
        "model.lr=3e-3",
        "decision.calibrate=false",
    ]
    frozen._latest.clear()
    assert train(toy, tmp_path / "reused", *overrides).err.count("frozen layers once") == 1
    monkeypatch.setattr(frozen, "_MOST_BYTES", 0)
    assert "frozen layers" not in train(toy, tmp_path / "plain", *overrides).err
    one, other = (results(tmp_path / name)[2].filter(regex="^p_") for name in ("reused", "plain"))
    np.testing.assert_allclose(one, other, atol=1e-4)


def test_quantising_is_close_stays_in_range_and_is_undone_if_it_costs(tmp_path, monkeypatch):
    data = write_csv(tmp_path / "data.csv", toy_rows(700))
    overrides = [
        "model=bert",
        f"model.name={make_encoder(tmp_path / 'wide', width=128)}",
        "split.val=0.3",
        "model.lr=1e-3",
    ]
    train(data, tmp_path / "small", *overrides)
    monkeypatch.setattr(evaluate, "MOST_LOSS", -1)
    assert "saved unquantised" in train(data, tmp_path / "whole", *overrides).err
    (small, _, stored), (whole, _, exact) = results(tmp_path / "small"), results(tmp_path / "whole")
    assert [small["folds"][0]["quantised"], whole["folds"][0]["quantised"]] == [True, False]
    assert small["model_bytes"] < 0.6 * whole["model_bytes"]
    np.testing.assert_allclose(stored.p_fire, exact.p_fire, atol=0.03)
    model = tweetclf.load(tmp_path / "small")
    alone = [model.predict_proba([text])[0, 0] for text in stored.text[:40]]
    np.testing.assert_allclose(alone, stored.p_fire[:40], atol=1e-4)
    tensors = map(
        onnx.numpy_helper.to_array, onnx.load(tmp_path / "small/model/model.onnx").graph.initializer
    )
    assert 2 * 255 * max(int(abs(each).max()) for each in tensors if each.dtype == np.int8) < 2**15


@pytest.fixture
def small_chunks(monkeypatch):
    for module, name, size in (
        (reading, "_CHUNK_ROWS", 7),
        (parquet, "_BATCH", 5),
        (records, "_BLOCK", 50),
        (decoding, "_BLOCK", 64),
    ):
        monkeypatch.setattr(module, name, size)


@pytest.mark.parametrize("ending", ["csv", "jsonl", "json", "parquet", "xlsx"])
def test_files_in_chunks_give_what_whole_files_do(toy_run, tmp_path, request, ending):
    table = pd.DataFrame({"text": ["=blaze", "é\r🙂", *(row[1] for row in toy_rows(30))]})
    table = table.set_axis(pd.RangeIndex(5, 5 + len(table), name="id"))
    source = tmp_path / f"in.{ending}"
    {
        "csv": partial(table.to_csv, quoting=1),
        "jsonl": partial(table.reset_index().to_json, orient="records", lines=True),
        "json": lambda path: path.write_text(
            json.dumps(table.reset_index().to_dict("records"), indent=1)
        ),
        "parquet": table.to_parquet,
        "xlsx": table.to_excel,
    }[ending](source)

    def predicted(name):
        output = tmp_path / f"{name}.{ending}"
        assert (
            cli(
                "predict", f"run={toy_run}", f"input={source}", f"output={output}", "keep=true"
            ).code
            == 0
        )
        return tweetclf.read(output)

    whole = predicted("whole")
    request.getfixturevalue("small_chunks")
    chunked = predicted("chunked")
    assert chunked.id.tolist() == list(map(str, table.index))
    pd.testing.assert_frame_equal(whole[["id", "text", "label"]], chunked[["id", "text", "label"]])


def test_a_fault_far_down_a_file_is_found_before_anything_is_printed(
    toy_run, tmp_path, small_chunks
):
    path = write_csv(tmp_path / "in.csv", [*toy_rows(50), ["1", "a", "b", "c"], ["2", "a", "b"]])
    result = cli("predict", f"run={toy_run}", f"input={path}")
    assert (result.out, "line 52 has 4 cell(s)" in result.err) == ("", True)


def test_memory_does_not_grow_with_the_file(toy_run, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_CHUNK_ROWS", 500)
    monkeypatch.setattr(decoding, "_BLOCK", 10_000)
    header, *rows = toy_rows(2000)
    peaks = []
    for times in 1, 1, 8:  # The first run makes the imports.
        path = write_csv(tmp_path / "in.csv", [header, *rows * times])
        if peaks:
            tracemalloc.start()
        assert (
            cli("predict", f"run={toy_run}", f"input={path}", f"output={tmp_path / 'out.csv'}").code
            == 0
        )
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]
