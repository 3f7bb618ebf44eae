import json
import random

import numpy as np
import pandas as pd
import pytest
from conftest import CUES, FILLER, cli, make_encoder, results, train, write_csv
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

import tweetclf
from tweetclf.tasks.span import Span, best_pair
from tweetclf.text.extras import join_extras
from tweetclf.text.spans import as_targets, jaccard, locate
from tweetclf.text.tokens import tokenize

LOGITS = st.integers(-5, 5)
TEXTS = st.text("ab 🙂|é\n", max_size=12)


def tokenizer(splitter):
    made = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    made.pre_tokenizer = splitter
    return made


def round_trip(text, answer, splitter=None, extras=([" a | b"],), limit=99):
    """The answer that a model gives if it has learned its aims exactly."""
    task, joined = Span(len(extras)), join_extras([text], extras)
    (encode := tokenizer(splitter or pre_tokenizers.Whitespace())).enable_truncation(limit)
    tokens = tokenize(encode, joined, offsets=True)
    logits = np.zeros((len(tokens.ids), 2))
    logits[task.aims(as_targets([text], [answer], list(extras)), tokens)[0], [0, 1]] = 9
    predictions = task.predict([logits], tokens, joined)
    return task.decode(predictions, joined)[0], *predictions[0, :2]


def test_the_end_never_precedes_the_start():
    assert best_pair(np.array([0, 1, 5]), np.array([4, 0, 2])) == (2, 2)


@given(st.lists(st.tuples(LOGITS, LOGITS), min_size=1, max_size=8))
def test_best_pair_is_the_best_of_all_valid_pairs(pairs):
    starts, ends = np.array(pairs).T
    start, end = best_pair(starts, ends)
    best = max(starts[a] + ends[b] for b in range(len(pairs)) for a in range(b + 1))
    assert (start <= end, starts[start] + ends[end]) == (True, best)


@pytest.mark.parametrize("splitter", [None, pre_tokenizers.Metaspace(), pre_tokenizers.ByteLevel()])
def test_a_span_is_a_slice_of_the_original_text(splitter):
    assert round_trip("🙂 so  glad", " glad", splitter) == ("glad", 6, 10)


def test_answers_inside_a_word_or_past_the_limit_get_the_nearest_tokens():
    assert round_trip("so very glad now", "ry gl")[0] == "very glad"
    assert round_trip("so very glad now", "now", extras=(), limit=2)[0] == "very"
    assert round_trip("  ", "") == ("", 0, 0)


@given(TEXTS, TEXTS, TEXTS)
def test_a_learned_answer_is_found_again(before, answer, after):
    text = before + answer + after
    found, start, end = round_trip(text, answer)
    assert answer.strip() in found == text[int(start) : int(end)]


def test_answers_are_placed_as_whole_words_and_scored_as_kaggle_does():
    assert locate("gladly so glad", "glad") == (10, 14)
    assert locate("So  GLAD", "so glad") == (0, 8)
    assert (jaccard("So glad!", "so glad"), jaccard("", "")) == (1 / 3, 1)


def span_rows(count, seed=0):
    """The sentiment says which of two words is the answer."""
    rng, rows = random.Random(seed), [["textID", "text", "selected_text", "sentiment"]]
    for number in range(count):
        cues = {"blaze": rng.choice(CUES["flood"]), "smoke": rng.choice(CUES["none"])}
        words = [*rng.choices(FILLER, k=rng.randint(1, 4)), *cues.values()]
        rng.shuffle(words)
        kind = list(cues)[number % 2]
        rows.append([f"{number:03}", " 🙂  " + " ".join(words), cues[kind], kind])
    return rows


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("span")
    data = write_csv(
        folder / "data.csv", [*span_rows(400), ["x", "", "", "smoke"], ["y", "a", "b", "smoke"]]
    )
    test = write_csv(folder / "test.csv", [[a, b, d] for a, b, _, d in span_rows(4, seed=1)])
    model = [
        f"model.name={make_encoder(folder / 'e')}",
        "model.frozen_layers=0",
        "model.lr=4e-3",
        "model.dropout=0",
        "trainer.precision=32-true",  # The same on every processor.
    ]
    said = train(
        data,
        folder / "run",
        "task=span",
        *model,
        f"data.test={test}",
        "trainer.max_epochs=25",
        "schedule.patience=null",
    )
    assert "Left out 2 row(s) with no answer, or one that is not in the text" in said.err
    return folder / "run"


def test_it_learns_to_read_both_columns_and_writes_kaggles_submission(run):
    metrics, _, stored = results(run)
    assert metrics["val"]["jaccard"] > 0.9 > 0.3 > metrics["val"]["baseline"]["jaccard"]
    assert [each["label"] for each in metrics["val"]["per_class"]] == ["blaze", "smoke"]
    assert metrics["val"]["jaccard"] == pytest.approx(
        np.mean(list(map(jaccard, stored.gold, stored.predicted)))
    )
    assert [
        t[a:b] for t, a, b in zip(stored.text, stored.start, stored.end, strict=True)
    ] == stored.predicted.tolist()
    submission = pd.read_csv(run / "submission.csv", dtype=str)
    assert submission.to_dict("list") == {
        "textID": ["000", "001", "002", "003"],
        "selected_text": [row[2] for row in span_rows(4, seed=1)[1:]],
    }


def test_prediction(run, tmp_path):
    model, rows = tweetclf.load(run), pd.read_parquet(run / "predictions.parquet")
    together = model.predict_records(rows)
    assert [each["selected_text"] for each in together] == rows.predicted.tolist()
    assert model.predict_records(rows[:1]) == [pytest.approx(together[0], abs=1e-4)]
    assert model.predict([{"text": "", "sentiment": "smoke"}]) == [""]
    assert model.predict([]) == []
    out = tmp_path / "out.jsonl"
    cli(
        "predict",
        f"run={run}",
        f"text={rows.text[0]}",
        f"extra.sentiment={rows.sentiment[0]}",
        f"output={out}",
    )
    assert json.loads(out.read_text())["start"] == rows.start[0]
    assert "needs extra.sentiment=" in cli("predict", f"run={run}", "text=x").err
    with pytest.raises(tweetclf.UserError, match="for classifiers"):
        model.predict_proba(rows)


def test_the_dashboard_highlights_gold_and_predicted_spans(run, blank_page, tmp_path):
    rows = pd.read_parquet(run / "predictions.parquet")
    rows.loc[0, ["start", "end"]] = 1, 2
    rows.to_parquet(run / "predictions.parquet")
    assert cli("compare", run, f"output={tmp_path / 'page.html'}").code == 0
    blank_page.goto((tmp_path / "page.html").as_uri())
    blank_page.fill("#search", rows.text[0])
    blank_page.click("text=Both are wrong")
    assert blank_page.locator("#differences mark").all_text_contents()[:3] == [
        rows.gold[0],
        "🙂",
        "🙂",
    ]
    assert blank_page.inner_text("#slice-title") == "Jaccard by"
    assert blank_page.is_hidden("#confusions")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model=tfidf", "needs an encoder"),
        ("model=lstm", "needs an encoder"),
        ("data.span=textID", "mostly holds no part"),
        ("cleaning.steps=[lower]", "as they are"),
        ("metric=accuracy", "'jaccard'"),
    ],
)
def test_mistakes(run, tmp_path, arguments, message):
    data = f"data.path={run.parent / 'data.csv'}"
    assert message in cli("train", "task=span", data, arguments, f"out={tmp_path / 'x'}").err
