import csv
import gc
import json
import multiprocessing
import os
import random
import re
import shutil
import signal
import socket
import sys
import threading
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
from hypothesis import settings

from tweetclf.cli.main import main
from tweetclf.data import corpus
from tweetclf.vectors import sources

ROOT = Path(__file__).parents[1]

# The models here are tiny, and the tests run side by side.
os.environ.setdefault("OMP_NUM_THREADS", "1")
gc.set_threshold(100_000)  # Hydra and the imports make many small objects.

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

ATTACK = "</script><img src=x onerror=alert(1)><!--"
CUES = {
    "fire": ["blaze", "smoke", "flames", "ash"],
    "flood": ["river", "rain", "levee", "water"],
    "none": ["pizza", "music", "coffee", "movie"],
}
FILLER = [f"{a}{b}" for a in ("ka", "lo", "mi", "nu", "po") for b in ("ban", "dor", "fex", "gul")]
PRELOADED = [
    *("conftest", "aiohttp", "wandb", "torch.onnx", "tweetclf.cli.launching"),
    *(
        f"tweetclf.workflows.{name}"
        for name in ("neural", "estimator", "sweep", "search", "compare")
    ),
]


class Result(NamedTuple):
    code: int
    out: str
    err: str


def cli(*arguments):
    """Run the command in this process, which spares each test the imports."""
    out, err, argv = StringIO(), StringIO(), sys.argv[:]
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    sys.argv[:] = argv
    return Result(stop.value.code, out.getvalue(), err.getvalue())


def train(data, out, *overrides):
    quick = [
        "vectors=random",
        "vectors.dim=16",
        "logger=none",
        "trainer.max_epochs=2",
        "trainer.gpus=0",
    ]
    keys = {override.partition("=")[0] for override in overrides}
    if keys & {"vectors", "vectors.path"}:
        keys |= {"vectors", "vectors.dim"}
    quick = [each for each in quick if each.partition("=")[0] not in keys]
    result = cli("train", f"data.path={data}", f"out={out}", *quick, *overrides)
    assert result.code == 0, result.err
    return result


def results(run):
    metrics = json.loads((run / "metrics.json").read_text())
    return metrics, pd.read_csv(run / "history.csv"), pd.read_parquet(run / "predictions.parquet")


def assert_same(one, other):
    for mine, theirs in zip(results(one)[1:], results(other)[1:], strict=True):
        pd.testing.assert_frame_equal(mine, theirs, check_exact=True)


def _child(folder, errors, arguments, environment, most_bytes):
    import resource

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(errors.fileno(), 2)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    # A shell's background jobs inherit an ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if most_bytes is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    main(arguments)


@contextmanager
def forked(folder, *arguments, most_bytes=None):
    """Yields a command's process and its log. Its parent has made the slow imports, once."""
    if os.name == "nt":
        pytest.skip("needs fork and POSIX signals")
    multiprocessing.set_forkserver_preload(PRELOADED)
    reader, writer = multiprocessing.Pipe(duplex=False)
    given = [folder, writer, list(map(str, arguments)), dict(os.environ), most_bytes]
    process = multiprocessing.get_context("forkserver").Process(target=_child, args=given)
    process.start()
    writer.close()
    with reader, open(reader.fileno(), closefd=False) as lines:
        yield process, lines
        lines.read()
    process.join()


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def toy_rows(count, seed=0):
    """Texts of random filler and one word that gives the class away."""
    rng = random.Random(seed)
    rows = [["id", "text", "label"]]
    for number in range(count):
        label = list(CUES)[number % 3]
        words = [*rng.choices(FILLER, k=rng.randint(3, 9)), rng.choice(CUES[label])]
        rng.shuffle(words)
        rows.append([f"{number:04}", " ".join(words), label])
    return rows


def pytest_collection_modifyitems(items):
    """The slow files go first, so that the processes end together."""
    slow = "sweeps faults resume docs training train_command contract vectors".split()  # noqa: SIM905
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in slow)
    gc.freeze()  # Or each collection would go through all that has been imported.


@pytest.fixture(autouse=True, scope="session")
def _private_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("WANDB_")]:
            if name != "WANDB_ERROR_REPORTING":
                patch.delenv(name)
        for name in ("TWEETCLF_CACHE", "WANDB_DATA_DIR", "WANDB_CACHE_DIR", "WANDB_CONFIG_DIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def _nothing_remembered():
    corpus._load.cache_clear()
    sources._vocabulary.cache_clear()


@pytest.fixture
def no_network(monkeypatch):
    def refuse(*arguments):
        pytest.fail(f"a connection was opened: {arguments}")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


@pytest.fixture
def closed_port():
    """A loopback port that is ours and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("TWEETCLF_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set TWEETCLF_DATA to the folder of real data sets")
    return folder.absolute()


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return write_csv(tmp_path_factory.mktemp("data") / "toy.csv", toy_rows(300))


@pytest.fixture(scope="session")
def toy_run(toy, tmp_path_factory):
    run = tmp_path_factory.mktemp("runs") / "toy"
    train(toy, run, "trainer.max_epochs=8", "model.kernels=[3,4]", "data.batch_size=16")
    return run


def make_encoder(folder, kind="bert", width=32):
    """A tiny encoder with random weights, saved as the hub would hold it."""
    import torch
    import transformers

    words = [*FILLER, *(cue for cues in CUES.values() for cue in cues)]
    tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *words]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(tokens),
        hidden_size=width,
        intermediate_size=2 * width,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=66,
        pad_token_id=1,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder


def cache_encoder(cache, name, folder):
    """Lay a folder out as the hub client would have downloaded it."""
    cached, commit = cache / f"models--{name.replace('/', '--')}", "0" * 40
    shutil.copytree(folder, cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(commit)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


class Ranges(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(send=False)

    def do_GET(self):
        self.answer(send=True)

    def answer(self, send):
        if self.path.startswith("/moved"):  # As the hub hands over to its file servers.
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/moved"))
            return self.end_headers()
        if (content := self.server.files.get(self.path[1:])) is None:
            return self.send_error(404)
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        part = content[int(wanted[1]) : int(wanted[2]) + 1] if wanted else content
        self.send_response(206 if wanted else 200)
        self.send_header("Content-Length", len(part))
        self.end_headers()
        if send:
            part = part[: max(self.server.allowance - self.server.sent, 0)]
            self.server.sent += len(part)
            self.wfile.write(part)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A local file server that counts its bytes, and an empty cache."""
    monkeypatch.setenv("TWEETCLF_CACHE", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Ranges) as server:
        server.files, server.sent, server.allowance = {}, 0, 10**12
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("TWEETCLF_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH, or its path in TWEETCLF_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def watched_page(browser, home="file:"):
    """Fails the test if the page errs, asks another place than `home`, or makes a text markup."""
    page, faults = browser.new_page(offline=home == "file:"), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(home) or faults.append(request))
    yield page
    assert page.locator("img, a:not([href='openapi.json'])").count() == 0
    assert faults == []
    page.close()


@pytest.fixture
def blank_page(browser):
    with watched_page(browser) as page:
        yield page
