"""Reads the calls that register routes, and follows routers into the functions that get them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding.routes import Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.url_shapes import ANY_METHOD, Pattern
from graphy_resolvers.frameworks.http.handlers import Handler, handler_of, steps_of
from graphy_resolvers.frameworks.http.routers import Endpoint, Mount, Router, Wiring
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, all_calls
from graphy_resolvers.frameworks.written.lexical import Function
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import NO_NAMES, Names

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_MAX_DEPTH = 10
_MAX_ENTERED = 3000


class Group(NamedTuple):
    """A router that is made from another."""

    prefix: str = ""
    steps: tuple[Step, ...] = ()


class Dialect(NamedTuple):
    """How one framework's routers are made and used."""

    name: str
    parse: Callable[[str], Pattern]
    made: Callable[[WrittenCall], Router | None]
    """The router that a call of the framework makes from nothing."""
    spellings: frozenset[str]
    """Of such calls. A file with none of these, nor of the methods below, is not read."""
    methods: Mapping[str, Callable[[Walker, Router, WrittenCall], None]]
    groups: Mapping[str, Callable[[WrittenCall], Group | None]] = {}
    """Any other method gives back its own router."""
    of_routers: Names = NO_NAMES
    """The methods of its types, which tell that a parameter is a router."""
    of_apps: Names = NO_NAMES
    """Those of them that only an application has."""
    is_tried_in_order: bool = False
    keeps_last_slash: bool = False
    """Whether `/` under the prefix `/orders` is `/orders/`."""


class Walker:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.wiring = Wiring()
        self._given: dict[f.Expression, Router] = {}  # what the parameters of callbacks stand for
        self._entered: list[f.Body] = []
        self._entries_left = _MAX_ENTERED
        # By call and caller. The caller is kept too, so that its id stays its own.
        self._routers: dict[object, tuple[list[Router], WrittenCall | None]] = {}

    def read_files(self, asker: SourceFile, framework: str) -> None:
        dialect = self.dialect
        names = {*dialect.spellings, *dialect.methods, *dialect.groups}
        for file in asker.importers_of(framework, with_tests=False):
            file.ev.link(file.unit, framework)
            # JavaScript may give an application's maker any name.
            if framework in file.unit.links or file.ev.uses(file.unit, names):
                self.read(sorted(all_calls(file), key=lambda call: call.position))

    def routes(self) -> list[Route]:
        dialect = self.dialect
        return list(
            self.wiring.routes(
                dialect.name, dialect.parse, dialect.is_tried_in_order, dialect.keeps_last_slash
            )
        )

    def read(self, calls: Iterable[WrittenCall]) -> None:
        for call in calls:
            if call.site.edge_type is not f.CALLS:
                continue
            method = self.dialect.methods.get(call.name)
            routers = self.receivers_of(call) if method else []
            if method and routers:
                for router in routers:
                    method(self, router, call)
            else:
                self._follow_routers_into(call)

    def call_back(self, function: Function, call: WrittenCall, router: Router) -> None:
        """Reads a function that the framework calls with a router."""
        given = f.Expression(f.NO_TERM, 0, len(self._given))
        self._given[given] = router
        self._enter(function.entered_by(call, [call.result.inner(given)]))

    def _follow_routers_into(self, call: WrittenCall) -> None:
        passed = [each for each in call.positional if each.expression.form in (f.NAME, f.CALL)]
        if not (passed or call.site.callee) or not follow.own_functions(call):
            return
        for function in follow.functions(call.callee):
            entered = function.entered_by(call)
            if any(map(self.routers_in, entered.arguments)):
                self._enter(entered)

    def _enter(self, function: Function) -> None:
        is_too_much = len(self._entered) > _MAX_DEPTH or not self._entries_left
        if is_too_much or function.body in self._entered:
            return
        self._entries_left -= 1
        self._entered.append(function.body)
        self.read(function.calls())
        self._entered.pop()

    def receivers_of(self, call: WrittenCall) -> list[Router]:
        """Kept, since each step of a long chain asks for all before it."""
        key = (call.key, id(call.caller))
        if key not in self._routers:
            self._routers[key] = [], call.caller
            self._routers[key] = self.routers_in(call.receiver) or self._stand_in(call), call.caller
        routers, _ = self._routers[key]
        return routers

    def _stand_in(self, call: WrittenCall) -> list[Router]:
        dialect = self.dialect
        if made := dialect.made(call):  # such as a function that adds to the default router
            return [made]
        if not call.receiver or not call.is_of(dialect.of_routers):
            return []
        key = (call.file.unit.key, call.scope, call.receiver.expression.name)
        return [Router(key, is_app=call.is_of(dialect.of_apps), is_stand_in=True)]

    def routers_in(self, written: Written | None) -> list[Router]:
        if not written or written.expression.string:
            return []
        found: dict[object, Router] = {}
        for source in follow.sources(written):
            if call := source.as_call():
                found |= {router.key: router for router in self._made_by(call)}
            elif given := self._given.get(source.expression):
                found[given.key] = given
        return list(found.values())

    def _made_by(self, call: WrittenCall) -> list[Router]:
        if made := self.dialect.made(call):
            return [made]
        parents = self.receivers_of(call)
        grouping = self.dialect.groups.get(call.name)
        group = grouping(call) if grouping and parents else None
        return [child_of(each, call, group) for each in parents] if group else parents

    def add(
        self,
        router: Router,
        call: WrittenCall,
        methods: Iterable[str],
        paths: Iterable[str],
        handler: Handler,
        steps: tuple[Step, ...] = (),
        name: str = "",
    ) -> None:
        for path in paths:
            for method in methods:
                self.wiring.add(Endpoint(router, call, method, path, handler, steps, name))

    def add_chain(
        self, router: Router, call: WrittenCall, methods: list[str], paths: list[str], first: int
    ) -> None:
        """From the argument `first` on, the last is the handler and the others run before it."""
        chain = call.positional[first:]
        handler = handler_of(chain[-1] if chain else None)
        self.add(router, call, methods, paths, handler, steps_of(chain[:-1]))

    def mount_all(
        self, parent: Router, call: WrittenCall, prefixes: list[str], routers: list[Router]
    ) -> None:
        """A loop over a table of paths and routers gives as many of each, which go in pairs."""
        is_table = len(prefixes) == len(routers)
        for position, router in enumerate(routers):
            own_prefixes = [prefixes[position]] if is_table else prefixes
            for prefix in own_prefixes:
                self.wiring.mount(router, Mount(parent, call, prefix))


