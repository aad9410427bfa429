"""The Python API. The methods of an `Estate` are functions that the verbs declare."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from graphy import registry
from graphy.features.eat.verbs import eat
from graphy.features.history.verbs import bloodhound
from graphy.features.memory.verbs import note
from graphy.query.estate import OpenEstate, StrPath

if TYPE_CHECKING:
    from graphy.features.check import verbs as check_verbs
    from graphy.features.draw import verbs as draw_verbs
    from graphy.features.eat import verbs as eat_verbs
    from graphy.features.eat.results import EatResult
    from graphy.features.explore import verbs as explore_verbs
    from graphy.features.health import verbs as health_verbs
    from graphy.features.history import verbs as history_verbs
    from graphy.features.impact import verbs as impact_verbs
    from graphy.features.lookup import verbs as lookup_verbs
    from graphy.features.memory import verbs as memory_verbs
    from graphy.features.routes import verbs as routes_verbs
    from graphy.features.sql import verbs as sql_verbs
    from graphy.features.upgrade import verbs as upgrade_verbs
    from graphy.features.walks import verbs as walks_verbs
    from graphy.query.table import SqlResult

__all__ = ["Estate", "Export", "bloodhound", "eat", "note", "open", "open_export"]

Others = ParamSpec("Others")
Returned = TypeVar("Returned")


def open(path: StrPath = ".", *, on_stale: str = "refresh", tenant_id: str | None = None) -> Estate:
    """The estate at or above `path`."""
    return Estate(path, on_stale=on_stale, tenant_id=tenant_id)


def open_export(location: StrPath) -> Export:
    """What `Estate.export` published, in a folder or at `s3://BUCKET/PREFIX`."""
    return Export(location)


class Export:
    """Each query reads the export as it is then."""

    def __init__(self, location: StrPath) -> None:
        self.location = os.fspath(location)

    def sql(self, query: str) -> SqlResult:
        """One read-only SELECT."""
        from graphy.features.export.query import sql

        return sql(self.location, query)


def _method(
    function: Callable[Concatenate[OpenEstate, Others], Returned],
) -> Callable[Concatenate[Estate, Others], Returned]:
    """`hunt(estate, text)` becomes `Estate.hunt(self, text)`."""

    @wraps(function)
    def method(self: Estate, /, *args: Others.args, **kwargs: Others.kwargs) -> Returned:
        return function(self._opened, *args, **kwargs)

    signature = inspect.signature(function)
    first, *others = signature.parameters.values()
    self = inspect.Parameter("self", first.kind)
    vars(method)["__signature__"] = signature.replace(parameters=[self, *others])
    method.__module__, method.__qualname__ = __name__, f"Estate.{function.__name__}"
    return method


class Estate:
    """Every answer first checks the code, and by default updates the estate if that has changed."""

    def __init__(
        self, path: StrPath = ".", *, on_stale: str = "refresh", tenant_id: str | None = None
    ) -> None:
        self._opened = OpenEstate(path, on_stale=on_stale, tenant_id=tenant_id)

    @property
    def root(self) -> Path:
        return self._opened.root

    def eat(self) -> EatResult:
        """Updates the estate now, with its remembered options."""
        return eat(self.root)

    if TYPE_CHECKING:  # what `_add_methods` adds, for type checkers, which cannot see it
        blast = _method(impact_verbs.blast)
        check = _method(check_verbs.check)
        descend = _method(walks_verbs.descend)
        draw = _method(draw_verbs.draw)
        explain = _method(lookup_verbs.explain)
        explore = _method(explore_verbs.explore)
        export = _method(sql_verbs.export)
        health = _method(health_verbs.health)
        history = _method(history_verbs.history)
        hunt = _method(lookup_verbs.hunt)
        lightning = _method(memory_verbs.lightning)
        observe = _method(impact_verbs.observe)
        routes = _method(routes_verbs.routes)
        showcase = _method(draw_verbs.showcase)
        sql = _method(sql_verbs.sql)
        tests = _method(impact_verbs.tests)
        traversals = _method(walks_verbs.traversals)
        upgrade = _method(upgrade_verbs.upgrade)
        walk = _method(walks_verbs.walk)
        watch = _method(eat_verbs.watch)


def _add_methods() -> None:
    for verb in registry.load_all().values():
        for function in verb.methods:
            setattr(Estate, function.__name__, _method(function))


_add_methods()
