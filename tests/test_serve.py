import asyncio
import http.client
import io
import json
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from conftest import ATTACK, cli, toy_rows, watched_page

from tweetclf.inference.serving.app import MOST_BYTES
from tweetclf.inference.serving.batching import Batcher, Overloaded

# None in sys.modules makes an import fail, as if the package were not installed.
WITHOUT_TORCH = """
import signal, sys
sys.modules.update(dict.fromkeys(["torch", "pytorch_lightning", "transformers", "hydra"]))
signal.signal(signal.SIGINT, signal.default_int_handler)
from tweetclf.cli.main import main
main()
"""


@pytest.fixture(scope="module")
def port(toy_run):
    command = [
        sys.executable,
        "-c",
        WITHOUT_TORCH,
        "serve",
        f"run={toy_run}",
        "port=0",
        "unsure=0.6",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            yield int(
                re.match(r"Serving on http://127\.0\.0\.1:(\d+)", server.stdout.readline())[1]
            )
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stdout.read(), server.wait()) == ("", 0)  # So it logged no text.


def ask(port, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=20)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, content, headers)
    response = connection.getresponse()
    content = response.read()
    return response.status, json.loads(content) if content.startswith(b"{") else content


def test_concurrent_answers_equal_those_of_predict(port, toy, toy_run):
    texts = [row[1] for row in toy_rows(300)[1:101]]
    with ThreadPoolExecutor(16) as pool:
        single = [
            answer
            for _, answer in pool.map(lambda text: ask(port, "/predict", {"text": text}), texts)
        ]
    expected = pd.read_csv(
        io.StringIO(cli("predict", f"run={toy_run}", f"input={toy}", "unsure=0.6").out)
    )[:100]
    for answers in single, ask(port, "/predict/batch", {"texts": texts})[1]["answers"]:
        found = pd.DataFrame(answers).rename(columns={"prediction": "label"})[expected.columns[1:]]
        pd.testing.assert_frame_equal(found, expected.iloc[:, 1:], atol=1e-5)


def test_information(port):
    assert ask(port, "/health") == (200, {"status": "ok"})
    assert ask(port, "/model")[1]["labels"] == ["fire", "flood", "none"]
    assert len(ask(port, "/model")[1]["id"]) == 12
    assert ask(port, "/predict/batch", {"texts": []}) == (200, {"answers": []})
    paths = ask(port, "/openapi.json")[1]["paths"]
    assert set(paths["/predict"]["post"]["responses"]) == {"200", "413", "422", "503"}
    assert "$defs" not in json.dumps(paths)


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/predict", b"{secret", {}, 422),
        ("/predict", {"txet": "secret"}, {}, 422),
        ("/predict", {"text": "secret" * 20_000}, {}, 422),
        ("/predict", {"text": "secret", "extra": {"a": "b"}}, {}, 422),
        ("/predict", b"", {"Content-Length": str(MOST_BYTES + 1)}, 413),
        ("/predict", [b" " * (MOST_BYTES + 1)], {}, 413),
        ("/predict/batch", {"texts": ["secret"] * 1001}, {}, 413),
        ("/predict/batch", {"texts": ["secret"] * 17, "explain": True}, {}, 413),
        ("/predict", {"text": "secret"}, {"Host": "elsewhere.example"}, 400),
    ],
    ids=range(9),
)
def test_refusals(port, path, body, headers, status):
    found, answer = ask(port, path, body, **headers)
    assert (found, "secret" in str(answer)) == (status, False)


def test_a_port_in_use(port, toy_run):
    assert "Set port=" in cli("serve", f"run={toy_run}", f"port={port}").err


@pytest.mark.parametrize("limits", [(3, 60), (99, 0.05)])
def test_waiting_requests_share_a_batch_and_too_many_are_refused(limits):
    batches, release = [], threading.Event()

    def work(texts):
        release.wait()
        batches.append(texts)
        return [text.upper() for text in texts]

    async def requests():
        batcher, tasks = Batcher(*limits), []
        for group in [["a"]], [["b", "c"], ["d"]]:
            tasks += [asyncio.create_task(batcher(work, texts)) for texts in group]
            await asyncio.sleep(0.1)
        try:
            with pytest.raises(Overloaded):
                await asyncio.wait_for(batcher(work, ["e"]), 5)
        finally:
            release.set()
        return await asyncio.gather(*tasks)

    with ThreadPoolExecutor(1) as pool:  # The browser's own event loop may be running here.
        assert pool.submit(asyncio.run, requests()).result() == [["A"], ["B", "C"], ["D"]]
    assert batches == [["a"], ["b", "c", "d"]]


def test_page(port, browser):
    with watched_page(browser, home := f"http://127.0.0.1:{port}/") as page:
        page.goto(home, wait_until="networkidle")
        page.fill("#text", text := f"🙂 blaze {ATTACK}")
        page.click("button")
        page.wait_for_selector("mark")
        assert (page.inner_text("#answer")[:6], page.text_content("#words")) == ("fire (", text)
        assert "--for" in page.locator("mark", has_text="blaze").get_attribute("style")
