import gzip
import io
import socket
import time
import zipfile

import numpy as np
import pytest
from conftest import cli, train

import tweetclf
from tweetclf import UserError
from tweetclf.vectors.download import fetch_vectors
from tweetclf.vectors.formats import WordVectors, read_vectors
from tweetclf.vectors.vocabulary import from_pretrained

ANY = "vectors.min_coverage=0"
WORDS = ["the", "\x85", ". . .", "#", "地震", "Fire"]
TABLE = np.arange(18, dtype=np.float32).reshape(6, 3) / 4 - 1


def as_text(words, table, end="\n"):
    lines = (f"{w} {' '.join(map(str, row))}{end}" for w, row in zip(words, table, strict=True))
    return "".join(lines).encode()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


GLOVE, FASTTEXT = as_text(WORDS, TABLE), b"2000000 3\n" + as_text(WORDS, TABLE, " \r\n")
FILES = {
    "glove.txt": GLOVE,
    "fasttext.vec": FASTTEXT,
    "glove.txt.gz": gzip.compress(GLOVE),
    "fasttext.vec.zip": zipped({"fasttext.vec": FASTTEXT}),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("limit", [None, 4])
def test_text_formats(name, limit):
    words, table = read_vectors(io.BytesIO(FILES[name]), name, limit)
    assert words == WORDS[:limit]
    np.testing.assert_array_equal(table, TABLE[:limit])


@pytest.mark.parametrize("name", ["vectors.bin", "vectors.bin.gz"])
def test_word2vec_binary_as_gensim_writes_it(tmp_path, name):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(3)
    vectors.add_vectors(["a", "地震", "c"], TABLE[:3])
    vectors.save_word2vec_format(str(tmp_path / name), binary=True)
    words, table = read_vectors((tmp_path / name).open("rb"), name, 2)
    assert words == ["a", "地震"]
    np.testing.assert_array_equal(table, TABLE[:2])


def vector(vocabulary, word):
    return vocabulary.table[vocabulary.tokenizer.encode(word).ids[0]]


def test_vocabulary_keeps_training_and_frequent_words_and_zeros_the_rest():
    vectors = WordVectors(["The", "the", "quake", "rare", "fire"], TABLE[:5] ** 2)
    vocabulary = from_pretrained(["fire zzz zzz"], vectors, keep_words=2, frozen=True)
    assert set(vocabulary.tokenizer.get_vocab()) == {"[UNK]", "fire", "the", "quake"}
    assert vector(vocabulary, "quake").any()
    assert not vector(vocabulary, "rare").any()
    assert not vector(vocabulary, "zzz").any()


def test_cased_vectors_and_cased_text_keep_their_case():
    vocabulary = from_pretrained(["US"], WordVectors(["US", "us"], TABLE[:2]), 2, frozen=True)
    assert (vector(vocabulary, "US") != vector(vocabulary, "us")).any()


def test_saved_model_knows_a_word_that_training_never_saw(tmp_path, toy):
    table = np.random.default_rng(0).normal(size=(4, 8))
    table[3] = table[0]
    (tmp_path / "v.txt").write_bytes(as_text(["blaze", "river", "pizza", "inferno"], table))
    train(toy, tmp_path / "run", f"vectors.path={tmp_path / 'v.txt'}", "vectors.frozen=true", ANY)
    model = tweetclf.load(tmp_path / "run")
    blaze, inferno, unknown = model.predict_proba(["blaze", "inferno", "zzz"])
    np.testing.assert_allclose(blaze, inferno, atol=1e-6)
    assert abs(blaze - unknown).max() > 1e-3


@pytest.fixture(scope="module")
def archive():
    rng = np.random.default_rng(0)
    rows = [" ".join(f"{x:.5f}" for x in row) for row in rng.normal(size=(1000, 100))]
    lines = "".join(f"w{n} {rows[n % 1000]}\n" for n in range(60_000))
    return zipped({"big.3d.txt": GLOVE, "big.100d.txt": lines})


def test_download_reads_only_the_head_and_only_once(server, archive):
    server.files["big.zip"] = archive
    arguments = f"{server.url}/moved/big.zip", 1000, None, "big.100d.txt"
    words, table = fetch_vectors(*arguments)
    assert (words[-1], table.shape) == ("w999", (1000, 100))
    assert server.sent < len(archive) / 3

    server.files.clear()
    cached = fetch_vectors(*arguments)
    assert isinstance(cached.table, np.memmap)
    np.testing.assert_array_equal(cached.table, table)


def test_dim_chooses_the_member(server, archive):
    server.files["big.zip"] = archive
    assert fetch_vectors(f"{server.url}/big.zip", None, 3, "big.100d.txt").words == WORDS
    with pytest.raises(UserError, match=r"holds big\.3d\.txt, big\.100d\.txt"):
        fetch_vectors(f"{server.url}/big.zip", None, 7, "big.100d.txt")


def test_interrupted_download_leaves_no_cache(server, archive, tmp_path):
    server.files["big.zip"], server.allowance = archive, len(archive) // 2
    with pytest.raises(UserError, match="Could not download"):
        fetch_vectors(f"{server.url}/big.zip", None, 100, None)
    assert not list((tmp_path / "cache").rglob("*.npy"))
    server.allowance = 10**12
    assert len(fetch_vectors(f"{server.url}/big.zip", None, 100, None).words) == 60_000


@pytest.mark.parametrize(
    ("name", "member", "width"),
    [
        ("glove.6B.zip", "glove.6B.100d.txt", 100),
        ("glove.840B.300d.zip", None, 300),
        ("wiki.en.vec", None, 300),
        ("fasttext.300d.top2000.vec.gz", None, 300),
    ],
)
def test_published_files(server, real_data, name, member, width):
    server.files[name] = (real_data / "vectors" / name).read_bytes()
    words, table = fetch_vectors(f"{server.url}/{name}", 200_000, None, member)
    assert table.shape == (len(words), width)
    assert {"the", ","} & set(words)


def test_training_downloads_its_vectors(server, toy, tmp_path):
    server.files["crawl.vec.zip"] = FILES["fasttext.vec.zip"]
    url = f"{server.url}/crawl.vec.zip"
    result = train(toy, tmp_path / "run", "vectors=fasttext", f"vectors.url={url}", ANY)
    assert f"6 words of 3 dimensions from {url}" in result.err


def test_unreachable_download_prints_what_works(toy, tmp_path, closed_port):
    url = f"vectors.url=http://127.0.0.1:{closed_port}/v.zip"
    result = cli("train", f"data.path={toy}", url, f"out={tmp_path / 'run'}")
    assert result.code == 1
    assert "vectors=corpus, vectors=random" in result.err.splitlines()[-1]
    assert not (tmp_path / "run").exists()


def test_silent_server_is_given_up_within_seconds():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        started = time.monotonic()
        with pytest.raises(UserError, match="vectors=corpus"):
            fetch_vectors(f"http://127.0.0.1:{silent.getsockname()[1]}/v.zip", None, None, None)
    assert time.monotonic() - started < 15


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.txt", GLOVE[:-8]),
        ("cut.txt.gz", gzip.compress(GLOVE, mtime=0)[:-12]),
        ("cut.bin", b"2 3\na " + bytes(12) + b"b " + bytes(4)),
        ("empty.txt", b""),
        ("prose.txt", b"these are not vectors\n"),
    ],
)
def test_broken_vector_file_is_named(toy, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    result = cli("train", f"data.path={toy}", f"vectors.path={tmp_path / name}")
    assert f"{name} cannot be read" in result.err
