import pytest
from conftest import cli, results, toy_rows, write_csv
from sklearn.metrics import f1_score, recall_score

from tweetclf import UserError
from tweetclf.data.named import github
from tweetclf.data.source import Source

TWEETEVAL = "cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets"


@pytest.fixture
def host(server, monkeypatch):
    monkeypatch.setattr(github, "HOST", server.url)
    return server


def task_files(task, folders, names):
    """Made-up rows in TweetEval's layout, a quarter of them mislabelled."""
    files = {f"{task}/mapping.txt": "\n".join(f"{n}\t{name}" for n, name in enumerate(names))}
    seeds = iter(range(99))
    for folder in folders:
        for split, size in ("train", 60), ("val", 12), ("test", 24):
            rows = toy_rows(size, next(seeds))[1:]
            labels = (min(n % 3 if n % 4 else 0, len(names) - 1) for n in range(size))
            files[f"{folder}/{split}_text.txt"] = "".join(f"{row[1]} \n" for row in rows)
            files[f"{folder}/{split}_labels.txt"] = "".join(f"{label}\n" for label in labels)
    return {f"{TWEETEVAL}/{path}": text.encode() for path, text in files.items()}


STANCES = [f"stance/{each}" for each in ("abortion", "atheism", "climate", "feminist", "hillary")]


@pytest.mark.parametrize(
    ("task", "folders", "names", "official", "options"),
    [
        ("hate", ["hate"], ["not-hate", "hate"], f1_score, {}),
        ("irony", ["irony"], ["non_irony", "irony"], f1_score, {"labels": ["irony"]}),
        ("sentiment", ["sentiment"], ["negative", "neutral", "positive"], recall_score, {}),
        (
            "stance",
            STANCES,
            ["none", "against", "favor"],
            f1_score,
            {"labels": ["against", "favor"]},
        ),
    ],
)
def test_tweeteval_has_its_official_splits_and_metric(
    host, tmp_path, task, folders, names, official, options
):
    host.files |= task_files(task, folders, names)
    arguments = ["data=tweeteval", f"data.task={task}", "model=tfidf", "logger=none"]
    result = cli("train", *arguments, f"out={tmp_path / 'run'}")
    assert result.code == 0, result.err
    metrics, _, rows = results(tmp_path / "run")
    assert (metrics["val"]["rows"], metrics["test"]["rows"]) == (
        12 * len(folders),
        24 * len(folders),
    )
    test = rows[rows.split == "test"]
    expected = official(test.gold, test.predicted, average="macro", **options)
    assert metrics["test"][metrics["metric"]] == pytest.approx(expected)

    host.files.clear()
    assert cli("train", *arguments, f"out={tmp_path / 'from the cache'}").code == 0


def test_wrong_checksum_and_missing_file_leave_no_cache(host, tmp_path):
    with pytest.raises(UserError, match=r"Could not download .* set data\.dir="):
        Source(name="tweeteval", task="emotion").read()
    host.files |= task_files("emotion", ["emotion"], "abcd")
    with pytest.raises(UserError, match="expected checksum"):
        Source(name="tweeteval", task="emotion").read()
    assert not list(tmp_path.rglob("*.txt"))


def test_real_files_pass_their_checksums(host, real_data):
    for file in real_data.glob("tweeteval/emotion/*"):
        host.files[f"{TWEETEVAL}/emotion/{file.name}"] = file.read_bytes()
    for file in real_data.glob("crisislex/CrisisLexT26/*"):
        folder = f"sajao/CrisisLex/d67cddd51131dbb28842209014f67cffe359ff42/data/{file.parent.name}"
        host.files[f"{folder}/{file.name.partition('-')[0]}/{file.name}"] = file.read_bytes()
    assert sum(map(len, Source(name="tweeteval", task="emotion").read()[1].values())) == 5052
    assert len(Source(name="crisislex", task="type").read()[1]["train"]) == 27933


@pytest.mark.parametrize(
    ("name", "task", "label", "rows"),
    [
        ("disaster", None, "target", [7613, 3263]),
        ("sentiment_extraction", None, "sentiment", [27481, 3534]),
        ("crisislex", "relevance", "label", [60082]),
        ("tweeteval", "offensive", "label", [11916, 1324, 860]),
    ],
)
def test_real_data_sets_from_a_folder(real_data, no_network, name, task, label, rows):
    columns, tables = Source(name=name, task=task, dir=str(real_data)).read()
    assert (columns.text, columns.label, list(map(len, tables.values()))) == ("text", label, rows)


def test_kaggle_prints_its_command_and_then_gets_a_submission(tmp_path):
    assert (
        "`kaggle competitions download -c nlp-getting-started`" in cli("train", "data=disaster").err
    )
    write_csv(tmp_path / "train.csv", toy_rows(60))
    write_csv(tmp_path / "test.csv", [row[:2] for row in toy_rows(5)])
    arguments = ["data=disaster", f"data.dir={tmp_path}", "model=tfidf", "logger=none"]
    assert cli("train", *arguments, f"out={tmp_path / 'run'}").code == 0
    assert len((tmp_path / "run" / "submission.csv").read_text().splitlines()) == 6
