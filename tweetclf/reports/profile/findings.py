"""The few things in a profile that call for action, the gravest first."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from tweetclf.errors import listing
from tweetclf.vectors.coverage import OTHER_LANGUAGES

_MOST = 6


class Finding(NamedTuple):
    fact: str
    advice: str


def find(profile: dict[str, Any]) -> list[Finding]:
    return list(islice(_findings(profile), _MOST))


def _findings(profile: dict[str, Any]) -> Iterator[Finding]:
    rows, copies, reading = profile["rows"], profile["copies"], profile["reading"]
    yield from _of_classes(profile)
    if reading["coverage"] and (share := reading["coverage"].share) < 0.85:
        yield Finding(f"Only {share:.0%} of the words have a vector.", OTHER_LANGUAGES)
    for overlap in copies["overlaps"]:
        if overlap["shared"]:
            yield Finding(
                f"{overlap['shared']:,} of the {overlap['rows']:,} rows in data.{overlap['split']} "
                "copy a training row.",
                "If that file has labels, training leaves the copies out. A score from elsewhere, "
                "such as Kaggle's, will flatter the model.",
            )
    if copies["conflict_groups"]:
        yield Finding(
            f"{copies['conflict_groups']:,} text(s) occur with different labels, in "
            f"{copies['conflict_rows']:,} rows.",
            "No model can get them all right. Read them under Duplicates, and relabel them.",
        )
    if copies["count"] > 0.02 * rows:
        yield Finding(
            f"{copies['count']:,} rows ({copies['count'] / rows:.0%}) are retweets or near-copies.",
            "Splits keep copies together, so scores are lower and truer than a random split's.",
        )
    for rate in profile["rates"][:1]:
        base = profile["classes"][0]["share"]
        if rate["accuracy"] - base > 0.25 * (1 - base):
            yield Finding(
                f"The column {rate['name']} alone tells the label of {rate['accuracy']:.0%} "
                f"of rows (the largest class is {base:.0%}).",
                f"If new texts will have other values there, test with split.group={rate['name']}.",
            )
    if reading["cut_share"] > 0.01:
        yield Finding(
            f"{reading['cut_share']:.0%} of the texts exceed {reading['max_length']} tokens.",
            f"Set data.max_length={reading['length_99']} to keep 99% whole, or use model=tfidf.",
        )
    if profile["garbled_share"] > 0.01:
        yield Finding(
            f"{profile['garbled_share']:.0%} of the texts hold garbled characters.",
            "Export the file again as UTF-8. Failing that, the step repair_unicode mends some.",
        )
    if profile["empty_texts"]:
        yield Finding(
            f"{profile['empty_texts']:,} text(s) are empty.",
            "They all get the same prediction. Check whether the export lost them.",
        )
    if rows < 1000:
        yield Finding(
            f"There are only {rows:,} rows.", "Set split.folds=5, so that every row is scored."
        )


def _of_classes(profile: dict[str, Any]) -> Iterator[Finding]:
    classes = profile["classes"]
    if len(classes) < 2:
        yield Finding(
            profile["label_problem"] or "Every labelled row has the same class.",
            "Training needs two classes or more. Set data.label= to the column that holds them.",
        )
        return
    if tiny := [each["name"] for each in classes if each["rows"] < 10]:
        yield Finding(
            f"{len(tiny):,} class(es) have fewer than 10 rows: {listing(tiny, 5)}.",
            "Mend them if they are typing slips. Otherwise merge them, or label more rows.",
        )
    elif classes[0]["rows"] > 4 * classes[-1]["rows"]:
        yield Finding(
            f"The class {classes[-1]['name']} has only {classes[-1]['share']:.1%} of the rows.",
            f"Always answering {classes[0]['name']} is {classes[0]['share']:.0%} accurate, so "
            "judge by macro F1, the default. If it is still missed, try class_weights=balanced.",
        )
    if profile["unlabelled"]:
        yield Finding(
            f"{profile['unlabelled']:,} row(s) have no label.", "Training leaves them out."
        )
