"""Choosing a threshold by the recall or precision that it had on the validation rows."""

from typing import NamedTuple

import numpy as np

from tweetclf.arrays import Array, Floats
from tweetclf.errors import UserError
from tweetclf.runs.model_folder import OperatingPoints
from tweetclf.tasks.ranking import at_recalls

_RECALLS = np.arange(1, 101) / 100


class OperatingPoint(NamedTuple):
    label: int | str
    threshold: float
    precision: float
    recall: float

    def __str__(self) -> str:
        return (
            f"Class {self.label} from a probability of {self.threshold:.3g}: on the validation "
            f"rows, precision {self.precision:.3f} at recall {self.recall:.3f}"
        )


def tabulate(marks: Array, probabilities: Floats) -> OperatingPoints:
    """A label without a validation row has none."""
    curves = []
    for own, probability in zip(marks.T, probabilities.T, strict=True):
        points = at_recalls(own, probability, _RECALLS).tolist() if own.any() else []
        # Just below the row that sets it, so that rounding cannot tip that row over.
        rounded = ((float(f"{t * (1 - 1e-5):.6g}"), round(p, 4), round(r, 4)) for t, p, r in points)
        curves.append(list(map(list, dict.fromkeys(rounded))))
    return curves


def choose_point(
    label: int | str, curve: list[list[float]], recall: float | None, precision: float | None
) -> OperatingPoint:
    wanted = [each for each in (recall, precision) if each is not None]
    if len(wanted) != 1 or not 0 < wanted[0] <= 1:
        raise UserError("Give one of recall= and precision=, above 0 and up to 1.")
    if not curve:
        raise UserError(
            f"The model records no validation row of class {label}. Train it again with some."
        )
    points = [OperatingPoint(label, *each) for each in curve]
    if recall is not None:
        return next(point for point in points if point.recall >= recall)
    if not (enough := [point for point in points if point.precision >= wanted[0]]):
        best = max(point.precision for point in points)
        raise UserError(f"Class {label} reaches a precision of {best:.3f} at most. Ask for less.")
    return enough[-1]
