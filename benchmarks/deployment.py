"""`auto`, calibration, a rare class and distilling. Name parts to run only those."""

import shutil
import sys

import numpy as np
import pandas as pd
from accuracy import EMOTION
from shared import DATA, GLOVE, KAGGLE, OUT, print_table, timed, trained

import tweetclf
from tweetclf.reports.comparison.results import read_result
from tweetclf.runs.folder import RunFolder
from tweetclf.runs.parents import AutoFolder
from tweetclf.tasks.base import Decision
from tweetclf.tasks.blending import cross_fitted

FOLDER = OUT / "deployment"
DISASTER, WILD = f"data.path={KAGGLE}", DATA / "wild"
FOLDED = {
    "tfidf": (OUT / "kaggle" / "duplicates", "model=tfidf"),
    "minilm": (OUT / "tasks" / "disaster-minilm" / "minilm", "model=minilm"),
}


def _auto(name: str, budget: str, *data: str) -> dict[str, object]:
    shutil.rmtree(out := FOLDER / f"auto-{name}-{budget}", ignore_errors=True)
    seconds, _ = timed("auto", *data, f"budget={budget}", f"out={out}")
    folder = AutoFolder(out)
    runs = {path.parent.name: RunFolder(path.parent) for path in out.glob("*/model")}
    test = folder.best().read_predictions().query("split == 'test'")
    models = {each: tweetclf.load(run.path) for each, run in runs.items()}
    # The winner is settled, so the others may now see the test rows too.
    scores = {
        each: f"{np.mean(test['gold'] == model.predict(test)):.3f}"
        for each, model in models.items()
        if runs[each].path != folder.best().path
    }
    return {
        "data": name,
        "budget": budget,
        "seconds": f"{seconds:.0f}",
        "winner": folder.best().path.name,
        "test accuracy": f"{folder.best().read_metrics()['test']['accuracy']:.3f}",
        "the others'": ", ".join(f"{each} {score}" for each, score in scores.items()),
    }


def auto() -> list[dict[str, object]]:
    return [_auto("kaggle", budget, DISASTER) for budget in ("1m", "10m")]


def auto_others() -> list[dict[str, object]]:
    return [
        _auto("emotion", "1m", *EMOTION),
        _auto("constraint", "1m", f"data.path={WILD / 'Constraint_English_Val.xlsx'}"),
        _auto("reviews", "1m", f"data.path={WILD / 'e-ticaret_urun_yorumlari.csv'}"),
    ]


def calibration() -> list[dict[str, object]]:
    rows = []
    for name, (out, model) in FOLDED.items():
        trained(out, DISASTER, model, "split.folds=5")
        result = read_result(name, RunFolder(out))
        task, (targets, stored, groups) = result.task, result.splits["val"]
        raw = task.link((task.logits(stored) - task.bias) / task.scale)
        crossed = cross_fitted(task, targets, raw[None], groups, "macro_f1", Decision())
        errors = (task.score(targets, each)["calibration_error"] for each in (raw, crossed))
        rows.append(
            {"model": name}
            | {k: f"{e:.3f}" for k, e in zip(("raw", "calibrated"), errors, strict=True)}
        )
    return rows


def rare() -> list[dict[str, object]]:
    """10,000 CrisisLexT6 tweets, of which 2% are on topic."""
    table, path, rows = tweetclf.read(DATA / "crisislex" / "CrisisLexT6"), FOLDER / "rare.csv", []
    sizes = {"off-topic": 9800, "on-topic": 200}
    FOLDER.mkdir(parents=True, exist_ok=True)
    parts = (table[table["label"] == label].sample(n, random_state=0) for label, n in sizes.items())
    pd.concat(parts)[["tweet", "label"]].to_csv(path, index=False)
    for model in "tfidf", "textcnn":
        trained(
            out := FOLDER / f"rare-{model}",
            f"data.path={path}",
            f"model={model}",
            GLOVE,
            "split.test=0.3",
        )
        result = read_result(model, RunFolder(out))
        task, (targets, stored, _) = result.task, result.splits["test"]
        raw = task.link((task.logits(stored) - task.bias) / task.scale)
        for name, scores in (
            ("off", task.untuned().score(targets, raw)),
            ("default", task.score(targets, stored)),
        ):
            own = scores["per_class"][1]
            rows.append(
                {"model": model, "decision": name}
                | {k: f"{own[k]:.2f}" for k in ("precision", "recall", "f1")}
            )
    return rows


def distil() -> list[dict[str, object]]:
    teacher, student, texts = (
        OUT / "tasks" / "disaster-roberta" / "roberta",
        FOLDER / "student",
        FOLDER / "texts.csv",
    )
    runs = {
        "textcnn": trained(OUT / "kaggle" / "textcnn-glove", DISASTER, GLOVE),
        "teacher": trained(teacher, DISASTER, "model=roberta"),
    }
    if not RunFolder(student).model.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        tweets = tweetclf.read(DATA / "crisislex" / "CrisisLexT6")[["tweet"]]
        tweets.sample(6000, random_state=0).to_csv(texts, index=False)
        timed("distil", f"run={teacher}", f"unlabelled={texts}", GLOVE, f"out={student}")
    runs["student"] = RunFolder(student).read_metrics()
    return [
        {"model": name}
        | {metric: f"{each['val'][metric]:.3f}" for metric in ("accuracy", "macro_f1", "loss")}
        for name, each in runs.items()
    ]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (calibration, rare, distil, auto_others, auto)}
    for name in sys.argv[1:] or parts:
        print_table(parts[name]())
