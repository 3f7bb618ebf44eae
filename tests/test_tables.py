import csv
import io
import re

import pandas as pd
import pytest
from conftest import cli

from tweetclf import UserError, read
from tweetclf.data.labels import Labels
from tweetclf.data.source import Source

ROWS = [
    ["1500000000000000001", "null", "None"],
    ["", "NA", "yes"],
    ["007", "42", "None"],
    ["4", 'she said "run", then;\nran', "yes"],
    ["5", "bare\rreturn, déjà vu à côté du café", "yes"],
]
HEADER = ["id", "text", "label"]


def as_text(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.fixture
def file(tmp_path):
    def write(content, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.mark.parametrize("sep", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_cells_are_read_as_written(file, sep, encoding):
    table = read(file(as_text([HEADER, *ROWS], delimiter=sep), encoding))
    assert [list(table.columns), *table.to_numpy().tolist()] == [HEADER, *ROWS]


@pytest.mark.parametrize(
    "rows",
    [
        [["My tweets"], [], HEADER, *ROWS],
        [["Tweets", "", ""], ["Exported", "2026-01-01", ""], ["", "", ""], HEADER, *ROWS],
        [["Exported on 1 May", " by the desk"], HEADER, *ROWS],
        [[], HEADER, [], *ROWS[:2], ["", "", ""], *ROWS[2:], [], []],
        [[" id", "text ", " label "], *ROWS],
        [HEADER, *ROWS[:2], HEADER, *ROWS[2:]],
        [HEADER, *([*row, ""] for row in ROWS)],
    ],
)
def test_untidy_files_give_the_clean_table(file, rows):
    table = read(file(as_text(rows)))
    assert [list(table.columns), *table.to_numpy().tolist()] == [HEADER, *ROWS]


def test_nul_in_a_text(file):
    assert len(read(file("id,text\n" + "1,some words\n" * 50 + "2,padded\0\n"))) == 51


def test_file_without_a_header_keeps_its_first_row(file):
    table = read(file("fire here\tyes\nnice day\tno\nmore smoke\tyes\n"))
    assert table["1"].tolist() == ["fire here", "nice day", "more smoke"]


@pytest.mark.parametrize("last", ["three", 'three"'])
def test_stray_quotes_in_a_tsv_join_no_rows(file, last):
    table = read(file(f'text\tlabel\n"one\ta\ntwo\tb\n{last}\ta\n'))
    assert table.text.tolist() == ['"one', "two", last]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (bytes(range(256)) * 4, "not a text file"),
        ("id,text,label\n1,a,x\n2,b", "line 3 .* seems cut off"),
        (b"text\n" + "déjà vu\n".encode() * 9 + b"caf\xe9\n", "line 11 is not valid utf-8"),
        ("id,text\n1,a\n2,b, c\n3,d\n4,e\n", "line 3 has 3"),
        ('id,text\n1,"a, b"\n2,c\n3,"cut, of', "line 4"),
    ],
)
def test_broken_files_name_the_cause(file, content, message):
    with pytest.raises(UserError, match=message):
        read(file(content))


@pytest.mark.parametrize(
    ("header", "given", "expected"),
    [
        ("tweet id, tweet, label", {}, ("tweet", "label", "tweet id")),
        ("ID,Text,LABEL", {}, ("Text", "LABEL", "ID")),
        ("nr,Görüş,Durum", {}, ("Görüş", "Durum", None)),
        (
            "UserName,OriginalTweet,airline_sentiment",
            {},
            ("OriginalTweet", "airline_sentiment", None),
        ),
        ("tweet,content,class", {}, ("content", "class", None)),
        ("a,b,c", {"text": "2", "label": "C", "id": "1"}, ("b", "c", "a")),
        ("id,text,1", {"label": "1"}, ("text", "1", "id")),
    ],
)
def test_columns_are_found(file, header, given, expected):
    body = "".join(f"{n},the words of text {n},{'ab'[n % 2]}\n" for n in range(10))
    assert Source(str(file(f"{header}\n{body}")), **given).read()[0][:3] == expected


@pytest.mark.parametrize(("one", "other"), [("mood", "topic"), ("Target", "Stance")])
def test_two_likely_label_columns_are_listed(file, one, other):
    body = "".join(f"text number {n},{'ab'[n % 2]},{'xy'[n < 5]}\n" for n in range(10))
    with pytest.raises(UserError, match=rf"data.label= to one of {one} \('a', 'b'\), {other}"):
        Source(str(file(f"text,{one},{other}\n{body}"))).read()


@pytest.mark.parametrize(
    ("cells", "names", "targets"),
    [
        (["Yes", "yes ", "YES", "no", "Yes", ""], ["no", "Yes"], [1, 1, 1, 0, 1, -1]),
        (["yes", "yes.", "ｙｅｓ", "no"], ["no", "yes"], [1, 1, 1, 0]),
        (["1.0", "1", "0.0"], [0, 1], [1, 1, 0]),
        (["1", "-1", "0"], [-1, 0, 1], [2, 0, 1]),
        (["10", "2", "4"], [2, 4, 10], [2, 0, 1]),
        (["None", "nan", "01"], ["01", "nan", "None"], [2, 1, 0]),
    ],
)
def test_labels(cells, names, targets):
    labels = Labels(cells)
    assert labels.names == names
    assert labels.encode(cells, "here").tolist() == targets


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("2018-E-c-En-train.txt", 6838),
        ("2018-E-c-En-dev.txt", 886),
        ("Constraint_English_Val.xlsx", 2140),
        ("germeval2018.training.txt", 5009),
        ("magaza_yorumlari_duygu_analizi.csv", 11428),
        ("e-ticaret_urun_yorumlari.csv", 15170),
        ("financial-phrasebank-all-data.csv", 4846),
    ],
)
def test_real_files_as_their_authors_saved_them(real_data, name, rows):
    assert len(read(real_data / "wild" / name)) == rows


def test_kaggle_file_reads_as_in_pandas(real_data):
    path = real_data / "disaster" / "train.csv"
    pd.testing.assert_frame_equal(read(path), pd.read_csv(path, dtype=str, na_filter=False))


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("Constraint_English_Val.xlsx", "tweet", "label"),
        ("magaza_yorumlari_duygu_analizi.csv", "Görüş", "Durum"),
        ("e-ticaret_urun_yorumlari.csv", "Metin", "Durum"),
        ("financial-phrasebank-all-data.csv", "text", "sentiment"),
    ],
)
def test_columns_of_real_files(real_data, name, text, label):
    assert Source(str(real_data / "wild" / name)).read()[0][:2] == (text, label)


@pytest.mark.parametrize(("name", "rows"), [("CrisisLexT6", 60082), ("CrisisLexT26", 27933)])
def test_real_folders(real_data, name, rows):
    assert len(read(real_data / "crisislex" / name)) == rows


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["x" * 100_001, "a"], ["y", "b"]], "Row 1 .* the limit is 100,000"),
        ([[f"text {n}", f"c{n % 1001}"] for n in range(3003)], "the limit is 1,000"),
    ],
)
def test_limits(file, rows, message):
    result = cli("train", f"data.path={file(as_text([['text', 'label'], *rows]))}")
    assert re.search(message, result.err)


def test_a_renamed_column_takes_no_other_ones_name(tmp_path):
    (tmp_path / "a.csv").write_text("text,text_3,text\na,b,c\n")
    assert read(tmp_path / "a.csv").columns.is_unique
