"""Sending the package's log to the terminal."""

import logging


def show_log(level: int = logging.INFO) -> None:
    """Each worker process calls this too."""
    log = logging.getLogger("tweetclf")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(level)
