"""The quickest classifiers in common use. Each is trained, then timed from raw text to label."""

import re
import tempfile
from pathlib import Path

from contender import main, read, time_prediction


def sklearn_tfidf(train: str, texts: str, val: str) -> dict:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=2))
    return time_prediction(model.fit(*read(train)).predict, texts, val)


def fasttext(train: str, texts: str, val: str) -> dict:
    import floret

    # Its tutorial's preparation: lower case, and spaces around punctuation.
    marks = re.compile(r"[.!?,'/()\n]")

    def prepare(text: str) -> str:
        return marks.sub(" ", text.lower())

    with tempfile.TemporaryDirectory() as folder:
        lines = (
            f"__label__{label} {prepare(text)}\n" for text, label in zip(*read(train), strict=True)
        )
        Path(folder, "train").write_text("".join(lines), encoding="utf-8")
        model = floret.train_supervised(
            f"{folder}/train", dim=16, thread=1, minn=0, maxn=0, verbose=0
        )

    def predict(inputs: list[str]) -> list[str]:
        return [each[0][9:] for each in model.predict(list(map(prepare, inputs)))[0]]

    return time_prediction(predict, texts, val)


def model2vec(train: str, texts: str, val: str, folder: str) -> dict:
    """Static vectors distilled from MiniLM, under a logistic regression."""
    from model2vec import StaticModel
    from sklearn.linear_model import LogisticRegression

    if not Path(folder).exists():
        from model2vec.distill import distill

        distill("sentence-transformers/all-MiniLM-L6-v2", pca_dims=128).save_pretrained(folder)
    vectors, (inputs, labels) = StaticModel.from_pretrained(folder), read(train)
    head = LogisticRegression(C=2, max_iter=1000).fit(vectors.encode(inputs), labels)
    return time_prediction(
        lambda each: head.predict(vectors.encode(each, use_multiprocessing=False)), texts, val
    )


if __name__ == "__main__":
    main(globals())
