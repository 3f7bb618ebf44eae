"""The model card: what a model was trained on, how it scored, and where it may fail."""

from typing import Any

from tweetclf.reports import markdown
from tweetclf.reports.comparison.configurations import shown_settings
from tweetclf.reports.comparison.results import Scored
from tweetclf.reports.comparison.statistics import estimate
from tweetclf.reports.summary import class_table, split_title
from tweetclf.reports.wording import data_name, in_words, metric_name
from tweetclf.runs.model_folder import Manifest

_FEW_ROWS = 20


def model_card(
    manifest: Manifest, config: dict[str, Any], metrics: dict[str, Any], splits: dict[str, Scored]
) -> str:
    """It holds no text of the data, and no folder of the training machine."""
    columns, split, folds = manifest.columns, config["split"], metrics["folds"]
    kept = "Near-duplicates were kept on one side"
    if split["duplicates"] == "ignore":
        kept = "Near-duplicates may lie on both sides, which inflates the scores"
    inputs, version = in_words([columns.text, *columns.extra]), metrics["tweetclf"]
    about = [
        f"A {manifest.task.kind.replace('_', '-')} model, trained by tweetclf {version}.",
        f"It reads {inputs}, and predicts {in_words(columns.answers)}.",
    ]
    data = [
        f"{data_name(config['data'])}: {folds[0]['train_rows']:,} training rows"
        + (
            f" in each of {len(folds)} folds, whose models are averaged." if len(folds) > 1 else "."
        ),
        f"{kept}. Split seed {split['seed']}.",
        *([f"Whole values of {split['group']} were held out."] if split["group"] else []),
    ]
    settings = [["setting", "value"], *map(list, shown_settings(config).items())]
    sections = [
        f"# {markdown.escape(str(config['name']))}",
        markdown.escape(" ".join(about)),
        '```python\nimport tweetclf\n\nmodel = tweetclf.load("path/to/this/folder")\n```',
        "## Data",
        markdown.escape(" ".join(data)),
        "## Scores",
        *(_scores(manifest, metrics, name, splits[name]) for name in splits),
        *([] if splits else ["No rows were held out, so this model has no score."]),
        "## Limits",
        "\n".join(f"- {markdown.escape(limit)}" for limit in _limits(manifest, config, metrics)),
        "## Settings",
        markdown.table(settings),
    ]
    return "\n\n".join(sections) + "\n"


def _scores(manifest: Manifest, metrics: dict[str, Any], split: str, scored: Scored) -> str:
    scores, baseline = metrics[split], metrics[split]["baseline"]
    rows = [["", "this model", "95% interval", baseline["name"]]]
    for metric in dict.fromkeys([metrics["metric"], *manifest.task.headline[:2]]):
        low, high = estimate(metric, [[(manifest.task, scored)]])[0].interval
        figures = f"{scores[metric]:.3f}", f"{low:.3f} to {high:.3f}", f"{baseline[metric]:.3f}"
        rows.append([metric_name(metric, metrics["positive"]), *figures])
    tables = [rows, class_table(scores["per_class"])] if scores["per_class"] else [rows]
    return "\n\n".join(
        [f"{markdown.escape(split_title(split, metrics))}.", *map(markdown.table, tables)]
    )


def _limits(manifest: Manifest, config: dict[str, Any], metrics: dict[str, Any]) -> list[str]:
    classes = metrics.get("val", {}).get("per_class", [])
    rare = [each["label"] for each in classes if each["rows"] < _FEW_ROWS]
    length = config["data"].get("max_length")
    limits = {
        "On other topics, times or languages than these, expect lower scores.": True,
        "It has learned its labellers' biases, and has not been checked for fairness.": True,
        f"Too few validation rows to judge: {', '.join(map(str, rare[:20]))}.": rare,
        f"It reads at most the first {length} tokens of a text.": length,
        "Its probabilities assume the classes' shares in these data.": manifest.task.is_calibrated,
        "Its probabilities are not calibrated.": not manifest.task.is_calibrated,
        "Its vocabulary and weights can reveal words of the training texts.": True,
    }
    return [limit for limit, applies in limits.items() if applies]
