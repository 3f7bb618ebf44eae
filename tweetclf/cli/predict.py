"""`tweetclf predict`. It does without Hydra, so that a value is taken exactly as typed."""

from pathlib import Path

import yaml

from tweetclf.cli.config import CONF, unknown_key
from tweetclf.errors import UserError
from tweetclf.runs.settings import flatten

_CONFIG = CONF / "predict.yaml"


def usage() -> str:
    return f"""Usage: tweetclf predict run=FOLDER (input=FILE | text=TEXT) [key=value ...]

  tweetclf predict run=runs/lstm "text=Forest fire near the lake, leave now"
  tweetclf predict run=runs/lstm input=test.csv output=submission.csv submission=true

{_CONFIG.read_text(encoding="utf-8")}"""


def run(arguments: list[str]) -> None:
    config = flatten(yaml.safe_load(_CONFIG.read_bytes()))
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals:
            raise UserError(f"{argument!r} is not key=value. Put a value with spaces in quotes.")
        if key not in config:
            raise unknown_key(key, config)
        config[key] = value
    if not config["run"]:
        raise UserError("There is no model to predict with. Set run= to a run's folder.")
    if (config["input"] is None) == (config["text"] is None):
        raise UserError("Give one of input=FILE and text=TEXT.")
    switches = {key: str(config[key]).lower() for key in ("submission", "keep")}
    for key, value in switches.items():
        if value not in ("true", "false"):
            raise UserError(f"{key}={value} is not allowed: it should be true or false.")

    from tweetclf.workflows.predict import Output, predict_file, predict_text

    path = None if config["output"] in (None, "", "-") else Path(config["output"]).expanduser()
    output = Output(path, **{key: value == "true" for key, value in switches.items()})
    if config["text"] is not None:
        predict_text(config["run"], config["text"], output)
    else:
        reading = {key[5:]: value for key, value in config.items() if key.startswith("data.")}
        predict_file(config["run"], Path(config["input"]).expanduser(), output, **reading)