def rules_of(dialect: Dialect, framework: str) -> Rules:
    def of_repo(file: SourceFile) -> list[Route]:
        walker = Walker(dialect)
        walker.read_files(file, framework)
        return walker.routes()

    return Rules(routes=(of_repo,), routes_of_test=(partial(of_test, dialect),))


def of_test(dialect: Dialect, file: SourceFile) -> list[Route]:
    """What the test registers itself, not what the product's functions do for it."""
    walker = Walker(dialect)
    calls = [call for call in all_calls(file) if call.name in dialect.methods]
    walker.read(sorted(calls, key=lambda call: call.position))
    return walker.routes()


def child_of(parent: Router, call: WrittenCall, group: Group) -> Router:
    mount = Mount(parent, call, group.prefix, group.steps)
    return Router((parent.key, call.key, group.prefix), made_from=mount)


def paths_in(written: Written | None) -> list[str]:
    """Of one path, or of a list of them."""
    is_list = written is not None and written.expression.items is not None
    listed = follow.read_items(written) if is_list else [written]
    return [path for each in listed for path in strings.with_holes(each)]


def methods_in(written: Written | None) -> list[str]:
    """Of `"get"`, `http.MethodGet`, `RequestMethod.GET`, or a list of such."""
    if not written:
        return [ANY_METHOD]
    is_list = written.expression.items is not None
    listed = follow.read_items(written) if is_list else [written]
    found = [method for each in listed for method in strings.http_methods(each)]
    if not found or any(HOLE in each or strings.PASSED in each or each == "ALL" for each in found):
        return [ANY_METHOD]
    return found
