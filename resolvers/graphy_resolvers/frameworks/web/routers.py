"""Routers that hold endpoints and are mounted on one another, as Flask's and FastAPI's are.

    orders = APIRouter(prefix="/orders")     # a router
    @orders.get("/{id}")                     # an endpoint of it
    app.include_router(orders, prefix="/v1") # a mount

together serve `GET /v1/orders/{id}`. A router is known by the call that makes it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from typing import NamedTuple

from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.routes import Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.url_shapes import Pattern
from graphy_resolvers.binding.values import Value
from graphy_resolvers.frameworks.web.table import is_test_module
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import WrittenCall, calls_named
from graphy_resolvers.kits.url_patterns import HOLE

_MOST_WAYS = 20
_MAX_DEPTH = 12


class Router(NamedTuple):
    key: Hashable
    is_app: bool
    prefix: str = ""
    name: str = ""
    steps: tuple[Step, ...] = ()
    is_sure: bool = True  # that it is one
    namespace: str = ""  # begins the default names of its resources


# An application that a function is handed. It is taken to be the repo's.
SOME_APP = Router("app", is_app=True)
PERHAPS_APP = SOME_APP._replace(is_sure=False)


class Mount(NamedTuple):
    parent: Router
    prefix: str = ""
    replaces_prefix: bool = False  # of the router that is mounted
    name: str | None = None  # in place of that router's
    steps: tuple[Step, ...] = ()
    is_sure: bool = True


class Endpoint(NamedTuple):
    router: Router
    method: str
    path: str
    name: str
    handler: Value
    call: WrittenCall
    steps: tuple[Step, ...] = ()


class _Way(NamedTuple):
    """From an application down to a router."""

    prefix: str
    names: tuple[str, ...]
    steps: tuple[Step, ...]
    is_sure: bool


class Wiring:
    """All that a framework's files register, gathered in any order."""

    def __init__(
        self, framework: str, join: Callable[[str, str], str], parse: Callable[[str], Pattern]
    ) -> None:
        self._framework, self._join, self._parse = framework, join, parse
        self.endpoints: list[Endpoint] = []
        self._mounts: dict[Hashable, list[Mount]] = {}
        self._hooks: dict[Hashable, list[Step]] = {}

    def mount(self, router: Router, mount: Mount) -> None:
        mounts = self._mounts.setdefault(router.key, [])
        if mount not in mounts:
            mounts.append(mount)

    def hook(self, router: Router, step: Step) -> None:
        """It runs for the router's endpoints, and for those of all that is mounted on it."""
        sure_step = step._replace(is_sure=step.is_sure and router.is_sure)
        self._hooks.setdefault(router.key, []).append(sure_step)

    def routes(self) -> Iterator[Route]:
        for endpoint in self.endpoints:
            call = endpoint.call
            while call.caller:  # a helper registers it
                call = call.caller
            if call.file.unit.place.origin != OWN:
                continue
            for way in self._ways(endpoint.router, 0):
                path = self._join(way.prefix, endpoint.path)
                yield Route(
                    framework=self._framework,
                    method=endpoint.method,
                    pattern=self._parse(path),
                    name=".".join(filter(None, [*way.names, endpoint.name])),
                    home=call.file.unit,
                    at=call.position,
                    handler=endpoint.handler,
                    steps=(*self._hooks.get(SOME_APP.key, ()), *way.steps, *endpoint.steps),
                    is_sure=way.is_sure and HOLE not in path and not call.is_conditional,
                )

    def _ways(self, router: Router, depth: int) -> list[_Way]:
        """A router that is mounted nowhere that we see may be so by code that we cannot follow."""
        steps = (*router.steps, *self._hooks.get(router.key, ()))
        mounts = self._mounts.get(router.key, []) if depth < _MAX_DEPTH else []
        found = [
            _Way(
                prefix=self._join(
                    self._join(way.prefix, mount.prefix),
                    "" if mount.replaces_prefix else router.prefix,
                ),
                names=(*way.names, router.name if mount.name is None else mount.name),
                steps=(*way.steps, *mount.steps, *steps),
                is_sure=way.is_sure and mount.is_sure,
            )
            for mount in mounts[:_MOST_WAYS]
            if mount.parent.key != router.key
            for way in self._ways(mount.parent, depth + len(mounts))
        ]
        alone = _Way(router.prefix, (router.name,), steps, router.is_app and router.is_sure)
        return found[:_MOST_WAYS] or [alone]


def files_to_read(file: SourceFile, framework: str) -> list[SourceFile]:
    """All that may register something, less the tests, whose routes are their own."""
    keys = file.importer_keys(framework)
    return file.files(k for k in keys if not (is_test_module(k) and file.ev.place(k).is_test))


def registering_calls(
    files: list[SourceFile], spellings: Collection[str], in_helpers: Collection[str]
) -> Iterator[WrittenCall]:
    """Those with these names. One of `in_helpers` whose path is a parameter comes once for each
    call of the function that it stands in."""
    helpers: dict[str, list[WrittenCall]] = {}
    for file in files:
        for call in calls_named(file, spellings):
            if call.name in in_helpers and call.scope and _has_passed_path(call):
                helpers.setdefault(file.definition(call.scope).fact.name, []).append(call)
            else:
                yield call
    for name, calls in helpers.items():
        uses = [use for file in files for use in calls_named(file, (name,))]
        for call in calls:
            helper = call.file.definition(call.scope)
            callers = [use for use in uses if helper in follow.own_functions(use)]
            yield from [call._replace(caller=use) for use in callers] or [call]


def _has_passed_path(call: WrittenCall) -> bool:
    """It may be a parameter, or an item of one."""
    path = call.argument(1 if call.name == "add_resource" else 0, "rule")
    return path is not None and not strings.known(path)
