"""`tweetclf profile`. It takes the keys of `train`, to show the data as training will see it."""

from pathlib import Path

from tweetclf.cli.closing import labelled
from tweetclf.cli.training_keys import split_off
from tweetclf.config.files import groups


def usage() -> str:
    return f"""Usage: tweetclf profile data.path=FILE [key=value ...]

  tweetclf profile data.path=train.csv
  tweetclf profile data.path=train.csv data.test=test.csv vectors.path=glove.6B.100d.txt
  tweetclf profile data=tweeteval model=bert output=emotion.html

It takes the keys of `tweetclf train`, and:
output=  the page; runs/profile-NAME.html by default

{groups("model", "data", "vectors", "cleaning")}"""


def run(arguments: list[str]) -> None:
    from tweetclf.config.composing import compose
    from tweetclf.reports.profile.summary import summarise_profile
    from tweetclf.workflows.profile import profile

    own, overrides = split_off(arguments, ["output"])
    given = dict(each.split("=", 1) for each in [*own, *overrides])
    output = Path(given["output"]).expanduser() if given.get("output") else None
    # Hundreds of megabytes are fetched only for vectors that were asked for by name.
    found, page = profile(compose(overrides), output, may_download="vectors" in given)
    print(f"\n{summarise_profile(found)}\n\n{labelled([('Profile', str(page))])}")
