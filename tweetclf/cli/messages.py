"""Sending the package's log to the terminal."""

import logging


def show_log() -> None:
    """Each worker process of a sweep or search calls this too."""
    log = logging.getLogger("tweetclf")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
