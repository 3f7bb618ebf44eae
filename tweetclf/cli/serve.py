"""`tweetclf serve`."""

from contextlib import suppress

from tweetclf.cli.keys import Keys, listed


def usage() -> str:
    return f"""Usage: tweetclf serve run=FOLDER [key=value ...]

  tweetclf serve run=runs/lstm
  curl localhost:8000/predict --json '{{"text": "Forest fire near the lake"}}'

{listed("serve")}"""


def run(arguments: list[str]) -> None:
    keys = Keys("serve", arguments)
    port, unsure = keys.number("port", int, 0, 65535), keys.number("unsure", float, 0, 1)
    limits = keys.number("max_waiting", int, 1), keys.number("max_wait_seconds", float, 0)

    from tweetclf.workflows.serve import serve

    model = keys.model()
    with suppress(KeyboardInterrupt):  # The usual way to stop a server is no fault.
        serve(model, keys["host"] or "127.0.0.1", port, unsure, *limits)
