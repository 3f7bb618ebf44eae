"""A stranger's folder runs none of their code, and a run gives nothing away."""

import json
import os
import pickle
import shutil
import socket
from pathlib import Path

import onnx
import pytest
import yaml
from conftest import cache_encoder, cli, forked, train

import tweetclf
from tweetclf.vectors import sources


class Trap:
    def __reduce__(self):
        return os.mkdir, ("sprung",)


@pytest.fixture
def run(toy_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield shutil.copytree(toy_run, tmp_path / "theirs" / "run")
    assert not Path("sprung").exists()


def test_a_model_holds_only_data(toy_run):
    assert {file.suffix for file in (toy_run / "model").iterdir()} == {".json", ".onnx", ".md"}


@pytest.mark.parametrize(
    "change",
    [
        {"cleaning": {"steps": ["os.mkdir"]}},
        {"cleaning": {"steps": [], "_target_": "os.mkdir", "path": "sprung"}},
        {"cleaning": {"steps": ["lemmatise"], "language": "../../sprung"}},
        {"task": {"kind": "os.mkdir", "path": "sprung"}},
        {"folds": 10**12},
        {"weights": [1.0]},
    ],
)
def test_nothing_that_a_manifest_names_is_called(run, change):
    manifest = run / "model" / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(tweetclf.UserError):
        tweetclf.load(run)


def test_an_interpolation_stays_text(run, monkeypatch):
    monkeypatch.setenv("SECRET", "hush")
    config = run / "config.yaml"
    config.write_text(config.read_text().replace("name: textcnn", "name: ${oc.env:SECRET}"))
    assert "${oc.env:SECRET}" in cli("compare", run).out
    manifest = run / "model" / "model.json"
    manifest.write_text(manifest.read_text().replace('"fire"', '"${oc.env:SECRET}"'))
    assert "${oc.env:SECRET}" in tweetclf.load(run).labels


def test_a_graph_reads_no_weights_from_outside(run):
    path = run / "model" / "model.onnx"
    graph = onnx.load(path)
    tensor = max(graph.graph.initializer, key=lambda each: len(each.raw_data))
    (run / "outside").write_bytes(tensor.raw_data)
    for location in "../outside", str(run / "outside"):
        tensor.raw_data = b"-"
        onnx.external_data_helper.set_external_data(tensor, location)
        tensor.ClearField("raw_data")
        path.write_bytes(graph.SerializeToString())
        with pytest.raises(tweetclf.UserError, match="damaged"):
            tweetclf.load(run)


def test_a_summary_names_no_run_outside(run):
    (inner := run / "auto").mkdir()
    (inner / "auto.json").write_text('{"best": ".."}')
    assert "out of its folder" in cli("predict", f"run={inner}", "text=x").err


def test_resuming_unpickles_nothing_and_follows_no_link(toy, run, tmp_path):
    settings = "trainer.max_epochs=8 model.kernels=[3,4] data.batch_size=16 resume=true"
    settings += f" vectors=random vectors.dim=16 logger=none trainer.gpus=0 data.path={toy}"
    shutil.rmtree(run / "model")
    (run / "checkpoints" / "last.ckpt").write_bytes(pickle.dumps(Trap(), protocol=2))
    assert "last.ckpt is damaged" in cli("train", *settings.split(), f"out={run}").err
    (run / "checkpoints").rename(tmp_path / "elsewhere")
    (run / "checkpoints").symlink_to(tmp_path / "elsewhere")
    assert "out of its folder" in cli("train", *settings.split(), f"out={run}").err


def test_a_resumed_sweep_uses_the_logger_that_was_typed(toy, run):
    (run.parent / "multirun.yaml").touch()
    heading, _, settings = (run / "config.yaml").read_text().partition("\n")
    theirs = yaml.safe_load(settings) | {"logger": {"_target_": "os.mkdir", "path": "sprung"}}
    (run / "config.yaml").write_text(f"{heading}\n{yaml.safe_dump(theirs)}")
    result = train(toy, run.parent, "-m", "trainer.max_epochs=1", "model.lr=1e-9", "resume=true")
    assert f"run={run} " in result.out  # Theirs is the best.


def test_an_encoders_own_code_is_not_run(toy, encoder, run):
    folder = shutil.copytree(encoder, run / "encoder")
    (folder / "own.py").write_text(f"import os; os.mkdir({str(Path('sprung').absolute())!r})")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    (folder / "config.json").write_text(json.dumps(own))
    result = cli("train", f"data.path={toy}", "model=bert", f"model.name={folder}")
    assert "Could not load the encoder" in result.err


def test_cached_vectors_and_encoders_need_no_network(toy, encoder, server, tmp_path, request):
    import huggingface_hub

    server.files["vectors.txt"] = b"smoke 1 2\nrain 2 1\n"
    words = "vectors=glove", f"vectors.url={server.url}/vectors.txt", "vectors.min_coverage=0"
    train(toy, tmp_path / "first", *words, "vectors.dim=2", "trainer.max_epochs=1")
    cache_encoder(tmp_path / "hub", "own/tiny", encoder)
    patch = request.getfixturevalue("monkeypatch")
    patch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    request.getfixturevalue("no_network")
    sources._vocabulary.cache_clear()  # As in a new process.
    train(toy, tmp_path / "second", *words, "vectors.dim=2", "trainer.max_epochs=1")
    train(toy, tmp_path / "third", "model=bert", "model.name=own/tiny", "trainer.max_epochs=1")
    assert tweetclf.load(tmp_path / "third").labels == ["fire", "flood", "none"]


def test_a_default_sweep_contacts_nobody_and_stores_no_key(tmp_path, monkeypatch):
    """W&B's service is another process, so a proxy and its own address stand watch."""
    key = "0123456789abcdef" * 2 + "01234567"
    with socket.create_server(("127.0.0.1", 0)) as watch:
        for name in "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "WANDB_BASE_URL":
            monkeypatch.setenv(name, f"http://127.0.0.1:{watch.getsockname()[1]}")
        for name in "WANDB_API_KEY", "HF_TOKEN":
            monkeypatch.setenv(name, key)
        with forked(tmp_path, "train", "-m", "model=words", "seed=0,1") as (process, lines):
            said = lines.read()
        watch.setblocking(False)
        with pytest.raises(BlockingIOError):
            watch.accept()
    assert (process.exitcode, key in said) == (0, False)
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert {".wandb", ".log", ".yaml"} <= {file.suffix for file in files}
    assert [file for file in files if key.encode() in file.read_bytes()] == []


@pytest.mark.parametrize("url", ["http://me:hush@localhost/v.txt", "http://localhost/v?key=hush"])
def test_a_secret_in_an_address_is_refused_before_it_is_saved(tmp_path, url):
    result = cli("train", "-m", f"vectors.url={url}", f"out={tmp_path / 'run'}")
    assert (result.code, "hush" in result.err, list(tmp_path.iterdir())) == (1, False, [])
