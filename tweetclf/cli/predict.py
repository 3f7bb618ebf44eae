"""`tweetclf predict`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tweetclf.cli.keys import Keys, listed
from tweetclf.errors import UserError

if TYPE_CHECKING:
    from tweetclf.inference.explaining import Explanation


def usage() -> str:
    return f"""Usage: tweetclf predict run=FOLDER (input=FILE | text=TEXT) [key=value ...]

  tweetclf predict run=runs/lstm "text=Forest fire near the lake, leave now" explain=true
  tweetclf predict run=runs/lstm input=test.csv output=submission.csv submission=true
  tweetclf predict run=runs/lstm input=tweets.csv top=100 output=top.xlsx

{listed("predict")}"""


def run(arguments: list[str]) -> None:
    keys = Keys("predict", arguments, open_section="extra.")
    keys.path("run", "a run's folder")
    if (keys["input"] is None) == (keys["text"] is None):
        raise UserError("Give one of input=FILE and text=TEXT.")
    top, label_next = (keys.number(key, int, 1) for key in ("top", "label_next"))
    collapse = bool(top or label_next) if keys["collapse"] is None else keys.switch("collapse")
    _check_together(keys, picks=bool(top or label_next or collapse))

    from tweetclf.workflows.predict import Output, Triage, predict_file, predict_text

    output = Output(
        None if keys["output"] in (None, "", "-") else Path(keys["output"]).expanduser(),
        keys.switch("submission"),
        bool(top or collapse) if keys["keep"] is None else keys.switch("keep"),
        keys.switch("explain"),
        keys.number("unsure", float, 0, 1),
    )
    model = keys.model()
    if keys["text"] is None:
        reading = keys.section("data")
        if names := reading["extra"]:
            reading["extra"] = tuple(map(str.strip, names.strip("[]").split(",")))
        triage = Triage(top, keys["class"], label_next, collapse)
        predict_file(model, keys.path("input", "a file"), output, triage, **reading)
    else:
        read = predict_text(model, keys["text"], keys.section("extra"), output)
        if output.explain and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
            print(f"\n{coloured(model.explanations([read])[0])}")


def _check_together(keys: Keys, picks: bool) -> None:
    if picks and (keys["text"] is not None or keys.switch("submission")):
        raise UserError("top=, label_next= and collapse= need input=, and make no submission.")
    if keys["top"] and keys["label_next"]:
        raise UserError("Give one of top= and label_next=.")
    if keys["input"] is not None and keys.section("extra"):
        raise UserError("extra. keys go with text=. A file has those columns itself.")


def coloured(explanation: "Explanation") -> str:
    """Blue words raise the label's probability, and orange words lower it."""
    strongest = max([0.05, *(abs(word.effect) for word in explanation.words)])
    words = []
    for word in explanation.words:
        shades = (231, 153, 111, 75) if word.effect > 0 else (231, 223, 215, 208)
        level = round(3 * abs(word.effect) / strongest)
        # A text's own control characters would steer the terminal.
        text = "".join(letter if letter.isprintable() else " " for letter in word.text)
        words.append(f"\033[38;5;16;48;5;{shades[level]}m{text}\033[0m" if level else text)
    return (
        f"{' '.join(words)}\nBlue words speak for {explanation.label!r}, and orange ones against."
    )
