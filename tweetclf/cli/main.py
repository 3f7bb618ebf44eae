"""The `tweetclf` command."""

import importlib
import io
import os
import sys
from typing import NoReturn

from tweetclf import __version__
from tweetclf.config.files import groups
from tweetclf.errors import UserError, describe, suggest
from tweetclf.messages import show_log

COMMANDS = {
    "auto": "find the best model that a time budget allows",
    "profile": "show what a file holds, before any training",
    "train": "train a classifier on a file of labelled texts",
    "predict": "label a file or one text with a trained model",
    "compare": "rank finished runs, and write their dashboard",
    "ensemble": "join finished runs into one model",
    "distil": "train a small, fast model on a large one's probabilities",
    "serve": "answer over HTTP, and on a page to try texts on",
    "export": "write a fine-tuned encoder as a Hugging Face folder",
}


def main(arguments: list[str] | None = None) -> NoReturn:
    show_log()
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        # Windows would give a pipe its legacy encoding, and change the line ends inside texts.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        _dispatch(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # Such as `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt as stop:
        print(f"Interrupted. {stop}", file=sys.stderr)
        sys.exit(130)
    except Exception as error:
        if (message := describe(error)) is None:
            raise
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(1)
    sys.exit(0)


def usage() -> str:
    commands = "".join(f"  {command:10}{job}\n" for command, job in COMMANDS.items())
    return f"""Usage: tweetclf COMMAND key=value ...

  tweetclf auto data.path=train.csv budget=5m out=runs/best
  tweetclf train model=minilm data.path=train.csv out=runs/minilm
  tweetclf predict run=runs/best input=tweets.csv output=labelled.csv

{commands}
{groups("model")}

Each command takes --help."""


def _dispatch(arguments: list[str]) -> None:
    name, *rest = arguments or ["--help"]
    if name in ("-h", "--help"):
        print(usage())
    elif name == "--version":
        print(__version__)
    elif name not in COMMANDS:
        raise UserError(f"There is no command {name}. {suggest(name, COMMANDS)}")
    else:
        command = importlib.import_module(f"tweetclf.cli.{name}")
        if {"-h", "--help"} & set(rest):
            print(command.usage())
        else:
            command.run(rest)
