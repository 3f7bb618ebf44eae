"""Training a small student on a finished run's data, split and probabilities."""

from pathlib import Path

from tweetclf.config.composing import compose
from tweetclf.config.overrides import keys_of
from tweetclf.errors import UserError
from tweetclf.reports.wording import metric_name
from tweetclf.runs.finding import find_model, find_run
from tweetclf.runs.folder import new_path
from tweetclf.workflows.train import Finished, train

_STUDENTS_OWN = ("batch_size", "max_length")


def distil(
    run: str, unlabelled: str, out: str | None, overrides: list[str]
) -> tuple[Finished, str]:
    """Also returns a sentence that compares the two."""
    teacher = find_run(find_model(run).path)
    if not teacher.is_started():
        raise UserError(
            f"{run} is a model alone, and its data and split are needed. Give its run's folder."
        )
    taught, keys = teacher.read_config(), keys_of(overrides)
    teacher_task = teacher.model.read().task
    config = compose(overrides)
    if teacher_task.per_token or config["search"]["trials"]:
        raise UserError("distil trains one classifier. It takes no span model and no search.")
    # Only plain settings are taken from the teacher's folder, and nothing that names code.
    for section in "data", "split":
        own = (
            *_STUDENTS_OWN,
            *(key.partition(".")[2] for key in keys if key.startswith(f"{section}.")),
        )
        config[section] |= {key: value for key, value in taught[section].items() if key not in own}
    config |= {key: taught[key] for key in ("task", "metric") if key not in keys}
    config["data"]["unlabelled"] = str(Path(unlabelled).expanduser().absolute())
    config["name"] += "-distilled" * ("name" not in keys)
    config |= {
        "teacher": str(teacher.path.absolute()),
        "out": str(Path(out or new_path("distil")).expanduser()),
    }
    finished = train(config)
    assert finished is not None
    student, theirs, metric = finished.metrics, teacher.read_metrics(), config["metric"]
    if metric not in theirs.get("val", {}):
        return finished, ""
    return finished, (
        f"The student's validation {metric_name(metric, student['positive'])} is "
        f"{student['val'][metric]:.3f} at {student['texts_per_second']:,.0f} texts/s, and the "
        f"teacher's {theirs['val'][metric]:.3f} at {theirs['texts_per_second']:,.0f}."
    )
