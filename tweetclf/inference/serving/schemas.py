"""The bodies of requests and answers."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tweetclf.text.cleaning import LONGEST_TEXT

MOST_TEXTS = 1000
MOST_EXPLAINED = 16

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Text
    extra: dict[str, Text] = Field({}, description="The other columns that the model reads.")


class One(Row):
    explain: bool = False


class Many(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: list[Text | Row] = Field(
        description=f"Up to {MOST_TEXTS}, or {MOST_EXPLAINED} to explain."
    )
    explain: bool = False


class Word(BaseModel):
    text: str
    start: int
    end: int
    effect: float


class Explanation(BaseModel):
    label: int | str
    words: list[Word]


class Answer(BaseModel):
    """Also has `p_LABEL` for each label, or a span's `start`, `end` and `probability`."""

    model_config = ConfigDict(extra="allow")

    prediction: int | str | list[int | str]
    confidence: float
    unsure: bool | None = None
    explanation: Explanation | None = None


class Answers(BaseModel):
    answers: list[Answer]


class Fault(BaseModel):
    detail: str
