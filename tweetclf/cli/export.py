"""`tweetclf export`."""

from tweetclf.cli.closing import labelled
from tweetclf.cli.keys import Keys, listed


def usage() -> str:
    return f"""Usage: tweetclf export run=FOLDER output=FOLDER [fold=1]

  tweetclf export run=runs/minilm output=minilm-hf

Writes a fine-tuned encoder as a folder for transformers.pipeline("text-classification").

{listed("export")}"""


def run(arguments: list[str]) -> None:
    keys = Keys("export", arguments)
    path, output = keys.path("run", "a run's folder"), keys.path("output", "a new folder")

    from tweetclf.workflows.export import export_to_hub

    said = export_to_hub(path, output, keys.number("fold", int, 1))
    print(f"{labelled([('Hugging Face', str(output))])}\n{said}")
