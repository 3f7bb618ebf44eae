"""`tweetclf serve` beside a plain FastAPI handler on the same TextCNN. Linux only."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import tweetclf

CLIENTS, SECONDS = 32, 60


def plain_server(run: str, port: int) -> None:
    import uvicorn
    from fastapi import FastAPI
    from pydantic import BaseModel

    app, model = FastAPI(), tweetclf.load(run)

    class Body(BaseModel):
        text: str

    # Async, because FastAPI's thread pool would make it slower.
    @app.post("/predict")
    async def predict(body: Body) -> dict:
        return {"p_1": float(model.predict_proba([body.text])[0, 1])}

    uvicorn.run(app, port=port, access_log=False, log_level="warning")


async def client(
    port: int, requests: Iterator[tuple[bytes, float]], until: float, waits: list[float]
) -> int:
    """Returns how many answers were errors, or differed from those of `predict`."""
    (reader, writer), faults = await asyncio.open_connection("127.0.0.1", port), 0
    while (started := time.perf_counter()) < until:
        request, expected = next(requests)
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
        faults += b" 200 " not in head[:15] or abs(json.loads(body)["p_1"] - expected) > 1e-4
        waits.append(time.perf_counter() - started)
    writer.close()
    return faults


async def load(port: int, pid: int, requests: list[tuple[bytes, float]]) -> dict[str, object]:
    waits, each, until = [], cycle(requests), time.perf_counter() + SECONDS
    clients = asyncio.gather(*(client(port, each, until, waits) for _ in range(CLIENTS)))
    megabytes = []
    for _ in range(4):
        await asyncio.sleep(SECONDS / 4)
        megabytes.append(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 // 10**6)
    return {
        "faults": sum(await clients),
        "requests/s": f"{len(waits) / SECONDS:,.0f}",
        "99% within ms": f"{1000 * sorted(waits)[int(0.99 * len(waits))]:.0f}",
        "MB by quarter": megabytes,
    }


def measure(command: list[str], requests: list[tuple[bytes, float]]) -> dict[str, object]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, *(word.replace("PORT", str(port)) for word in command)]
    ) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.2)
            return asyncio.run(load(port, server.pid, requests))
        finally:
            server.terminate()


def main() -> None:
    from shared import GLOVE, KAGGLE, OUT, print_table, timed, trained

    trained(run := OUT / "kaggle" / "textcnn-glove", f"data.path={KAGGLE}", GLOVE)
    timed("predict", f"run={run}", f"input={KAGGLE}", "keep=true", f"output={OUT / 'served.csv'}")
    table, requests = tweetclf.read(OUT / "served.csv"), []
    for text, expected in zip(table["text"], table["p_1"], strict=True):
        body = json.dumps({"text": text}).encode()
        head = b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        requests.append(
            (head + b"Content-Length: %d\r\n\r\n%b" % (len(body), body), float(expected))
        )
    commands = {
        "tweetclf serve": [
            "-c",
            "from tweetclf.cli.main import main; main()",
            "serve",
            f"run={run}",
            "port=PORT",
        ],
        "plain handler": [__file__, str(run), "PORT"],
    }
    print_table(
        [{"server": name} | measure(command, requests) for name, command in commands.items()]
    )


if __name__ == "__main__":
    plain_server(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
