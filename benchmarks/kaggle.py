"""The small models on one split of Kaggle's disaster tweets, and what honest splitting costs."""

from shared import GLOVE, KAGGLE, OUT, print_table, trained

FOLDER = OUT / "kaggle"
MODELS = {
    "words": ["model=words"],
    "tfidf": ["model=tfidf"],
    "forest": ["model=forest"],
    "textcnn-glove": ["model=textcnn", GLOVE],
    "lstm-glove": ["model=lstm", GLOVE],
    "gru-glove": ["model=gru", GLOVE],
    "lstm-encoder": ["model=lstm", "vectors=encoder"],
    "lstm-word2vec": ["model=lstm", "vectors=word2vec"],
    "classic_forest": ["experiment=classic_forest"],
}
FOLDS = {
    "random": ["model=tfidf", "split.folds=5", "split.duplicates=ignore"],
    "duplicates": ["model=tfidf", "split.folds=5"],
    "keywords": ["model=tfidf", "split.folds=5", "split.group=keyword"],
}


def row(name: str, settings: list[str]) -> dict[str, object]:
    metrics = trained(FOLDER / name, f"data.path={KAGGLE}", *settings)
    scores = {metric: f"{metrics['val'][metric]:.3f}" for metric in ("accuracy", "macro_f1")}
    return {"run": name, **scores, "MB": f"{metrics['model_bytes'] / 1e6:.1f}"}


if __name__ == "__main__":
    for table in MODELS, FOLDS:
        print_table([row(name, settings) for name, settings in table.items()])
