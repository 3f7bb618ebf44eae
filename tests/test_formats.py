import gzip
import json

import openpyxl
import pandas as pd
import pytest
from conftest import write_csv
from hypothesis import given
from hypothesis import strategies as st

from tweetclf import UserError, read
from tweetclf.data.writing import write_chunks, write_table

TWEETS = [
    {"id": "1500000000000000001", "text": "null"},
    {"id": "007", "text": "one\u2028two\nthree\r🔥"},
]


def lines(*values):
    return "\n\n".join(json.dumps(value, ensure_ascii=False) for value in values)


OLD_API = [
    {"id": 15e17, "id_str": TWEETS[0]["id"], "text": "null", "user": {"id": 1, "name": "x"}},
    {"id": 7, "id_str": "007", "text": "one…", "extended_tweet": {"full_text": TWEETS[1]["text"]}},
]
NEW_API = [TWEETS[0], {"id": "007", "text": "one…", "note_tweet": {"text": TWEETS[1]["text"]}}]
JSON = {
    "list.json": json.dumps(TWEETS, indent=2),
    "lines.jsonl": lines(*TWEETS),
    "lines.json": lines(*TWEETS),
    "lines.txt": lines(*TWEETS),
    "v1.jsonl": lines(*OLD_API),
    "v1-search.json": lines({"statuses": OLD_API, "search_metadata": {}}),
    "v2.json": lines({"data": NEW_API, "includes": {"users": []}, "meta": {}}),
    "v2-pages.jsonl": lines(*({"data": [each], "meta": {}} for each in NEW_API), {"meta": {}}),
    "v2-stream.jsonl": lines(*({"data": each, "matching_rules": []} for each in NEW_API)),
    "tweets.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": each} for each in TWEETS]),
    "own-list.jsonl": lines(*(each | {"results": ["a"], "data": [{}]} for each in TWEETS)),
    "own-full-text.jsonl": lines(*(each | {"full_text": "raw"} for each in TWEETS)),
    "columns-and-records.json": json.dumps({"columns": ["id", "text"], "data": TWEETS}),
    "one-list.json": json.dumps({"rows": TWEETS}),
    "by-key.json": json.dumps(dict(zip("ab", TWEETS, strict=True))),
    "lists.json": json.dumps(pd.DataFrame(TWEETS).to_dict("list")),
    **{
        f"pandas-{orient}.json": pd.DataFrame(TWEETS).to_json(orient=orient)
        for orient in ("columns", "index", "split")
    },
}


@pytest.mark.parametrize("name", JSON)
@pytest.mark.parametrize("zipped", [False, True])
def test_json(tmp_path, name, zipped):
    path, data = tmp_path / (name + ".gz" * zipped), JSON[name].encode()
    path.write_bytes(gzip.compress(data) if zipped else data)
    assert read(path)[["id", "text"]].to_dict("records") == TWEETS


def test_json_with_half_an_emoji_and_a_long_number(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 1500000000000000001, "text": "cut \\ud83d"}')
    assert read(tmp_path / "a.jsonl").to_numpy().tolist() == [["1500000000000000001", "cut ?"]]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Run," she said', "fire, smoke, ash", 'she is 5" tall"', "a;b|c"],
        [
            "fire, run",
            "nice day, all",
            "so hot, wow, really",
            "oh well, fine",
            "all good, thanks a lot",
        ],
        ["one tweet, alone"],
        ["fire", "smoke", "Message", "ash", "oh", "Target, Walmart and Costco closed"],
    ],
)
def test_plain_text_has_one_tweet_a_line(tmp_path, texts):
    (tmp_path / "a.txt").write_text("\n".join(texts))
    assert read(tmp_path / "a.txt").to_numpy().tolist() == [[text] for text in texts]


def test_single_column_with_unquoted_commas(tmp_path):
    (tmp_path / "a.csv").write_text("text\nfire, run\nnice day, all\n")
    assert read(tmp_path / "a.csv").text.tolist() == ["fire, run", "nice day, all"]


