import pytest
from conftest import ATTACK, CUES, cli, toy_rows, write_csv

from tweetclf.config.composing import compose
from tweetclf.workflows.profile import profile


@pytest.fixture
def settings(tmp_path):
    header, *rows = toy_rows(300)
    rows = [[*row, f"about {row[2]}"] for row in rows]
    rows += [
        ["a", f"twice {ATTACK}", "fire", ATTACK],
        ["b", f"RT @u: twice {ATTACK} http://t.co/x", "flood", ""],
        ["c", "", "fire", ""],
        ["d", "blaze " * 40 + "#Wow", "", ""],
        ["e", "alone #Wow", ATTACK, ""],
    ]
    data = write_csv(tmp_path / "data.csv", [[*header, "keyword"], *rows])
    test = write_csv(tmp_path / "test.csv", [["text"], [rows[0][1].upper()], ["new"]])
    (tmp_path / "v.txt").write_text("blaze 1 0\nriver 0 1\n")
    files = [f"data.path={data}", f"data.test={test}", f"vectors.path={tmp_path / 'v.txt'}"]
    return [*files, "data.max_length=30"]


def test_figures(settings, tmp_path):
    found, _ = profile(compose(settings), tmp_path / "page.html", may_download=False)
    sizes = {each["name"]: each["rows"] for each in found["classes"]}
    assert sizes == {"fire": 102, "flood": 101, "none": 100, ATTACK: 1}
    assert (found["unlabelled"], found["empty_texts"], found["reading"]["cut"]) == (1, 1, 1)
    copies = found["copies"]
    assert (copies["count"], copies["overlaps"][0]["shared"]) == (1, 1)
    assert copies["conflicts"][0]["rows"] == [301, 302]
    assert found["missing"][-1] == {"name": "keyword", "empty": 4, "distinct": 5}
    assert found["rates"][0]["counts"] == [[100, 0, 0, 0], [0, 100, 0, 0], [0, 0, 100, 0]]
    flood = found["wording"]["classes"][1]
    assert {word for word, _, _ in flood["telling"][:4]} == set(CUES["flood"])
    texts = [text for _, text, label in toy_rows(300) if label == "none"]
    words = sum(len(text.split()) for text in texts) / 100
    assert found["wording"]["classes"][2]["means"][:2] == [sum(map(len, texts)) / 100, words]
    assert "blaze" not in dict(found["reading"]["coverage"].unknown)
    advice = " ".join(f"{fact} {advice}" for fact, advice in found["findings"])
    for expected in (
        "fewer than 10 rows",
        "have a vector",
        "different labels",
        "split.group=keyword",
    ):
        assert expected in advice


@pytest.mark.parametrize(
    "content", ["text\nonly one\n", "id,text\n1,\n2,\n", "text,label\na b,x\nc d,x\n", "🔥\n"]
)
def test_files_that_cannot_be_trained_on_still_get_a_page(tmp_path, no_network, content):
    (tmp_path / "data.csv").write_text(content, encoding="utf-8")
    result = cli("profile", f"data.path={tmp_path / 'data.csv'}", f"output={tmp_path / 'p.html'}")
    assert result.code == 0, result.err
    assert "needs two classes" in result.out


def test_an_encoders_own_tokens_are_counted(toy, encoder, tmp_path):
    config = compose([f"data.path={toy}", "model=bert", f"model.name={encoder}"])
    found, _ = profile(config, tmp_path / "page.html", may_download=False)
    assert (found["reading"]["longest"], found["reading"]["coverage"].share) == (12, 1)


def test_page(settings, tmp_path, blank_page):
    assert cli("profile", *settings, f"output={tmp_path / 'page.html'}").code == 0
    page = blank_page
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((tmp_path / "page.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert ATTACK in page.inner_text("#findings")
    assert f"twice {ATTACK}" in page.inner_text("#duplicates")
    assert page.locator(".histogram .scatterlayer .trace").count() == 3 * 4
    assert "blaze" in page.locator(".cloud").first.inner_text()
    page.select_option("#kind", "Hashtags")
    assert "#wow" in page.locator(".frequent:visible").inner_text()
    page.click("#rates th >> text=flood")
    page.click("#rates th >> text=flood")
    page.click("#theme")
    assert "about flood" in page.locator("#rates tbody tr").first.inner_text()
