"""What each cleaning preset, and each main alternative to a default, does to validation scores."""

from statistics import fmean

from shared import GLOVE, KAGGLE, OUT, emotion, print_table, timed

from tweetclf.runs.folder import RunFolder

PRESETS = ["none", "tweet", "tweet_lower", "expanded", "stemmed", "texthero"]
MODELS = {
    "tfidf": "model=tfidf split.seed=10,11",
    "textcnn": "model=textcnn split.seed=10,11",
    "lstm": "model=lstm split.seed=10,11",
    "encoder": "model=bert model.name=sentence-transformers/all-MiniLM-L6-v2 split.seed=10",
}
ALTERNATIVES = ["vectors.frozen=true", "schedule.steps=400"]
FILES = [KAGGLE, emotion()]


def scores(name: str, model: str, setting: str) -> str:
    """The mean macro F1 on each file. Finished runs are not repeated."""
    if (name, setting) == ("encoder", "cleaning=tweet_lower"):
        setting = "cleaning=tweet"  # Its tokenizer lowers the case in any event.
    out = OUT / "defaults" / name / setting.replace("=", "-")
    files = f"data.path={','.join(map(str, FILES))}"
    common = [
        files,
        GLOVE,
        "split.val=0.3",
        "logger=none",
        "decision.calibrate=false",
        "quantise=false",
        "hydra/launcher=joblib",
        "resume=true",
    ]
    timed("train", "-m", *model.split(), setting, *common, f"out={out}")
    runs = [RunFolder(folder) for folder in out.glob("*-seed*")]
    means = (
        fmean(
            run.read_metrics()["val"]["macro_f1"]
            for run in runs
            if run.read_config()["data"]["path"] == str(file)
        )
        for file in FILES
    )
    return " / ".join(f"{mean:.3f}" for mean in means)


if __name__ == "__main__":
    print_table(
        [
            {"cleaning": preset}
            | {name: scores(name, model, f"cleaning={preset}") for name, model in MODELS.items()}
            for preset in PRESETS
        ]
    )
    print_table(
        [
            {"setting": setting}
            | {name: scores(name, MODELS[name], setting) for name in ("textcnn", "lstm")}
            for setting in ALTERNATIVES
        ]
    )
