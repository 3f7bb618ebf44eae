"""Fitting a temperature and a bias for each class, so that probabilities mean what they say."""

import numpy as np

from tweetclf.arrays import Array, Floats

_MOST_CELLS = 2_000_000  # A few numbers need no more rows than this to be fitted.
_BINS = 15
_SCALES = 0.05, 20.0
# How strongly the bias is held at 0. It tells only where a class has a handful of rows.
_PRIOR = 0.1


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def fit_softmax(logits: Floats, marks: Array) -> tuple[float, Floats]:
    """The scale and biases under which `softmax(logits * scale + bias)` best fits the marks."""
    step = 1 + logits.size // _MOST_CELLS
    logits, marks = logits[::step].astype(float), marks[::step]
    # That these rows lack a class shows nothing about it, so it is only scaled like the others.
    met, bias = marks.any(axis=0), np.zeros(marks.shape[1])
    if met.sum() < 2:
        return 1.0, bias
    logits -= logits[:, met].mean(axis=1, keepdims=True)
    scale, bias[met] = _fit(logits[:, met], marks[:, met])
    return scale, bias


def _fit(logits: Floats, marks: Array) -> tuple[float, Floats]:
    from scipy.optimize import minimize

    # Platt's rule: n rows that all agree show a probability of (n + 1) / (n + 2), and not 1.
    sizes = marks.sum(axis=0)
    doubt = (marks @ (1 / (sizes + 2)))[:, None]
    aims = np.where(marks, 1 - doubt, doubt / (marks.shape[1] - 1))
    centre = logits.mean(axis=0)  # Without it, the biases would have to follow the scale.

    def loss(values: Floats) -> tuple[float, Floats]:
        bias = values[1:]
        found = softmax((logits - centre) * values[0] + centre + bias)
        error = found - aims
        total = -(aims * np.log(found + 1e-300)).sum() + _PRIOR * bias @ bias / 2
        return total, np.append(
            (error * (logits - centre)).sum(), error.sum(axis=0) + _PRIOR * bias
        )

    start = np.append(1.0, np.zeros(len(sizes)))
    bounds = [_SCALES] + [(None, None)] * len(sizes)
    scale, *bias = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(scale), bias + centre * (1 - scale)


def calibration_error(right: Array, confidence: Floats) -> float:
    """The gap between confidence and the share that is right, as a mean over equal bins."""
    places = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(places, confidence - right)).sum() / len(right))
