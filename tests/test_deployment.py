"""Ensembles, distilling, explanations, triage, the model card and the Hugging Face export."""

import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import ATTACK, CUES, cli, results, toy_rows, train, write_csv

import tweetclf
from tweetclf.cli.predict import coloured
from tweetclf.inference.explaining import MOST_PARTS, Explanation, Word
from tweetclf.tasks.base import Decision
from tweetclf.tasks.blending import blend, cross_fitted
from tweetclf.tasks.calibration import softmax
from tweetclf.tasks.single_label import SingleLabel

TASK = SingleLabel([0, 1], [1])
STUDENT = [
    "vectors=random",
    "vectors.dim=16",
    "logger=none",
    "trainer.max_epochs=4",
    "model.lr=0.01",
]


def test_weights_follow_skill_and_cross_fitting_earns_nothing_from_noise():
    rng = np.random.default_rng(0)
    gold, noise = rng.integers(2, size=200), rng.normal(size=(40, 200, 2))
    skilled = softmax(noise[:3] + np.array([2, 2, -2])[:, None, None] * np.eye(2)[gold])
    weights = blend(TASK, gold, skilled, "accuracy", Decision()).weights
    assert (weights[:2].min() > 0.3, weights[2], weights.sum()) == (True, 0, pytest.approx(1))
    inflated = blend(TASK, gold, softmax(noise), "accuracy", Decision())(softmax(noise))
    honest = cross_fitted(TASK, gold, softmax(noise), np.arange(200), "accuracy", Decision())
    assert TASK.score(gold, inflated)["accuracy"] > 0.6 > TASK.score(gold, honest)["accuracy"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployment")
    header, *rows = toy_rows(300)
    for row in rows[::7]:
        row[2] = "none"
    data = write_csv(folder / "data.csv", [header, *rows])
    for model in "tfidf", "forest":
        train(data, folder / "runs" / model, f"model={model}", "split.folds=2", "split.test=0.2")
    return folder / "runs"


def test_an_ensemble_is_an_ordinary_run_that_outlives_its_members(runs, tmp_path):
    members, out = shutil.copytree(runs, tmp_path / "runs"), tmp_path / "runs" / "both"
    assert "fitted on other rows" in cli("ensemble", members, f"out={out}").out
    assert "ensemble" in cli("compare", members).out
    assert "holds a finished run" in cli("ensemble", members, f"out={out}").err
    assert "is an ensemble" in cli("train", "--config-dir", out, "--config-name", "config").err
    metrics, _, stored = results(out)
    model = tweetclf.load(shutil.move(out / "model", tmp_path / "moved"))
    shutil.rmtree(members)
    test = stored.query("split == 'test'")
    np.testing.assert_allclose(model.predict_proba(test.text), test.filter(regex="^p_"), atol=1e-6)
    assert model.predict(test.text) == test.predicted.tolist()
    assert metrics["test"]["accuracy"] == pytest.approx((test.gold == test.predicted).mean())
    assert model.fold(2).predict(["blaze smoke"]) == ["fire"]


def test_an_ensemble_needs_runs_on_the_same_rows(runs, toy_run, tmp_path):
    assert (
        "differ in their data or split"
        in cli("ensemble", runs, toy_run, f"out={tmp_path / 'x'}").err
    )
    assert "needs two runs" in cli("ensemble", toy_run, f"out={tmp_path / 'x'}").err
    assert not (tmp_path / "x").exists()


def test_a_student_learns_what_only_its_teacher_knew_and_sees_no_held_out_row(runs, tmp_path):
    held = results(runs / "tfidf")[2].query("split == 'test'").text.tolist()
    more = [row[1].replace("blaze", "blazes") for row in toy_rows(600, seed=1)[1:]]
    more = write_csv(
        tmp_path / "more.csv",
        [[text] for text in ["text", *more, *(f"RT @zed: {t}" for t in held)]],
    )
    arguments = ["distil", f"run={runs / 'tfidf'}", f"unlabelled={more}", *STUDENT]
    said = cli(*arguments, f"out={tmp_path / 'student'}")
    assert "and the teacher's" in said.out
    student = tweetclf.load(tmp_path / "student")
    assert student.predict_proba(["kaban blazes kador"])[0, 0] > 0.5
    assert '"rt"' not in (tmp_path / "student/model/fold-1/tokenizer.json").read_text(
        encoding="utf-8"
    )
    assert "ranked apart" not in cli("compare", tmp_path, runs).out
    assert cli(*arguments[:4], "logger=none", "model=words", f"out={tmp_path / 'linear'}").code == 0
    assert tweetclf.load(tmp_path / "linear").predict(["kaban blazes kador"]) == ["fire"]
    assert "another split" in cli(*arguments, "split.seed=1", f"out={tmp_path / 'leaky'}").err


@pytest.mark.parametrize("name", ["tfidf", "forest", "textcnn"])
def test_removing_the_top_words_moves_the_probability_more_than_random_ones(runs, toy_run, name):
    model, rng, drops = (
        tweetclf.load(toy_run if name == "textcnn" else runs / name),
        np.random.default_rng(0),
        [],
    )
    for _, text, _ in toy_rows(30, seed=2)[1:]:
        why = model.explain(text)
        assert [word.text for word in why.words] == text.split()
        top = np.argsort([-word.effect for word in why.words])[:2]
        picks = top, rng.choice(len(why.words), 2, replace=False)
        rest = model.predict_proba([" ".join(np.delete(text.split(), gone)) for gone in picks])
        drops.append(why.probability - rest[:, model.labels.index(why.label)])
    top, random = np.mean(drops, axis=0)
    assert top > 2 * random > 0


def test_explanations_of_odd_texts(toy_run):
    model = tweetclf.load(toy_run)
    assert model.explain("").words == []
    assert [word[:3] for word in model.explain("🙂  地震").words] == [
        ("🙂", 0, 1),
        ("地", 3, 4),
        ("震", 4, 5),
    ]
    assert len(model.explain("blaze " * 5000).words) <= MOST_PARTS
    assert model.explain("kaban blaze", "flood").words[1].effect < 0
    shown = coloured(
        Explanation("", "fire", 1, [Word("blaze", 0, 0, 0.4), Word("\033[2J", 0, 0, -0.2)])
    )
    assert ("75mblaze" in shown, "\033[2J" in shown) == (True, False)
    assert (
        '[{""word"": ""blaze"", ""effect"": 0.'
        in cli("predict", f"run={toy_run}", "text=blaze kaban", "explain=true").out
    )


def test_explanations_in_parquet(toy_run, tmp_path):
    cli(
        "predict",
        f"run={toy_run}",
        "text=blaze",
        "explain=true",
        f"output={tmp_path / 'o.parquet'}",
    )
    assert pd.read_parquet(tmp_path / "o.parquet").explanation[0][0]["word"] == "blaze"


def test_triage(toy_run, tmp_path):
    texts = [
        "river",
        "kaban blaze",
        "RT @u: kaban blaze http://t.co/x",
        "",
        "smoke ash",
        "kador kafex",
        "blaze river",
    ]
    source, out = (
        write_csv(tmp_path / "in.csv", [["tweet", "by"], *([t, "=me"] for t in texts)]),
        tmp_path / "out.xlsx",
    )

    def predicted(*arguments):
        result = cli("predict", f"run={toy_run}", f"input={source}", f"output={out}", *arguments)
        assert result.code == 0, result.err
        return pd.read_excel(out)

    top = predicted("top=2", "class=FIRE")
    assert (
        set(zip(top.row, top.copies, top.by, strict=True)),
        top.p_fire.is_monotonic_decreasing,
    ) == ({(2, 2, "=me"), (5, 1, "=me")}, True)
    assert predicted("collapse=true").row.tolist() == [1, 2, 4, 5, 6, 7]
    assert len(predicted("top=99", "class=fire", "collapse=false")) == 6
    assert "Set class=" in cli("predict", f"run={toy_run}", f"input={source}", "top=2").err
    assert (
        "a new name"
        in cli("predict", f"run={toy_run}", f"input={source}", f"output={out}", "label_next=2").err
    )
    out.unlink()
    unsure = predicted("label_next=2")
    assert (list(unsure), set(unsure.text), unsure.label.isna().all()) == (
        ["id", "text", "label"],
        set(texts[5:]),
        True,
    )


@pytest.mark.parametrize("first", [0, 1], ids=["with ids", "without"])
def test_rows_to_label_train_again_beside_the_first_file(tmp_path, first):
    (data := tmp_path / "data").mkdir()
    rows = [[*row[first:], "" if n else "place"] for n, row in enumerate(toy_rows(60))]
    train(write_csv(data / "first.csv", rows), tmp_path / "before", "model=words")
    new = write_csv(tmp_path / "new.csv", [row[:2] for row in toy_rows(50, seed=3)])
    out = data / "next.xlsx"
    cli("predict", f"run={tmp_path / 'before'}", f"input={new}", "label_next=9", f"output={out}")
    widths = openpyxl.load_workbook(out).active.column_dimensions
    assert widths["BA"[first]].width > 20  # The text can be read as the workbook opens.
    pd.read_excel(out).assign(label=list(CUES) * 3).to_excel(out, index=False)
    train(data, tmp_path / "run", "model=words", "split.val=0")
    assert results(tmp_path / "run")[0]["folds"][0]["train_rows"] == 69


@pytest.mark.parametrize("run", ["run", "run/model"])
@pytest.mark.parametrize(
    ("path", "output"),
    [("data", "data/a.csv"), ("data/*.csv", "data/a.csv"), ("data", "run/history.csv")],
)
def test_output_replaces_neither_the_run_nor_its_data(tmp_path, run, path, output):
    (tmp_path / "data").mkdir()
    write_csv(tmp_path / "data" / "a.csv", toy_rows(30))
    train(tmp_path / path, tmp_path / "run", "model=words")
    assert (
        "another name"
        in cli("predict", f"run={tmp_path / run}", "text=x", f"output={tmp_path / output}").err
    )


def test_the_card_has_the_runs_scores_and_keeps_labels_as_text(tmp_path):
    rows = [[key, text, label.replace("none", ATTACK)] for key, text, label in toy_rows(90)]
    train(write_csv(tmp_path / "data.csv", rows), tmp_path / "run", "model=words", "split.test=0.3")
    card, metrics = (
        (tmp_path / "run/model/README.md").read_text(encoding="utf-8"),
        results(tmp_path / "run")[0],
    )
    assert f"| macro F1 | {metrics['test']['macro_f1']:.3f} | " in card.partition("Test:")[2]
    assert (
        "Too few validation rows" in card,
        "<img src=x onerror=alert(1)>" in card,
        str(tmp_path) in card,
    ) == (True, False, False)


def test_an_exported_encoder_runs_in_a_pipeline(toy, encoder, toy_run, tmp_path):
    import transformers

    run, output = tmp_path / "run", tmp_path / "hub"
    train(
        toy,
        run,
        "model=bert",
        f"model.name={encoder}",
        "model.lr=5e-3",
        "trainer.max_epochs=8",
        "data.batch_size=16",
    )
    assert "agrees with" in cli("export", f"run={run}", f"output={output}").out
    stored = results(run)[2]
    labels = [
        each["label"]
        for each in transformers.pipeline("text-classification", str(output))(stored.text.tolist())
    ]
    assert (stored.predicted == labels).mean() > 0.9
    assert "already in use" in cli("export", f"run={run}", f"output={output}").err
    assert (
        "no run of a fine-tuned encoder"
        in cli("export", f"run={toy_run}", f"output={tmp_path / 'x'}").err
    )
