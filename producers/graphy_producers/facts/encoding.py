"""A file's facts as a whole, and as bytes: MessagePack, lightly compressed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, reduce
from importlib import import_module
from operator import or_
from typing import Any, NamedTuple

from msgspec import Raw, msgpack

from graphy_producers.compression import compress, decompress
from graphy_producers.facts import terms
from graphy_producers.facts.definitions import Definition, Deprecation, Summary
from graphy_producers.facts.records import Record
from graphy_producers.facts.sites import Positions


class Facts(NamedTuple):
    summary: Summary
    positions: Positions
    imports: tuple[str, ...]  # every specifier that the locator must find
    problem: str  # why the file was read only in part
    # What its locator must know of it, such as its package and the names that it adds.
    declares: tuple[str, ...] = ()


class _StoredSummary(Record, frozen=True):
    form_modules: tuple[str, ...]  # where the classes of its terms are defined
    terms: Raw
    definitions: dict[str, Definition]
    scopes: dict[str, dict[str, int]]
    stars: tuple[int, ...]
    deprecations: dict[str, Deprecation]


_SUMMARY_DECODER = msgpack.Decoder(_StoredSummary)
_POSITIONS_DECODER = msgpack.Decoder(Positions)


def encode(facts: Facts) -> tuple[bytes, bytes]:
    """The summary and the positions, apart, because other files load only the first."""
    summary = facts.summary
    modules = sorted({form.__module__ for form in set(map(type, summary.terms))})
    table = Raw(msgpack.encode(summary.terms))
    stored = _StoredSummary(
        tuple(modules),
        table,
        summary.definitions,
        summary.scopes,
        summary.stars,
        summary.deprecations,
    )
    return _pack(stored), _pack(facts.positions)


def decode_summary(blob: bytes) -> Summary:
    stored = _SUMMARY_DECODER.decode(decompress(blob))
    table = _table_decoder(stored.form_modules)(stored.terms)
    return Summary(table, stored.definitions, stored.scopes, stored.stars, stored.deprecations)


def decode_positions(blob: bytes) -> Positions:
    return _POSITIONS_DECODER.decode(decompress(blob))


def _pack(record: Record) -> bytes:
    return compress(msgpack.encode(record))


@cache
def _table_decoder(form_modules: tuple[str, ...]) -> Callable[[Raw], list[terms.Term]]:
    forms = [form for name in form_modules for form in _forms_in(name)]
    any_form: Any = reduce(or_, forms)
    return msgpack.Decoder(list[any_form]).decode


def _forms_in(module_name: str) -> list[type[terms.Term]]:
    # Stored bytes must never decide that a new package runs.
    if module_name.partition(".")[0] not in sys.modules:
        raise LookupError(f"no loaded language has the terms of {module_name}")
    return [
        form
        for form in vars(import_module(module_name)).values()
        if isinstance(form, type) and issubclass(form, terms.Term)
        if form.__module__ == module_name
    ]
