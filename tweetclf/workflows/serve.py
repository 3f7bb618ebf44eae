"""Serving a model over HTTP."""

import ipaddress
import logging
import socket

import uvicorn

from tweetclf.errors import UserError
from tweetclf.inference.predictor import Predictor
from tweetclf.inference.serving.app import create_app
from tweetclf.inference.serving.batching import Batcher

log = logging.getLogger(__name__)

_MOST_CONNECTIONS = 1000


def serve(
    model: Predictor,
    host: str,
    port: int,
    unsure: float | None,
    max_waiting: int,
    max_wait_seconds: float,
) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}, port {port} ({error}). Set port= or host=."
        ) from None
    address, port = listener.getsockname()[:2]
    shown = f"[{address}]" if ":" in address else address
    # A web page could otherwise reach a private server, by pointing a name of its own at loopback.
    is_private = ipaddress.ip_address(address).is_loopback
    hosts = ["localhost", host, shown] if is_private else ["*"]
    app = create_app(model, Batcher(max_waiting, max_wait_seconds), unsure, hosts)
    if not is_private:
        log.info("Anyone who can reach this address can use the model: there is no password.")
    log.info(f"Serving on http://{shown}:{port} (Ctrl-C stops it)")
    config = uvicorn.Config(
        app, access_log=False, log_level="warning", limit_concurrency=_MOST_CONNECTIONS
    )
    uvicorn.Server(config).run([listener])
