import numpy as np
import pytest
from conftest import results, toy_rows, train, write_csv
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

import tweetclf


@pytest.mark.parametrize("classes", [2, 3])
def test_equals_the_scikit_learn_pipeline(tmp_path, classes):
    header, *rows = toy_rows(120)
    rows = [row for n, row in enumerate(rows) if n % 3 < classes]
    data = write_csv(tmp_path / "data.csv", [header, *rows])
    train(data, tmp_path / "run", "model=tfidf", "model.C=3", "split.val=0")
    shared = {"sublinear_tf": True, "min_df": 2}
    reference = make_pipeline(
        make_union(
            TfidfVectorizer(ngram_range=(1, 2), **shared),
            TfidfVectorizer(ngram_range=(2, 5), analyzer="char_wb", **shared),
        ),
        LogisticRegression(C=3),
    ).fit([row[1] for row in rows], [row[2] for row in rows])
    texts = [row[1] for row in toy_rows(20, seed=1)] + ["", "zzzz", "blazes blazes"]
    actual = tweetclf.load(tmp_path / "run").predict_proba(texts)
    np.testing.assert_allclose(actual, reference.predict_proba(texts), atol=1e-3)


@pytest.mark.parametrize("model", ["tfidf", "lstm"])
def test_folds_score_every_row_unseen_and_the_model_is_their_mean(toy, tmp_path, model):
    train(toy, tmp_path / "run", f"model={model}", "split.folds=3", "split.test=0.2")
    metrics, _, stored = results(tmp_path / "run")
    assert stored.row.tolist() == list(range(1, 301))
    assert [fold["train_rows"] for fold in metrics["folds"]] == [160] * 3
    assert metrics["val"]["chose_epoch"] == (model == "lstm")

    whole = tweetclf.load(tmp_path / "run")
    by_fold = np.array([whole.fold(n).predict_proba(stored.text) for n in (1, 2, 3)])
    np.testing.assert_allclose(whole.predict_proba(stored.text), by_fold.mean(axis=0))
    expected = [by_fold.mean(axis=0), *by_fold]  # Test rows have fold 0.
    for fold, rows in stored.groupby("fold"):
        np.testing.assert_allclose(rows.filter(regex="^p_"), expected[fold][rows.index], atol=1e-6)


def test_out_of_fold_scores_of_random_labels_are_at_chance(tmp_path):
    header, *rows = toy_rows(300)
    labels = np.random.default_rng(0).permutation([row[2] for row in rows])
    rows = [[key, f"{text} own{key}", y] for (key, text, _), y in zip(rows, labels, strict=True)]
    data = write_csv(tmp_path / "data.csv", [header, *rows, *rows, ["x", "one of a kind", "lone"]])
    train(data, tmp_path / "run", "model=tfidf", "model.C=100", "split.folds=3")
    assert results(tmp_path / "run")[0]["val"]["accuracy"] < 0.45
