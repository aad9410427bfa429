"""Likeness of meaning, from a local ONNX model. It needs the extra `[semantic]`."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from graphy.build.cache import Cache
from graphy.errors import GraphyError
from graphy.features.explore import words
from graphy.features.explore.catalog import Catalog
from graphy.store.index import Node

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# With more definitions of product code than this, only the hits of a query are embedded.
_MOST_EMBEDDED_WHOLE = 4000
_MOST_HITS = 200
_MOST_TOKENS = 64
_BATCH = 32
_KEPT = 100
_LEAST_COSINE = 0.1  # below this, nothing is alike
_MOST_SIGNATURE_WORDS = 12
_EMPTY_WORDS = {"def", "self", "none", "str"}


class Embeddings:
    def __init__(self, say: Callable[[str], None]) -> None:
        try:
            import numpy
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError as error:
            remedy = (
                "install graphy with its extra, as in `pip install '/path/to/checkout[semantic]'`"
            )
            raise GraphyError("missing-extra", f"--semantic needs {error.name}; {remedy}") from None
        self._say, self._numpy = say, numpy
        name = os.environ.get("GRAPHY_MODEL") or DEFAULT_MODEL
        model = _file(name, "onnx/model.onnx", say)
        vocabulary = _file(name, "tokenizer.json", say)
        try:
            onnxruntime.disable_telemetry_events()
            self._session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # neither library has an error class of its own
            raise GraphyError("no-model", f"the model {name} cannot be loaded: {error}") from None
        with open(model, "rb") as stream:
            self._model = hashlib.file_digest(stream, "sha256").hexdigest()
        self._vectors: dict[str, Any] = {}

    def likeness(self, catalog: Catalog, query: str, hits: Sequence[str]) -> dict[str, float]:
        """The definitions that are most like the query, from 1 for the best down to 0."""
        index = catalog.generation.index
        ids = _worth_embedding(catalog, hits)
        texts = {id: _text(catalog, node) for id in ids if (node := index.node(id))}
        if not texts:
            return {}
        self._load(set(texts.values()))
        (asked,) = self._embed([" ".join(query.encode("utf-8", "replace").decode().split())])
        cosines = self._numpy.stack([self._vectors[text] for text in texts.values()]) @ asked
        best = sorted(zip(cosines.round(4).tolist(), texts, strict=True), reverse=True)[:_KEPT]
        best_cosines = [cosine for cosine, _ in best]
        high = best_cosines[0]
        low = max(best_cosines[-1], _LEAST_COSINE) if len(best) == _KEPT else _LEAST_COSINE
        return {id: (cosine - low) / (high - low) for cosine, id in best if cosine > low}

    def _load(self, texts: set[str]) -> None:
        """From memory, else the per-user cache, else the model. Other vectors leave memory."""
        self._vectors = {text: self._vectors[text] for text in texts & self._vectors.keys()}
        cache = Cache(self._model)
        try:
            for text in texts - self._vectors.keys():
                if data := cache.get("embedding", text):
                    self._vectors[text] = self._numpy.frombuffer(data, "float32")
            missing = sorted(texts - self._vectors.keys(), key=lambda text: (len(text), text))
            if len(missing) > _MOST_HITS:
                self._say(f"embedding {len(missing):,} definitions; later questions reuse them")
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                for text, vector in zip(batch, self._embed(batch), strict=True):
                    self._vectors[text] = vector
                    cache.put(vector.tobytes(), "embedding", text)
        finally:
            cache.close()

    def _embed(self, texts: Sequence[str]) -> Any:
        """Mean-pooled, and of length 1."""
        numpy = self._numpy
        rows = [self._tokenizer.encode(text).ids[:_MOST_TOKENS] for text in texts]
        ids = numpy.zeros((len(rows), max(map(len, rows))), "int64")
        mask = numpy.zeros_like(ids)
        for at, row in enumerate(rows):
            ids[at, : len(row)] = row
            mask[at, : len(row)] = 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)}
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        states, *_ = self._session.run(None, inputs)
        summed = (states * mask[:, :, None]).sum(axis=1).astype("float32")
        return summed / numpy.linalg.norm(summed, axis=1, keepdims=True)


def _worth_embedding(catalog: Catalog, hits: Sequence[str]) -> list[str]:
    ids = set(hits[:_MOST_HITS])
    product = [
        segment.ids[at]
        for segment in catalog.own()
        for at in segment.ids.positions
        if not segment.tests[at]
    ]
    product = [id for id in product if "://var/" not in id]
    if len(product) <= _MOST_EMBEDDED_WHOLE:
        ids.update(product)
    return sorted(ids)


def _text(catalog: Catalog, node: Node) -> str:
    """Short, since the model's time grows with its length."""
    entry = catalog.entry(node)
    name = _parts(node.dotted.split(".")[-2:])
    signature = dict.fromkeys(_parts(words.IDENTIFIER.findall(entry.signature)))
    others = [part for part in signature if part not in _EMPTY_WORDS and part not in name]
    return f"{' '.join(name)}. {entry.summary} {' '.join(others[:_MOST_SIGNATURE_WORDS])}"


def _parts(identifiers: Sequence[str]) -> list[str]:
    return [part for identifier in identifiers for part in words.parts_of(identifier)]


def _file(model: str, path: str, say: Callable[[str], None]) -> str:
    """From a folder, else from the hub's cache on this machine, else from the hub."""
    if os.path.isdir(model):
        for place in (Path(model, path), Path(model, Path(path).name)):
            if place.is_file():
                return str(place)
        raise GraphyError("no-model", f"GRAPHY_MODEL names a folder with no {path}")
    try:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if isinstance(cached := try_to_load_from_cache(model, path), str):
            return cached
        say(f"downloading {path} of {model}")
        return str(hf_hub_download(model, path))
    except Exception as error:  # the hub's client raises those of several libraries
        cause = str(error).strip().partition("\n")[0]
        raise GraphyError(
            "no-model", f"cannot get {model}: {cause}; GRAPHY_MODEL may name a folder"
        ) from None
