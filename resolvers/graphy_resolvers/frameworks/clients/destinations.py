"""Which routes, of all that the estate serves, a request may reach.

`fetch("/api/orders")` surely reaches the route of its own project. `get(BASE + "/orders")` may
reach that of any service whose path is, or ends in, `/orders`. One to `https://example.com` none.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from graphy_resolvers.binding import rulebook
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.served import EVERY_MEMBER, Address
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.clients.sending import Client, Request
from graphy_resolvers.frameworks.written.strings import PASSED
from graphy_resolvers.kits import url_matching
from graphy_resolvers.kits.url_matching import Reached
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.kits.url_table import Table

_WITH_HOST = re.compile(r"(?:[a-z+\0]+:)?//(?P<host>[^/?#]*)(?P<path>.*)", re.DOTALL)
# A name without a dot is a service's, as Compose and Kubernetes give them.
_OWN_HOST = re.compile(
    r"(?:[^.]*|[\d.]+|.*\.(?:local|localhost|internal|svc|test)|[\0.]+)(?::[^.]*)?", re.DOTALL
)
_ONLY_HOST = re.compile(r"https?://[\w\0:-]+/?")
_PLACEHOLDER = re.compile(r"\{[^{}/]*\}|(?<=/):\w+")
_MOST_GUESSES = 6
_MANY_RIVALS = 3


class Outcome(NamedTuple):
    routes: dict[str, bool]  # by id, whether each is surely reached
    awaits_caller: bool = False  # its function is passed what tells the route
    url: str = ""  # if it reaches none: its path, after a hole if its base is not known
    is_unserved: bool = False  # that path is meant for a service that we read
    is_complete: bool = True  # it can reach no other route
    has_rivals: bool = False  # what is passed may as well be the text of other routes' paths


class _Target(NamedTuple):
    path: str  # from a slash, with marks
    has_host: bool = False
    has_unknown_base: bool = False


def outcome(file: SourceFile, request: Request) -> Outcome:
    is_presumed = request.client is Client.PRESUMED
    urls = [url for url in request.urls if "/" in url or PASSED in url or not is_presumed]
    targets = [each for url in urls if (each := _target(url, request.client))]
    if not targets:
        return Outcome({})
    services = _services(file, request)
    pairs = [(method, each) for method in request.methods for each in dict.fromkeys(targets)]
    found = [_whole(_own_routes(file), method, each, request.client) for method, each in pairs]
    if not any(each.routes for each in found):
        found = [_whole(services, method, each, request.client) for method, each in pairs]
    if not any(each.routes for each in found):
        found = [_by_ending(services, method, each, request.client) for method, each in pairs]
    routes = {route.id: route for each in found for route in each.routes}
    if not routes and (roots := _roots_of_others(file, services, request)):
        return Outcome(dict.fromkeys(roots, False))
    is_complete = bool(routes) and all(each.is_complete for each in found if each.routes)
    is_open = any(PASSED in each.path for each in targets) and not _is_specific(found, pairs)
    if is_open and (routes or any(_may_be_completed(services, each) for each in targets)):
        return Outcome({}, awaits_caller=True)
    has_rivals = bool(routes) and _has_rivals(services, pairs)
    is_sure = (
        len(routes) == 1
        and not has_rivals
        and any(
            each.is_sure and _is_for_own_service(file, request, target, each.routes[0])
            for each, (_, target) in zip(found, pairs, strict=True)
        )
    )
    unserved = "" if routes else _unserved(services, request, targets)
    shown = max(targets, key=lambda each: len(each.path))
    url = unserved or (HOLE if shown.has_unknown_base else "") + shown.path
    return Outcome(
        dict.fromkeys(routes, is_sure), False, url, bool(unserved), is_complete, has_rivals
    )


def _roots_of_others(file: SourceFile, services: list[Table], request: Request) -> list[str]:
    """`post("http://" + address)` is for a service that takes that method at its root."""
    if "GET" in request.methods or not all(map(_ONLY_HOST.fullmatch, request.urls)):
        return []
    return [
        route.id
        for each in services
        for route in each.routes
        if route.pattern.path == "/" and route.method in request.methods
        if route.project != file.unit.place.corpus
    ]


def _target(url: str, client: Client) -> _Target | None:
    """None for another's host."""
    url = _PLACEHOLDER.sub(HOLE, re.split(r"[?#]", url, maxsplit=1)[0])
    if with_host := _WITH_HOST.match(url.replace(PASSED, HOLE)):
        if client is not Client.IN_PROCESS and not _OWN_HOST.fullmatch(with_host["host"]):
            return None
        path = url[with_host.start("path") :]
        is_open = with_host["host"].endswith(HOLE)
        ending = url[-1] if is_open and not path else ""
        return _Target(_tidied(path or f"/{ending}"), has_host=True, has_unknown_base=is_open)
    path = url.lstrip(HOLE + PASSED)
    if not path:
        return _Target(f"/{PASSED if PASSED in url else HOLE}", has_unknown_base=True)
    is_relative = not path.startswith("/") and client is not Client.IN_PROCESS
    return _Target(_tidied("/" + path.removeprefix("./")), False, is_relative or path != url)


