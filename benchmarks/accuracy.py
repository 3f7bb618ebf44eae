"""Each task's score with default settings. Name rows to run only those; finished runs are kept."""

import sys
from statistics import fmean

from shared import DATA, GLOVE, KAGGLE, OUT, print_table, trained

from tweetclf.runs.folder import RunFolder

FOLDER = OUT / "tasks"
SEMEVAL = DATA / "wild" / "2018-E-c-En"

NAMED = f"data.dir={DATA}"
SPAN = ["task=span", f"data.path={DATA}/sentiment-extraction/train.csv"]
EMOTION = ["data=tweeteval", "data.task=emotion", NAMED]
OFFENSIVE = ["data=tweeteval", "data.task=offensive", NAMED]
MULTILABEL = ["task=multilabel", f"data.path={SEMEVAL}-train.txt", f"data.test={SEMEVAL}-dev.txt"]
# The held-out crisis must choose nothing, so there is no calibration, and only one epoch.
CRISES = ["data=crisislex", NAMED, "split.group=event", "split.folds=6", "decision.calibrate=false"]

ROBERTA, MINILM = {"roberta": ["model=roberta"]}, {"minilm": ["model=minilm"]}
WORD_MODELS = {name: [f"model={name}", GLOVE] for name in ("textcnn", "lstm")}
WORD_MODELS |= {"lstm-encoder": ["model=lstm", "vectors=encoder"]}
ONE_EPOCH = {"textcnn": ["model=textcnn", GLOVE, "trainer.max_epochs=1"]}

# The data, the split and metric to report, and the candidates, of which validation rows choose one.
ROWS = {
    "disaster-minilm": ([f"data.path={KAGGLE}", "split.folds=5"], "val", "accuracy", MINILM),
    "disaster-roberta": ([f"data.path={KAGGLE}"], "val", "accuracy", ROBERTA),
    "span-minilm": (SPAN, "val", "jaccard", MINILM),
    "span-roberta": (SPAN, "val", "jaccard", ROBERTA),
    "emotion-roberta": (EMOTION, "test", "macro_f1", ROBERTA),
    "emotion-words": (EMOTION, "test", "macro_f1", WORD_MODELS),
    "offensive-roberta": (OFFENSIVE, "test", "macro_f1", ROBERTA),
    "offensive-words": (OFFENSIVE, "test", "macro_f1", WORD_MODELS),
    "semeval-minilm": (MULTILABEL, "test", "jaccard", MINILM),
    "crises-tfidf": (CRISES, "val", "accuracy", {"tfidf": ["model=tfidf"]}),
    "crises-textcnn": (CRISES, "val", "accuracy", ONE_EPOCH),
}


def row(name: str) -> dict[str, object]:
    data, split, metric, candidates = ROWS[name]
    runs = {each: trained(FOLDER / name / each, *data, *own) for each, own in candidates.items()}
    best = max(runs, key=lambda each: runs[each]["val"][runs[each]["metric"]])
    scores = runs[best][split]
    return {
        "row": name,
        "model": best,
        "measure": f"{split} {metric} on {scores['rows']:,} rows",
        "score": f"{scores[metric]:.3f}",
        "baseline": f"{scores['baseline'][metric]:.3f}",
        "8 bits": f"{fmean(fold['quantised'] for fold in runs[best]['folds']):.0%}",
        "parts": parts(RunFolder(FOLDER / name / best), scores),
    }


def parts(run: RunFolder, scores: dict) -> str:
    table = run.read_predictions()
    if "event" in table:
        own = (table["gold"] == table["predicted"]).groupby(table["event"]).mean().to_dict()
    else:
        own = {each["label"]: each["jaccard"] for each in scores["per_class"] if "jaccard" in each}
    return ", ".join(f"{name} {score:.3f}" for name, score in own.items())


if __name__ == "__main__":
    print_table(list(map(row, sys.argv[1:] or ROWS)))
