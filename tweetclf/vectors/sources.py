"""The choices of `vectors=`. Each builds a vocabulary from the cleaned training texts."""

import logging
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from tweetclf.errors import UserError, missing_path
from tweetclf.ranges import Count, Share, Whole
from tweetclf.text.words import WordSplitter
from tweetclf.vectors import hub
from tweetclf.vectors.coverage import Coverage, measure
from tweetclf.vectors.download import OFFLINE_REMEDY, fetch_vectors
from tweetclf.vectors.formats import WordVectors, read_vectors
from tweetclf.vectors.vocabulary import LEAST_COUNT, Vocabulary, from_pretrained, standardise

log = logging.getLogger(__name__)

_COVERAGE_TEXTS = 10_000

ENCODER_REMEDY = "Set model.name= to a hub encoder that can be reached, or to a folder holding one."


def pretrained(
    texts: list[str],
    url: str,
    member: str | None,
    path: str | None,
    dim: Count | None,
    max_words: Count | None,
    keep_words: Whole,
    frozen: bool,
    min_coverage: Share,
    standardise: bool = True,
) -> Vocabulary:
    version = None
    if path is not None:
        if not Path(path).exists():
            raise missing_path(Path(path))
        status = Path(path).stat()
        version = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    source = _Published(url, path, version, max_words, dim, member)
    found = _vocabulary(source, tuple(texts), keep_words, frozen, min_coverage, standardise)
    return replace(found, table=np.array(found.table))  # A model may change its own.


def corpus(
    texts: list[str],
    dim: Count,
    max_words: Count | None,
    epochs: Count,
    frozen: bool,
    seed: Whole,
    subwords: bool = True,
    others: Sequence[str] = (),
) -> Vocabulary:
    """fastText, or without `subwords` word2vec. `others` are unlabelled texts to learn from too."""
    from gensim.models import FastText, Word2Vec

    more = f" and {len(others):,} unlabelled ones" * bool(others)
    kind = "fastText" if subwords else "word2vec"
    log.info(f"Vectors: {kind}, trained here on the training texts{more}")
    split = WordSplitter()
    sentences = [split(text) for text in (*texts, *others)]
    if not any(sentences):
        raise UserError("No training text has a word left after cleaning. Try cleaning=none.")
    # More than one worker would make the result depend on thread timing.
    learn = partial(FastText, bucket=100_000) if subwords else Word2Vec
    model = learn(
        sentences, vector_size=dim, epochs=epochs, sg=1, min_count=1, seed=seed, workers=1
    )
    vectors = WordVectors(model.wv.index_to_key[:max_words], model.wv.vectors[:max_words])
    met_twice = sum(model.wv.get_vecattr(word, "count") >= LEAST_COUNT for word in vectors.words)
    return from_pretrained(texts, vectors, keep_words=met_twice * bool(others), frozen=frozen)


def random(
    texts: list[str], dim: Count, max_words: Count | None, frozen: bool, seed: Whole
) -> Vocabulary:
    log.info("Vectors: random, to be learned with the model (vectors=random)")
    split = WordSplitter()
    words = [word for word, n in split.count(texts).most_common(max_words) if n >= LEAST_COUNT]
    table = np.random.default_rng(seed).normal(0, 0.1, (1 + len(words), dim)).astype(np.float32)
    table[0] = 0
    return Vocabulary(split.tokenizer(words), table, frozen)


def encoder_table(texts: list[str], name: str, frozen: bool, min_coverage: Share) -> Vocabulary:
    tokenizer, _ = hub.load_tokenizer(name, OFFLINE_REMEDY)
    tokenizer.post_processor = None  # Start and end marks mean nothing to a word model.
    coverage = _piece_coverage(texts, tokenizer, min_coverage, "vectors.min_coverage")
    table = hub.load_encoder(name, OFFLINE_REMEDY).get_input_embeddings().weight.detach().numpy()
    log.info(f"Vectors: {len(table):,} word pieces of {table.shape[1]} dimensions from {name}")
    return Vocabulary(tokenizer, standardise(table), frozen, coverage=coverage)


def encoder_tokenizer(texts: list[str], name: str, min_coverage: Share) -> Vocabulary:
    """For a model that fine-tunes the encoder itself, and so needs no table."""
    tokenizer, limit = hub.load_tokenizer(name, ENCODER_REMEDY)
    coverage = _piece_coverage(texts, tokenizer, min_coverage, "tokenizer.min_coverage")
    return Vocabulary(tokenizer, token_limit=limit, coverage=coverage)


def _piece_coverage(texts: list[str], tokenizer: Tokenizer, least: float, key: str) -> Coverage:
    def knows(word: str) -> bool:
        return not {"[UNK]", "<unk>"} & set(tokenizer.encode(word).tokens)

    some = texts[:: 1 + len(texts) // _COVERAGE_TEXTS]
    return measure(WordSplitter().count(some), knows, least, key)


class _Published(NamedTuple):
    url: str
    path: str | None
    version: object  # Changes when the file does.
    max_words: int | None
    dim: int | None
    member: str | None


@lru_cache(maxsize=1)  # For the jobs of a sweep.
def _vocabulary(source: _Published, texts: tuple[str, ...], *settings: Any) -> Vocabulary:
    url, path, _, max_words, dim, member = source
    vectors = _read_file(source) if path else fetch_vectors(url, max_words, dim, member)
    words, width = vectors.table.shape
    log.info(f"Vectors: {words:,} words of {width} dimensions from {path or url}")
    return from_pretrained(list(texts), vectors, *settings)


@lru_cache(maxsize=1)  # For the folds of a run.
def _read_file(source: _Published) -> WordVectors:
    path = str(source.path)
    try:
        with Path(path).open("rb") as file:
            return read_vectors(file, path, source.max_words, source.dim, source.member)
    except (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(
            f"vectors.path={path} cannot be read ({error}). "
            "Give a whole fastText .vec, GloVe .txt or word2vec .bin file."
        ) from None
