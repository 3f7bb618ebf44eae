"""A command's jobs: running one, naming its folder in a sweep, and comparing them at the end."""

import hashlib
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from tweetclf.runs.settings import decisive
from tweetclf.workflows.problem import Config
from tweetclf.workflows.settings import bind
from tweetclf.workflows.train import Finished, train

if TYPE_CHECKING:
    from tweetclf.workflows.compare import Comparison


def train_or_search(config: Config, typed: set[str], sweep: str | None = None) -> Finished | None:
    """One job. A search leaves the `typed` keys as they are."""
    if not config["search"]["trials"]:
        return train(config, sweep)
    from tweetclf.workflows.search import search

    return search(config, typed)


def job_name(config: Config) -> str:
    """From the settings and not the job's number, so that a resumed sweep can have a wider grid."""
    files = [config["data"][key] for key in ("path", "val", "test", "dir")]
    settings = json.dumps([decisive(config), files], sort_keys=True)
    digest = hashlib.sha256(settings.encode()).hexdigest()[:6]
    return re.sub(r"[^\w.-]", "_", f"{config['name']}-seed{config['seed']}-{digest}")


def conclude(folder: Path, logger: Config) -> tuple["Comparison", Path | None]:
    """Compare a sweep's runs, and log that too. Also returns W&B's offline folder."""
    import pandas as pd

    from tweetclf.reports.comparison import curves, tables
    from tweetclf.workflows.compare import compare

    comparison = compare([folder], None, [])
    tracker = bind("logger", logger)()
    with tracker.tracking(folder, {}, folder.absolute().name, kind="comparison"):
        for number, board in enumerate(comparison.boards, start=1):
            histories = {
                e.configuration.label: e.configuration.runs[0].history for e in board.entries
            }
            scores = {
                name: curves.learning(each, board.metric)["score"]
                for name, each in histories.items()
            }
            by_epoch = {name: curve for name, curve in scores.items() if curve}
            leaderboard = pd.DataFrame(tables.records(board))
            tracker.log_comparison(f"_{number}" * (number > 1), leaderboard, by_epoch)
    return comparison, tracker.sync_folder
