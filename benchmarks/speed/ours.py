"""tweetclf's side of the comparisons that are not whole commands."""

from contender import main, time_prediction

import tweetclf


def predict(run: str, texts: str, val: str | None = None) -> dict:
    return time_prediction(tweetclf.load(run).predict, texts, val)


if __name__ == "__main__":
    main(globals())
