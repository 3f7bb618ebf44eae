"""The page, in a real browser."""

import pandas as pd
import pytest
from conftest import ATTACK, cli, toy_rows, train, watched_page, write_csv

MISLABELLED = f"kaban blaze kador smoke {ATTACK}"
LABEL = "<a href='x'>none</a>"


@pytest.fixture(scope="module")
def runs(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dashboard")
    header, *rows = toy_rows(150)
    rows += [["x", MISLABELLED, "flood"]]
    rows += [["y", "river twice", "flood"], ["z", "RT @u: river twice", "fire"]]
    rows = [
        [*row[:2], row[2].replace("none", LABEL), ("k", ATTACK)[len(row[1]) % 2]] for row in rows
    ]
    data, runs = write_csv(folder / "data.csv", [[*header, "keyword"], *rows]), folder / "runs"
    train(data, runs / "tfidf", "model=tfidf", "split.folds=2", "model.C=100")
    train(
        data,
        runs / "textcnn",
        "split.folds=2",
        "vectors.dim=50",
        "data.batch_size=16",
        "trainer.max_epochs=12",
    )
    train(data, runs / "search", "model=tfidf", "search.trials=5", "metric=loss", "split.seed=1")
    assert cli("compare", runs).code == 0
    return runs


@pytest.fixture(scope="module")
def opened(browser, runs):
    with watched_page(browser) as page:
        page.goto((runs / "dashboard.html").as_uri())
        yield page


@pytest.fixture
def page(opened):
    for field in "#filter", "#search":
        opened.fill(field, "")
    opened.select_option("#cohort", index=1)  # Draws all anew.
    return opened


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def stored(runs, name):
    return pd.read_parquet(runs / name / "predictions.parquet")


def test_leaderboard_sorts_and_filters(page):
    assert "tfidf ranks first" in page.inner_text("h1")
    assert "also chose the epoch" in page.inner_text("#caveat")
    names = "#leaderboard summary"
    assert texts(page, names) == ["tfidf", "textcnn"]
    page.click("#leaderboard >> text=Model")
    assert texts(page, names) == ["textcnn", "tfidf"]
    page.fill("#filter", "TFI")
    assert texts(page, names) == ["tfidf"]
    assert page.locator("#megabytes .scatterlayer .point").count() == 1


def test_tweets_on_which_two_runs_differ(page, runs):
    a, b = stored(runs, "tfidf"), stored(runs, "textcnn")
    only_a = a.text[(a.gold == a.predicted) & (b.gold != b.predicted)]
    assert texts(page, "#sides button")[0] == f"Only A is right ({len(only_a)})"
    assert set(texts(page, "#differences .tweet p")) <= set(only_a)
    page.select_option("#run-a", index=1)
    page.select_option("#run-b", index=0)
    assert texts(page, "#sides button")[1] == f"Only B is right ({len(only_a)})"
    page.fill("#search", "ONERROR")
    page.click("text=Both are wrong")
    assert texts(page, "#differences .tweet p") == [MISLABELLED]


def test_confusion_cell_lists_its_tweets(page, runs):
    rows = stored(runs, "tfidf").query("gold == 'flood' and predicted == 'fire'")
    cell = (
        page.locator(".matrix").first.locator("tbody tr", has_text="flood").locator("button").nth(1)
    )
    assert cell.inner_text() == str(len(rows))
    cell.click()
    assert sorted(texts(page, "#cell .tweet p")) == sorted(rows.text)


def test_accuracy_by_a_column(page, runs):
    page.select_option("#slice", "keyword")
    rows = stored(runs, "textcnn").query("keyword == @ATTACK")
    cells = page.locator("#slices tr", has_text="onerror").locator("td").all_text_contents()
    assert cells[:2] == [ATTACK, str(len(rows))]
    assert cells[3] == f"{(rows.gold == rows.predicted).mean():.3f}"


def test_likely_label_errors(page):
    assert MISLABELLED in texts(page, "#suspects .tweet p")
    assert texts(page, "#conflicts .tweet p") == ["river twice", "RT @u: river twice"]


def test_charts_are_drawn_in_both_themes_and_fit_a_phone(page):
    page.select_option("#class", LABEL)
    for chart in "#precision", "#calibration", "#score-curve", "#loss-curve", ".trials":
        assert page.locator(f"{chart} .scatterlayer .trace").count() > 0
    assert page.locator(".importance .bars .point").count() == 3
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.click("#theme")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    page.set_viewport_size({"width": 375, "height": 700})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_page_names_no_private_folder(runs):
    assert str(runs.parent) not in (runs / "dashboard.html").read_text(encoding="utf-8")