def _tidied(path: str) -> str:
    path = re.sub(f"[{HOLE}{PASSED}]+", lambda marks: max(marks[0]), path)
    return re.sub("/+", "/", path)


def _services(file: SourceFile, request: Request) -> list[Table]:
    services = file.shared(_all_services, [])
    if request.client is Client.IN_PROCESS:
        own = (file.unit.place.member, file.ev.family)
        return [e for e in services if (e.routes[0].member, e.routes[0].language) == own]
    visits_pages = request.client is Client.BROWSER
    return [each for each in services if visits_pages or not each.routes[0].is_page]


def _own_routes(file: SourceFile) -> list[Table]:
    """Those that a test sets up for itself."""
    routes = rulebook.of_file(file.ev, file.unit).served_by_test(file)
    return [Table(route.address for route in routes)] if routes else []


def _all_services(file: SourceFile) -> list[Table]:
    by_service: dict[object, list[Address]] = {}
    for each in file.ev.addresses(EVERY_MEMBER):
        if not each.is_of_test:
            key = (each.member, each.language, each.service, each.is_page)
            by_service.setdefault(key, []).append(each)
    return [Table(routes) for routes in by_service.values()]


def _whole(services: list[Table], method: str, target: _Target, client: Client) -> Reached:
    path = target.path.replace(PASSED, HOLE)
    found = [each.reached(method, path) for each in services]
    # A hole right after the text may be a query.
    if path.endswith(HOLE) and not path.endswith(f"/{HOLE}") and not _has_sure(found):
        found += [each.reached(method, path[:-1]) for each in services]
    if client is not Client.IN_PROCESS or target.has_unknown_base:
        takes_any = client is Client.BROWSER and not target.has_unknown_base
        found = [e._replace(routes=_plausible(e.routes, method, path, takes_any)) for e in found]
    else:  # a route that refuses the method does not run
        found = [
            e._replace(routes=[r for r in e.routes if url_matching.takes(r, method)]) for e in found
        ]
    together = _together([each for each in found if each.routes])
    is_caught = together.routes and all(map(_takes_slashes, together.routes))
    if client in (Client.IN_PROCESS, Client.BROWSER) or not is_caught:
        return together
    # A front end's `/api/{rest}` only passes requests on, where a service has the routes of `/api`.
    others = [each for each in services if together.routes[0] not in each.routes]
    is_proxy = any(each.has_first_segment(path) for each in others)
    return Reached([]) if is_proxy else together


def _has_sure(found: list[Reached]) -> bool:
    return any(each.is_sure for each in found)


def _by_ending(services: Iterable[Table], method: str, target: _Target, client: Client) -> Reached:
    if client not in (Client.CONFIGURED, Client.PRESUMED) and not target.has_unknown_base:
        return Reached([])
    path = target.path.replace(PASSED, HOLE)
    endings = [path, path.removesuffix("/"), path.removesuffix(HOLE), f"{path}/"]
    for ending in dict.fromkeys(endings):
        found = [route for each in services for route in each.reached(method, HOLE + ending).routes]
        found = [route for route in found if url_matching.begins_alike(route.pattern, ending)]
        found = [route for route in found if not _takes_slashes(route)]
        spelled = [url_matching.spelled_segments(route.pattern, ending) for route in found]
        best = [route for route, count in zip(found, spelled, strict=True) if count == max(spelled)]
        fewest = min((route.pattern.path.count("/") for route in best), default=0)
        if shortest := [route for route in best if route.pattern.path.count("/") == fewest]:
            return Reached(shortest if len(shortest) <= _MOST_GUESSES else [])
    return Reached([])


