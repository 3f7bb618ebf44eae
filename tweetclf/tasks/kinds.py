"""The tasks, by the names that `task=` and saved models use."""

from tweetclf.tasks.base import Task
from tweetclf.tasks.multi_label import MultiLabel
from tweetclf.tasks.single_label import SingleLabel
from tweetclf.tasks.span import Span

TASKS: dict[str, type[Task]] = {task.kind: task for task in (SingleLabel, MultiLabel, Span)}
METRICS = tuple(dict.fromkeys(metric for task in TASKS.values() for metric in task.metrics))
