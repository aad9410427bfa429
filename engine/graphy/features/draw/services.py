"""A repo's services, and the requests and RPCs between them.

A service is a folder with a project file or a Dockerfile, less the services inside it.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from graphy.build import languages
from graphy.store.own import Definition, Own, Use
from graphy_resolvers.binding import edge_rules
from graphy_resolvers.kits.folders import joined, upward

_TELLING_NOTHING = ("src", "app", "main")


class RemoteCall(NamedTuple):
    client: Definition
    server: Definition  # a route, or the function that serves an RPC
    is_sure: bool


def remote_calls(own: Own) -> list[RemoteCall]:
    """Of product code."""
    found = dict.fromkeys(_remote_calls(own))
    return [each for each in found if not each.client.is_test and not each.server.is_test]


def _remote_calls(own: Own) -> Iterator[RemoteCall]:
    uses = [each for each in own.uses if each.dst in own.nodes and each.src in own.nodes]
    of_rpcs = [each for each in uses if each.rule == edge_rules.RPC and each.edge_type == "calls"]
    served_by: dict[str, list[Use]] = {}
    for use in of_rpcs:
        served_by.setdefault(use.src, []).append(use)
    for use in uses:
        if use.rule == edge_rules.REQUEST:
            yield RemoteCall(own.nodes[use.src], own.nodes[use.dst], use.is_firm)
    # A server's function may be a client too. Only the rpc in between is in a schema's file.
    for use in [each for each in of_rpcs if _is_schema(own.nodes[each.dst])]:
        for onward in served_by.get(use.dst, ()):
            is_sure = use.is_firm and onward.is_firm
            yield RemoteCall(own.nodes[use.src], own.nodes[onward.dst], is_sure)


def _is_schema(node: Definition) -> bool:
    return node.kind == "rpc"


def by_file(own: Own, modules: list[Definition], calls: list[RemoteCall]) -> dict[str, str]:
    """Each file's service. One folder may hold a server and its front end, in two languages."""
    found = _folders(own, [module.file for module in modules])
    family_of = {module.file: languages.family_of(module.language) for module in modules}
    mixed = {
        (found[each.client.file], family_of[each.client.file])
        for each in calls
        if found[each.client.file] == found[each.server.file]
        if family_of[each.client.file] != family_of[each.server.file]
    }
    return {
        file: joined(folder, "client") if (folder, family_of[file]) in mixed else folder
        for file, folder in found.items()
    }


def _folders(own: Own, files: list[str]) -> dict[str, str]:
    """By file. Where no folder above a file has a project file, its top folder counts."""

    @cache
    def is_project(folder: str) -> bool:
        paths = (joined(folder, name) for name in own.entries(folder))
        return any(
            languages.platforms_of_project_file(path) or path.endswith("Dockerfile")
            for path in paths
        )

    found = {}
    for file in files:
        folder = posixpath.dirname(file)
        found[file] = next(filter(is_project, upward(folder)), folder.partition("/")[0])
    return found


def name_of(folder: str, modules: list[Definition]) -> str:
    telling = [name for name in folder.split("/") if name and name not in _TELLING_NOTHING]
    return telling[-1] if telling else modules[0].dotted.partition(".")[0]