def _plausible(routes: list[Address], method: str, path: str, takes_any: bool) -> list[Address]:
    """Nothing is guessed for a hole. And a route that takes any path says nothing of where code
    means to send, unless it is a browser's."""
    return [
        each
        for each in routes
        if url_matching.takes(each, method)
        if _takes_slashes(each) or url_matching.fills_only_parameters(each.pattern, path)
        if takes_any or url_matching.spelled_segments(each.pattern, path)
    ]


def _together(found: list[Reached]) -> Reached:
    """Of several services. A catch-all counts only if none has a route of its own for the path."""
    if len(found) > 1:
        found = [each for each in found if not all(map(_takes_all, each.routes))] or found
        found = [each for each in found if each.is_sure] or found
    routes = [route for each in found for route in each.routes]
    is_sure = len(found) == 1 and found[0].is_sure
    return Reached(routes, is_sure, is_complete=all(each.is_complete for each in found))


def _takes_all(route: Address) -> bool:
    return route.pattern.is_open or _takes_slashes(route)


def _takes_slashes(route: Address) -> bool:
    return any(part.takes_slashes for part in route.pattern.parts if not isinstance(part, str))


def _is_specific(found: list[Reached], pairs: list[tuple[str, _Target]]) -> bool:
    """Whether what is passed only fills the parameters of the routes that fit."""
    fits = [
        url_matching.fills_only_parameters(route.pattern, target.path.replace(PASSED, HOLE))
        and not _takes_all(route)
        for each, (_, target) in zip(found, pairs, strict=True)
        for route in each.routes
    ]
    return bool(fits) and all(fits)


def _has_rivals(services: list[Table], pairs: list[tuple[str, _Target]]) -> bool:
    """`/reports/${kind}` fits `/reports/{id}`, but also `/reports/daily` and many like it."""
    rivals = {
        route.id
        for method, target in pairs
        if PASSED in target.path
        for each in services
        for route in each.fitting_loosely(method, target.path.replace(PASSED, HOLE))
    }
    return len(rivals) >= _MANY_RIVALS


def _may_be_completed(services: Iterable[Table], target: _Target) -> bool:
    """As `/api` and then a parameter may, where routes begin so."""
    stem, _, rest = target.path.partition(PASSED)
    if not stem.strip("/"):
        return True
    path = target.path.replace(PASSED, HOLE)
    if not rest.strip(f"/{PASSED}{HOLE}"):
        return any(stem in route.pattern.path for each in services for route in each.routes)
    return HOLE not in stem and any(each.fitting_loosely(ANY_METHOD, path) for each in services)


def _is_for_own_service(
    file: SourceFile, request: Request, target: _Target, route: Address
) -> bool:
    if target.has_unknown_base or request.methods == [ANY_METHOD] or not route.is_sure:
        return False
    if request.client is Client.IN_PROCESS:
        return True
    place = file.unit.place
    is_own = (route.member, route.language, route.project) == (
        place.member,
        file.ev.family,
        place.corpus,
    )
    return is_own and not target.has_host and request.client in (Client.PLAIN, Client.BROWSER)


def _unserved(services: list[Table], request: Request, targets: list[_Target]) -> str:
    """Only where some route begins alike, and no hole could stand for a route's own text."""
    if request.methods == [ANY_METHOD]:
        return ""
    paths = [each.path.replace(PASSED, HOLE) for each in targets]
    for path, target in zip(paths, targets, strict=True):
        near = [each for each in services if each.has_first_segment(path)]
        loose = [e for each in near for e in each.reached(request.methods[0], path).routes]
        is_open = any(
            url_matching.takes(e, request.methods[0]) and not _takes_all(e) for e in loose
        )
        is_told = HOLE not in "".join(path.split("/")[:3]) and not target.has_unknown_base
        if near and is_told and not is_open and not target.has_host:
            return path
    return ""
