"""What is counted over the words of the texts, by class."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
import regex

from tweetclf.text.cleaning import Cleaner
from tweetclf.text.lists import NLTK_ENGLISH
from tweetclf.text.words import WordSplitter

_TOP = 15
_CLOUD = 60
_BINS = 30

# The texts' own words, whatever cleaning the model will use.
_bare = Cleaner(["decode_entities", "drop_links", "drop_retweet_marks", "drop_mentions", "lower"])
_HASHTAG = regex.compile(r"(?<!\w)#\w+")
_PUNCTUATION = regex.compile(r"\p{P}")
_STOP_WORDS = NLTK_ENGLISH | {"ca", "wo", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"}


class Wording:
    """The counts for one class's texts."""

    def __init__(self, texts: list[str], is_original: list[bool]) -> None:
        split = WordSplitter()
        self.words, self.stop_words, self.punctuation = (
            Counter[str](),
            Counter[str](),
            Counter[str](),
        )
        self.bigrams, self.hashtags, self.originals = Counter[str](), Counter[str](), Counter[str]()
        measures = []
        for raw, text, original in zip(texts, _bare(texts), is_original, strict=True):
            tokens = split(text)
            words = [token for token in tokens if token[-1].isalnum() or len(token) > 1]
            stops = [word for word in words if word in _STOP_WORDS]
            content = dict.fromkeys(w for w in words if w not in _STOP_WORDS and not w.isdigit())
            marks = _PUNCTUATION.findall(text)
            self.words.update(word for word in words if word in content)
            self.stop_words.update(stops)
            self.punctuation.update(marks)
            self.hashtags.update(_HASHTAG.findall(text))
            self.bigrams.update(
                f"{a} {b}" for a, b in pairwise(tokens) if a in content and b in content
            )
            if original:  # One much-copied tweet must not make its words seem typical.
                self.originals.update(list(content))
            word_length = sum(map(len, words)) / len(words) if words else np.nan
            measures.append((len(raw), len(words), word_length, len(stops), len(marks)))
        self.measures = np.array(measures, float).reshape(-1, len(MEASURES))


MEASURES = ("Characters", "Words", "Mean word length", "Stop words", "Punctuation marks")


def describe(classes: list[Wording]) -> dict[str, Any]:
    everyone = sum((each.originals for each in classes), Counter[str]())
    return {
        "classes": [
            {
                "means": [_mean(column) for column in each.measures.T],
                "lists": {
                    "Words": each.words.most_common(_TOP),
                    "Word pairs": each.bigrams.most_common(_TOP),
                    "Hashtags": each.hashtags.most_common(_TOP),
                    "Stop words": each.stop_words.most_common(_TOP),
                    "Punctuation": each.punctuation.most_common(_TOP),
                },
                "telling": telling_words(each.originals, everyone),
                "cloud": _cloud(each.words),
            }
            for each in classes
        ],
        "measures": MEASURES,
        "histograms": [_histogram(name, n, classes) for n, name in enumerate(MEASURES[:3])],
    }


def telling_words(own: Counter[str], everyone: Counter[str]) -> list[tuple[str, int, int]]:
    """A class's words by the z-score of their log odds ratio against the other classes.

    Returns each with the number of texts that use it, in the class and outside it.
    """
    words = list(own)
    inside = np.array([own[word] for word in words], float)
    outside = np.array([everyone[word] for word in words], float) - inside
    rest_inside, rest_outside = own.total() - inside, everyone.total() - own.total() - outside
    cells = np.array([inside, outside, rest_inside, rest_outside]) + 0.5  # So that 0 has a log.
    z = np.log(cells[0] * cells[3] / (cells[1] * cells[2])) / np.sqrt((1 / cells).sum(axis=0))
    top = np.argsort(-z, kind="stable")[:_TOP]
    return [(words[n], int(inside[n]), int(outside[n])) for n in top if z[n] > 0 and inside[n] > 1]


def _mean(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else 0.0


def _cloud(words: Counter[str]) -> list[dict[str, Any]]:
    """The most frequent words lie in the middle."""
    top = words.most_common(_CLOUD)
    ordered = top[1::2][::-1] + top[::2]
    return [{"word": w, "count": n, "weight": round((n / top[0][1]) ** 0.6, 2)} for w, n in ordered]


def _histogram(name: str, column: int, classes: list[Wording]) -> dict[str, Any]:
    each = [values[~np.isnan(values)] for values in (c.measures[:, column] for c in classes)]
    # The longest hundredth shares the last bin, or it would squeeze the rest.
    top = max(float(np.quantile(np.concatenate([*each, [0]]), 0.99)), 1)
    step = max(np.ceil(top / _BINS), 1) if column < 2 else max(np.ceil(top / _BINS * 4) / 4, 0.25)
    edges = np.arange(0, top + 2 * step, step)
    shares = [np.histogram(np.minimum(v, top), edges)[0] / max(len(v), 1) for v in each]
    return {"name": name, "x": edges[:-1].tolist(), "shares": np.round(shares, 4).tolist()}
