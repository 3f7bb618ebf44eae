"""The cleaning steps. Saved models name them, so a released step never changes what it does.

Every public function of these modules is a step. It takes a text, and may also take the keyword
arguments `language` and `abbreviations`. It imports its library only when it is run.
"""

import inspect
from collections.abc import Callable

from tweetclf.text.steps import characters, markup, roots, words

STEPS: dict[str, Callable[..., str]] = {
    name: step
    for module in (markup, characters, words, roots)
    for name, step in inspect.getmembers(module, inspect.isfunction)
    if step.__module__ == module.__name__ and not name.startswith("_")
}
