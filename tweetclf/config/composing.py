"""From Hydra's composed config to plain values, and from its errors to ours."""

import itertools
import re
from pathlib import Path
from typing import Any

import hydra
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from tweetclf.config.files import CONF, choices, unknown_key
from tweetclf.config.overrides import PATH_KEYS
from tweetclf.errors import UserError, first_line
from tweetclf.runs.settings import flatten, upgraded


def compose(overrides: list[str]) -> dict[str, Any]:
    """The resolved training config, for a command that launches no job."""
    try:
        with hydra.initialize_config_dir(str(CONF), version_base="1.3"):
            return resolve(hydra.compose("train", overrides))
    except (HydraException, OmegaConfBaseException) as error:
        raise explain(error, overrides) from None


def resolve(composed: DictConfig) -> dict[str, Any]:
    config: Any = OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)
    if "ensemble" in config:
        raise UserError("This run is an ensemble. Repeat its runs, and then `tweetclf ensemble`.")
    config = upgraded(config)
    for section, _, name in (key.rpartition(".") for key in config["ignores"]):
        (config[section] if section else config).pop(name, None)
    for section, name in (key.split(".") for key in PATH_KEYS):
        if path := config.get(section, {}).get(name):
            config[section][name] = str(Path(str(path)).expanduser().absolute())
    # These are a folder only if there is one, and else a name on the hub.
    for section in "model", "tokenizer", "vectors":
        if (name := config.get(section, {}).get("name")) and Path(name).expanduser().is_dir():
            config[section]["name"] = str(Path(name).expanduser().absolute())
    if isinstance(file := config["cleaning"].get("abbreviations"), str):
        from tweetclf.data.abbreviations import read_abbreviations

        # The words themselves go into the config, so that the run does not depend on the file.
        config["cleaning"]["abbreviations"] = read_abbreviations(Path(file).expanduser())
    return dict(config)


def explain(error: Exception, overrides: list[str]) -> UserError:
    message = str(error)
    if found := re.search(r"Could not override '([^']+)'", message):
        return _explain_key(found[1], overrides)
    if found := re.search(r"Ambiguous value for argument '\+*([^']+)'", message):
        return UserError(f"{found[1]} gives several values. Add -m to run each, or write [a,b].")
    return UserError(f"The settings cannot be read: {first_line(error)}. See --help for examples.")


def _explain_key(key: str, overrides: list[str]) -> UserError:
    """The keys that exist depend on the groups that were chosen."""
    pairs = (each.partition("=") for each in overrides)
    chosen = [
        [f"{group}={name}" for name in names.split(",")]
        for group, _, names in pairs
        if choices(group)
    ]
    keys = [path.name for path in CONF.iterdir() if choices(path.name)]
    with hydra.initialize_config_dir(str(CONF), version_base="1.3"):
        for groups in itertools.product(*chosen):
            config: Any = OmegaConf.to_container(hydra.compose("train", list(groups)))
            keys += flatten(config)
    if key in keys:
        return UserError(f"Not every choice in this sweep has the key {key}. Leave it out.")
    return unknown_key(key, dict.fromkeys(keys))
