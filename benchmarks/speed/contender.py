"""How a contender is run: in a process of its own, which prints one line of JSON."""

import csv
import json
import sys
import time
from collections.abc import Callable


def read(path: str) -> tuple[list[str], list[str]]:
    with open(path, encoding="utf-8", newline="") as file:  # noqa: PTH123
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row.get("label", "") for row in rows]


def accuracy(predicted: list, gold: list[str]) -> float:
    return sum(str(one) == other for one, other in zip(predicted, gold, strict=True)) / len(gold)


def time_prediction(predict: Callable[[list[str]], list], texts: str, val: str | None) -> dict:
    """The texts are new to the model, which has seen only a warm-up."""
    inputs, gold = read(texts)
    predict(["warm up", "the model"])
    started = time.perf_counter()
    predicted = predict(inputs)
    seconds = time.perf_counter() - started
    if val not in (None, texts):
        inputs, gold = read(val)
        predicted = predict(inputs)
    return {"seconds": seconds, "accuracy": val and accuracy(predicted, gold)}


def main(functions: dict) -> None:
    print(json.dumps(functions[sys.argv[1]](**json.loads(sys.argv[2]))))
