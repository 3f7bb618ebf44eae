import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from omegaconf import OmegaConf

from tweetclf.cli.config import CONF, choices
from tweetclf.data.duplicates import group_duplicates
from tweetclf.text.cleaning import Cleaner
from tweetclf.text.steps import STEPS
from tweetclf.text.words import WordSplitter


def clean(preset, text):
    return Cleaner(list(OmegaConf.load(CONF / "cleaning" / f"{preset}.yaml").steps))([text])[0]


@pytest.mark.parametrize(
    ("preset", "text", "expected"),
    [
        ("none", " A  &amp; b ", " A  &amp; b "),
        ("tweet", "@Ann_1 Fire &amp; ash\nhttps://t.co/x", "@user Fire & ash http"),
        ("tweet", "awww.that hurts, see www.example.com", "awww.that hurts, see http"),
        ("tweet", "i <3 you > all, left&center; a@b.c", "i <3 you > all, left&center; a@b.c"),
        ("tweet", "看http://t.co/x地震", "看 http 地震"),
        ("tweet_lower", "Mañana ПРИВЕТ 地震 🙂", "mañana привет 地震 🙂"),
        ("texthero", "The 2 FIRES near Café B52, are not out! 🔥", "fires near cafe b52"),
    ],
)
def test_presets(preset, text, expected):
    assert clean(preset, text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("don't panic, it’s #fine", ["do", "n't", "panic", ",", "it", "'s", "#", "fine"]),
        ("'same' 地震🙂 भूकंप", ["'", "same", "'", "地", "震", "🙂", "भूकंप"]),
    ],
)
def test_words(text, words):
    assert WordSplitter()(text) == words


@given(st.sampled_from(choices("cleaning")), st.text())
def test_any_text_can_be_cleaned(preset, text):
    assert isinstance(clean(preset, text), str)


@given(st.text(st.characters(categories=["Ll", "Lo", "So"]) | st.just(" ")))
def test_default_cleaning_and_splitting_lose_no_letter_or_emoji(text):
    import unicodedata

    words = WordSplitter()(clean("tweet", text))
    assert unicodedata.normalize("NFC", "".join(words)) == unicodedata.normalize(
        "NFC", text.replace(" ", "")
    )


@pytest.mark.parametrize("unit", ["<", "!", "&", "&a", "@", "www.", "http://", "a", "1", "a "])
def test_long_runs_take_no_quadratic_time(unit):
    text = "http://t.co/x " + unit * 100_000
    for step in *STEPS.values(), WordSplitter(), lambda text: group_duplicates([text]):
        started = time.process_time()
        step(text)
        assert time.process_time() - started < 2
