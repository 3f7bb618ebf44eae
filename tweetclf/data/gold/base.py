"""What reading a corpus needs to know of a task."""

from abc import ABC, abstractmethod

import pandas as pd

from tweetclf.arrays import Array, Ints
from tweetclf.data.columns import Given, named
from tweetclf.data.labels import Labels
from tweetclf.data.roles import Columns


class Gold(ABC):
    """Is made from the training table, and then reads the answers of any table like it."""

    labels = Labels([])
    lack = "no label"  # What the rows that are left out have.

    @abstractmethod
    def __init__(self, table: pd.DataFrame, columns: Columns, place: str) -> None:
        """Refuses answers that cannot be learned. `place` names them in the message."""

    @staticmethod
    @abstractmethod
    def find(table: pd.DataFrame, known: Columns, label: Given, span: str | None) -> Columns:
        """Add the answers' columns to the known ones. `label` and `span` are the user's keys."""

    @staticmethod
    def find_like(table: pd.DataFrame, trained: pd.Series) -> str | None:
        """The column of a held-out table that stands for one of the training table's."""
        return next(iter(named(table, [str(trained.name)])), None)

    @abstractmethod
    def encode(self, table: pd.DataFrame, place: str) -> tuple[Array, Array]:
        """The targets, and whether each row has an answer."""

    @abstractmethod
    def strata(self, targets: Array) -> Ints:
        """A number for each row. Each split gets its share of the rows of each number."""

    @classmethod
    @abstractmethod
    def kinds(cls, table: pd.DataFrame, columns: Columns) -> list[str]:
        """The class that a profile counts each row under; "" for a row without an answer."""

    def check_split(self, trained: list[Array], validated: Array) -> None:  # noqa: B027
        """Given the targets of each fold's training rows, and of all validation rows."""
