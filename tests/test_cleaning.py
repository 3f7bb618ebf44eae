import re
import subprocess
import sys
import time

import pytest
from conftest import ROOT, cli, train, write_csv
from hypothesis import given
from hypothesis import strategies as st
from omegaconf import OmegaConf

import tweetclf
from tweetclf.config.files import CONF
from tweetclf.data.duplicates import group_duplicates
from tweetclf.text.cleaning import Cleaner
from tweetclf.text.lists import chat_abbreviations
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
        ("tweet", "cafe\u0301 “it’s”", 'café "it\'s"'),
        ("tweet", "看http://t.co/x地震", "看 http 地震"),
        ("tweet_lower", "Mañana ПРИВЕТ 地震 🙂", "mañana привет 地震 🙂"),
        (
            "expanded",
            "OMG it's sooooo bad :( #ForestFire 🔥",
            "oh my god it is soo bad sad forest fire fire",
        ),
        ("stemmed", "RT @a: The fires aren't spreading! http://t.co/x", "fire not spread"),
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


def step(name, text, **options):
    return Cleaner([name, "collapse_spaces"], **options)([text])[0]


DOCUMENTED = re.findall(
    r"^\| `(\w+)` \|.*\| `(.+)` \| `(.+)` \|$",
    (ROOT / "docs" / "cleaning.md").read_text(encoding="utf-8"),
    re.MULTILINE,
)


@pytest.mark.parametrize(("name", "before", "after"), DOCUMENTED)
def test_examples_in_the_docs(name, before, after):
    assert step(name, before) == after


def test_every_step_is_documented():
    assert {name for name, _, _ in DOCUMENTED} == set(STEPS)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("drop_emoji", "mañana привет 地震 🙂", "mañana привет 地震"),
        ("drop_emoji", "a👨‍👩‍👧b 1️⃣ 🇹🇷 👍🏽 2024 #x", "a b 2024 #x"),
        ("name_emoji", "my_name 1️⃣", "my_name keycap 1"),
        ("drop_html_tags", "i <3 you > all", "i <3 you > all"),
        ("drop_html_tags", "a < b, x <y and z> w", "a < b, x <y and z> w"),
        ("drop_links", "awww.that hurts", "awww.that hurts"),
        ("drop_emoticons", "expert xD", "expert"),
        ("drop_emoticons", "Note:Done http://t.co 1<30 exD", "Note:Done http://t.co 1<30 exD"),
        ("drop_stop_words", "it is not safe, no, don’t: the fire", "not safe, no, don’t: fire"),
        ("drop_retweet_marks", "ART and sport", "ART and sport"),
        ("expand_abbreviations", "U.S. u-turn @u t.co/u w/ u.", "U.S. u-turn @u t.co/u with you."),
        ("expand_contractions", "Ann’s sure I shouldn't've", "Ann’s sure I should not have"),
        ("letters_only", "भूकंप 地震, 5 güzel ❤️", "भूकंप 地震 güzel"),
        ("strip_accents", "й भूकंप ά", "й भूकंप α"),
        ("shorten_stretched", "1000 good", "1000 good"),
        ("split_hashtags", "#earthquake #xzqv #地震", "earthquake xzqv 地震"),
        ("lower", "İyi", "iyi"),
    ],
)
def test_steps_eat_no_words(name, text, expected):
    assert step(name, text) == expected


def test_languages():
    assert step("lower", "IŞIK İyi", language="tr") == "ışık iyi"
    assert step("stem_snowball", "Häuser", language="de") == "haus"
    assert step("lemmatise", "brannten", language="de") == "brennen"
    assert step("name_emoji", "🔥", language="es") == "fuego"


@pytest.mark.parametrize("form", ["file", "key"])
def test_users_abbreviations_are_saved_with_the_model(toy, tmp_path, form):
    assert len(chat_abbreviations()) >= 150
    file = write_csv(tmp_path / "mine.csv", [["BLZ", "blaze, smoke"]])
    given = {"file": f"={file}", "key": ".BLZ=blaze, smoke"}[form]
    train(
        toy, tmp_path / "run", "model=tfidf", "cleaning=expanded", f"cleaning.abbreviations{given}"
    )
    file.unlink()
    short, full = tweetclf.load(tmp_path / "run").predict_proba(["blz", "blaze, smoke"])
    assert short.tolist() == full.tolist()


def test_default_cleaning_imports_no_language_library():
    script = "import sys, tweetclf.text.cleaning; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not modules & {"ftfy", "emoji", "nltk", "Stemmer", "simplemma", "symspellpy", "anyascii"}


@pytest.mark.parametrize("name", STEPS)
@given(st.text(st.characters() | st.sampled_from("@#<>&;:'/ .a1🙂\u200d\ud83d")))
def test_no_step_fails_on_any_text(name, text):
    assert isinstance(STEPS[name](text), str)


@given(st.text(st.characters(categories=["Ll", "Lo", "So"]) | st.just(" ")))
def test_default_cleaning_and_splitting_lose_no_letter_or_emoji(text):
    import unicodedata

    words = WordSplitter()(clean("tweet", text))
    assert unicodedata.normalize("NFC", "".join(words)) == unicodedata.normalize(
        "NFC", text.replace(" ", "")
    )


UNITS = [
    *"<!&@#a1é_' ",
    "&a",
    "<a ",
    "<a b=",
    "www.",
    "a ",
    "a'",
    "1.",
    "a.",
    "Ã©",
    "🙂\u200d",
    "\u0301",
]


@pytest.mark.parametrize("name", [*STEPS, "words", "duplicates"])
def test_long_runs_take_no_quadratic_time(name):
    others = {"words": WordSplitter(), "duplicates": lambda text: group_duplicates([text])}
    function = (STEPS | others)[name]
    function("warm #wordstogether 🙂 é")
    for unit in UNITS:
        for start in "http://t.co/x", "#":
            started = time.process_time()
            function(start + unit * (30_000 // len(unit)))
            assert time.process_time() - started < 1, unit


LANGUAGES = {
    "turkish": (["Ürün çok güzel", "İyi ki almışım"], ["Hiç beğenmedim", "Kırık geldi"]),
    "german": (["Größe passt prima", "Schöne Qualität"], ["Völlig kaputt", "Ärgerlich schlecht"]),
    "arabic": (["المنتج رائع", "جودة ممتازة"], ["تجربة سيئة", "وصل مكسورا"]),
    "chinese": (["质量很好", "非常满意"], ["东西坏了", "太差劲了"]),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_word_models_learn_any_script_and_english_vectors_are_refused(tmp_path, encoder, language):
    space = "" if language == "chinese" else " "
    rows = [
        [f"{phrases[n % 2]}{space}{n}", label]
        for n in range(60)
        for label, phrases in zip(("good", "bad"), LANGUAGES[language], strict=True)
    ]
    data = write_csv(tmp_path / "data.csv", [["text", "label"], *rows])
    train(data, tmp_path / "run", "vectors=corpus", "trainer.max_epochs=10", "data.batch_size=16")
    good, bad = LANGUAGES[language]
    assert tweetclf.load(tmp_path / "run").predict([*good, *bad]) == ["good", "good", "bad", "bad"]

    (tmp_path / "english.txt").write_text("the 1 0\nfire 0 1\n")
    for choice in (
        [f"vectors.path={tmp_path / 'english.txt'}"],
        ["model=bert", f"model.name={encoder}"],
    ):
        error = cli("train", f"data.path={data}", *choice).err.splitlines()[-1]
        assert re.search("too few to be of use.*vectors=corpus.*xlm-roberta", error)