def test_headerless_file_keeps_a_first_row_with_no_text(tmp_path):
    (tmp_path / "a.tsv").write_text("\tyes\nfire here\tyes\nnice day\tno\n")
    assert len(read(tmp_path / "a.tsv")) == 3


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("text,Is this tweet about a disaster?\nfire,yes\nsun,no\n", 2),
        ("fire here,news\nsun,fun\ngoing shopping,target\nash,news\nrain,fun\n", 5),
        ("so hot today,weather\nsun,fun\nash,news\nfire,news\n", 4),
        ("Tweets\nid,text\n1,fire\n2,ash\n", 2),
    ],
)
def test_header_is_told_from_data(tmp_path, content, rows):
    (tmp_path / "a.csv").write_text(content)
    assert len(read(tmp_path / "a.csv")) == rows


def test_json_of_several_lists_is_refused(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"train": TWEETS, "test": TWEETS}))
    with pytest.raises(UserError, match="the lists train, test"):
        read(tmp_path / "a.json")


def test_typed_tables_keep_their_ids_and_gaps(tmp_path):
    frame = pd.DataFrame(
        {"id": pd.array([1500000000000000001, None]), "text": ["NA", None], "label": [1.0, None]}
    )
    frame.to_parquet(tmp_path / "a.parquet")
    for source in frame, frame.set_index("id"), tmp_path / "a.parquet":
        assert read(source).to_numpy().tolist() == [["1500000000000000001", "NA", "1"], [""] * 3]


def test_workbook_with_a_title_and_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    rows = [["Tweets"], [], [" Text", "LABEL"], *([f"text {n}", n % 2] for n in range(9))]
    for row in rows:
        (book["train"] if "train" in book else book.create_sheet("train")).append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").LABEL.tolist() == list("010101010")
    book.copy_worksheet(book["train"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UserError, match=r"data\.sheet= to one of Sheet .*, train \(12 rows\)"):
        read(tmp_path / "a.xlsx")
    assert len(read(tmp_path / "a.xlsx", sheet="train")) == 9


def test_folder(tmp_path):
    write_csv(tmp_path / "a.csv", [["text", "label"], ["one", "x"]])
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "b.jsonl").write_text('{"Label": "y", "Text": "two"}')
    (tmp_path / "README.txt").write_text("Not data.")
    assert read(tmp_path).to_numpy().tolist() == [
        ["one", "x", "a.csv"],
        ["two", "y", "more/b.jsonl"],
    ]
    write_csv(tmp_path / "c.csv", [["id", "text"], ["1", "three"]])
    with pytest.raises(UserError, match="has the columns id, text"):
        read(tmp_path)


@pytest.mark.parametrize("ending", [".jsonl", ".json", ".parquet", ".xlsx", ".csv.gz"])
def test_cut_off_files_are_named(tmp_path, ending):
    whole = tmp_path / f"a{ending.removesuffix('.gz')}"
    write_table({"text": [f"tweet number {n}" for n in range(50)]}, whole)
    data = gzip.compress(whole.read_bytes()) if ending.endswith("gz") else whole.read_bytes()
    (tmp_path / f"cut{ending}").write_bytes(data[:-12])
    with pytest.raises(UserError, match=r"cut\..*(cut off|no whole)"):
        read(tmp_path / f"cut{ending}")


texts = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("\n\r\t\"=',;\u2028")
)


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".jsonl", ".json", ".parquet", ".xlsx"])
@given(st.lists(texts, min_size=1))
def test_a_table_survives_writing_and_reading(tmp_path_factory, ending, cells):
    path = tmp_path_factory.getbasetemp() / f"table{ending}"
    columns = {"id": [f"{n:03}" for n in range(len(cells))], "text": cells}
    write_table(columns, path)
    assert read(path).to_dict("list") == columns


def test_formulas_stay_text_but_numbers_and_submissions_are_unchanged(tmp_path):
    cells, path = ["=1+1", "@ann", "-1", "+2.5", "007"], tmp_path / "out.csv"
    write_table({"=x": cells}, path)
    assert path.read_text().split() == ["'=x", "'=1+1", "'@ann", "-1", "+2.5", "007"]
    write_chunks([{"x": cells}], path, verbatim=True)
    assert path.read_text().split() == ["x", *cells]
    write_table({"x": cells, "p": [0.5] * 5}, tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2))
    assert [(x.value, x.data_type, p.value) for x, p in rows] == [(x, "s", 0.5) for x in cells]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(UserError, match="does not fit"):
        write_table({"text": ["x" * 40_000]}, tmp_path / "out.xlsx")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
