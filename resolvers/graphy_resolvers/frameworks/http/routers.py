"""Routers that hold endpoints and are mounted on one another, as most frameworks' are.

    const orders = Router();          // a router
    orders.get("/:id", show);         // an endpoint of it
    app.use("/orders", orders);       // a mount

together serve `GET /orders/{id}`. A router is known by the call that makes it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from graphy_resolvers.binding.routes import Route, Step
from graphy_resolvers.binding.url_shapes import Pattern
from graphy_resolvers.frameworks.http.handlers import Handler
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits.url_patterns import HOLE, joined

_MOST_WAYS = 20
_MAX_DEPTH = 12


class Order(Enum):
    """Which of a router's endpoints its middleware runs for."""

    ALL = auto()
    LATER = auto()  # those that are added after it
    EARLIER = auto()


class Router(NamedTuple):
    key: Hashable
    is_app: bool = False
    made_from: Mount | None = None  # as a group is
    is_stand_in: bool = False  # for one that a function is given by a caller that was not seen
    prefix: str = ""

    @property
    def root(self) -> Router:
        return self.made_from.parent.root if self.made_from else self


class Mount(NamedTuple):
    parent: Router
    call: WrittenCall
    prefix: str = ""
    steps: tuple[Step, ...] = ()
    is_sure: bool = False  # even if it is made under a condition


class Endpoint(NamedTuple):
    router: Router
    call: WrittenCall
    method: str
    path: str
    handler: Handler
    steps: tuple[Step, ...] = ()
    name: str = ""


class Hook(NamedTuple):
    call: WrittenCall
    steps: tuple[Step, ...]
    prefix: str = ""  # below its router's
    order: Order = Order.ALL

    def runs_for(self, added: WrittenCall) -> bool:
        if self.order is Order.ALL or added.file.unit is not self.call.file.unit:
            return True
        is_later = added.position >= self.call.position
        return added.scope != self.call.scope or is_later == (self.order is Order.LATER)


_Added = TypeVar("_Added", Endpoint, Mount)


class _Way(NamedTuple):
    """From an application down to an endpoint."""

    path: str
    steps: tuple[Step, ...]
    is_sure: bool
    top: Router


class Wiring:
    """All that a framework's files register, gathered in any order."""

    def __init__(self) -> None:
        self._endpoints: dict[Hashable, Endpoint] = {}
        self._mounts: dict[Hashable, dict[Hashable, Mount]] = {}
        self._hooks: dict[Hashable, dict[Hashable, Hook]] = {}

    def add(self, endpoint: Endpoint) -> None:
        key = (endpoint.call.key, endpoint.router.key, endpoint.method, endpoint.path)
        self._endpoints.setdefault(key, endpoint)

    def mount(self, router: Router, mount: Mount) -> None:
        """A group is mounted with all of the router that it was made from."""
        mounts = self._mounts.setdefault(router.root.key, {})
        mounts.setdefault((mount.call.key, mount.parent.key, mount.prefix), mount)

    def hook(self, router: Router, hook: Hook) -> None:
        self._hooks.setdefault(router.key, {}).setdefault(
            (hook.call.key, hook.prefix, hook.steps), hook
        )

    def routes(
        self,
        framework: str,
        parse: Callable[[str], Pattern],
        is_tried_in_order: bool,
        keeps_last_slash: bool,
    ) -> Iterator[Route]:
        for endpoint in _less_stand_ins(list(self._endpoints.values()), lambda each: each.router):
            call, handler = endpoint.call, endpoint.handler
            steps = (*endpoint.steps, *handler.wrappers)
            start = _Way(endpoint.path, steps, not call.is_conditional, endpoint.router)
            for way in self._ways(endpoint.router, call, start, 0):
                has_slash = keeps_last_slash and endpoint.path == "/"
                yield Route(
                    framework=framework,
                    method=endpoint.method,
                    pattern=parse(way.path.rstrip("/") + "/" if has_slash else way.path),
                    name=endpoint.name,
                    home=call.file.unit,
                    at=call.position,
                    handler=handler.named,
                    steps=way.steps,
                    is_sure=way.is_sure and HOLE not in way.path,
                    is_tried_in_order=is_tried_in_order and self._is_in_one_file(endpoint, way),
                    service=_name_of(way.top) if way.top.is_app else call.file.unit.place.corpus,
                    inline=handler.inline,
                )

    def _is_in_one_file(self, endpoint: Endpoint, way: _Way) -> bool:
        """The order of routes in several files is that of their mounts, which is not kept."""
        return way.top.key == endpoint.router.root.key

    def _ways(self, router: Router, added: WrittenCall, below: _Way, depth: int) -> list[_Way]:
        """A router that is mounted nowhere that we see may be so by code that we cannot follow."""
        hooks = [each for each in self._hooks.get(router.key, {}).values() if each.runs_for(added)]
        path = joined("", below.path)
        steps = [s for hook in hooks if _is_under(path, hook.prefix) for s in hook.steps]
        here = _Way(
            joined(router.prefix, below.path), (*steps, *below.steps), below.is_sure, router
        )
        mounts = [router.made_from] if router.made_from else self._mounts_of(router)
        found = []
        mounts = mounts if depth < _MAX_DEPTH else []
        for mount in mounts[:_MOST_WAYS]:
            is_sure = here.is_sure and (mount.is_sure or not mount.call.is_conditional)
            up = _Way(joined(mount.prefix, here.path), (*mount.steps, *here.steps), is_sure, router)
            found += self._ways(mount.parent, mount.call, up, depth + len(mounts))
        return found[:_MOST_WAYS] or [here._replace(is_sure=here.is_sure and router.is_app)]

    def _mounts_of(self, router: Router) -> list[Mount]:
        mounts = self._mounts.get(router.key, {}).values()
        others = [each for each in mounts if each.parent.root.key != router.key]
        others = _less_stand_ins(others, lambda each: each.parent)
        # As in `if base != "" { mount(base) } else { mount("/") }`, where the base is a setting.
        known = [each for each in others if each.prefix.strip("/") != HOLE]
        is_either = known and len(known) < len(others)
        return [each._replace(is_sure=True) for each in known] if is_either else others


def _less_stand_ins(added: Sequence[_Added], router_of: Callable[[_Added], Router]) -> list[_Added]:
    """A function is read by itself too. That counts only if no caller gave it a real router."""
    real = {each.call.key for each in added if not router_of(each).root.is_stand_in}
    return [e for e in added if e.call.key not in real or not router_of(e).root.is_stand_in]


def _name_of(app: Router) -> str:
    """It must not change when lines move, so the applications of one file count as one."""
    return str(app.key[0] if isinstance(app.key, tuple) else app.key)


def _is_under(path: str, prefix: str) -> bool:
    wanted, pieces = prefix.strip("/*").split("/"), path.strip("/").split("/")
    if wanted == [""]:
        return True
    pairs = zip(wanted, pieces, strict=False)
    return len(wanted) <= len(pieces) and all(a == b or a[:1] in ":{*" for a, b in pairs)
