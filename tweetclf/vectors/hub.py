"""Opening a Hugging Face encoder from a folder, the cache or the hub, in that order."""

import logging
import sys
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from tweetclf.errors import UserError, first_line, missing_path

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 5


def load_encoder(name: str, remedy: str) -> Any:
    import torch

    return load_pretrained("AutoModel", name, remedy, dtype=torch.float32)


def load_tokenizer(name: str, remedy: str) -> tuple[Tokenizer, int]:
    """Return the encoder's tokenizer, and the most tokens that the encoder can read."""
    config = load_pretrained("AutoConfig", name, remedy)
    if config.is_encoder_decoder:
        raise UserError(f"{name} is an encoder-decoder model, not an encoder. {remedy}")
    loaded = load_pretrained("AutoTokenizer", name, remedy)
    if not _usable(loaded):
        raise UserError(f"{name} has no tokenizer that the tokenizers library can run. {remedy}")
    limit = loaded.model_max_length
    if limit > (positions := getattr(config, "max_position_embeddings", limit)):
        limit = positions - 2  # RoBERTa and its kin keep two positions for themselves.
    tokenizer = Tokenizer.from_str(loaded.backend_tokenizer.to_str())
    tokenizer.no_padding()
    return tokenizer, limit


def _usable(tokenizer: Any) -> bool:
    # With its files missing, transformers builds a tokenizer of special tokens alone.
    return tokenizer.is_fast and len(tokenizer) > len(tokenizer.all_special_ids)


def load_pretrained(kind: str, name: str, remedy: str, **options: Any) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    def load(local: bool) -> Any:
        loader = getattr(transformers, kind).from_pretrained
        return loader(name, local_files_only=local, trust_remote_code=False, **options)

    is_folder = Path(name).is_dir()
    if not is_folder and (Path(name).is_absolute() or name.startswith(".")):
        raise missing_path(Path(name))
    try:
        loaded = load(local=True)
        if is_folder or kind != "AutoTokenizer" or _usable(loaded):
            return loaded
    except Exception as error:  # What is raised for a missing file depends on the architecture.
        if is_folder:
            raise _failure(name, error, remedy) from None
    try:
        _reach(name)
        if kind == "AutoModel":
            log.info(f"Downloading {name} from the Hugging Face hub")
            if sys.stderr.isatty():
                transformers.logging.enable_progress_bar()
        return load(local=False)
    except Exception as error:
        raise _failure(name, error, remedy) from None


def _reach(name: str) -> None:
    """Ask once. Left to itself, the hub client retries an unreachable host for minutes."""
    import huggingface_hub as hub

    hub.utils.logging.set_verbosity_error()
    hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json"), timeout=_CONNECT_SECONDS)


def _failure(name: str, error: Exception, remedy: str) -> UserError:
    from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

    reason = first_line(error)
    if isinstance(error, GatedRepoError):
        reason = "it is gated: accept its terms on the hub, and run `hf auth login`"
    elif isinstance(error, RepositoryNotFoundError):
        reason = "the hub has no such model, or it is private and needs `hf auth login`"
    return UserError(f"Could not load the encoder {name} ({reason}). {remedy}")
