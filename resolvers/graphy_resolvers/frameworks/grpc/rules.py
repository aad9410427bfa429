"""The edges: from a client to the rpc, from the rpc to its server, and to messages and fields."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers import proto as p
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.edge_rules import FIELD, RPC
from graphy_resolvers.binding.roles import GENERATED
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.grpc import naming, servers
from graphy_resolvers.frameworks.grpc.things import Role, Thing
from graphy_resolvers.frameworks.grpc.tracer import ProtoTracer
from graphy_resolvers.languages.proto import names

_MESSAGE = "message"
_TAKING_FIELDS = ("python", "typescript")  # as keywords, or as the keys of an object


def _add_rows(file: BoundFile) -> None:
    place = file.unit.place
    if file.ev.family not in naming.NAMINGS or place.role == GENERATED:
        return
    if place.file.endswith("Grpc.java"):  # it is generated, though no comment says so
        return
    rows, tracer = _Rows(file), ProtoTracer(file.ev)
    in_handlers: dict[str, ProtoTracer] = {}
    for handler in servers.in_file(file, tracer):
        rows.add_handler(handler)
        if file.ev.family == "typescript" and handler.function.unit is file.unit:
            in_handlers[handler.function.key] = ProtoTracer(file.ev, handler.rpc)
    for site in file.positions.sites:
        if site.edge_type is not f.IMPORTS and not site.flags & f.IMPLICIT:
            rows.add_site(site, in_handlers.get(site.owner, tracer).of_term(file.unit, site.term))
    file.drop_labels(rows.explained)


class _Rows:
    def __init__(self, file: BoundFile) -> None:
        self._file = file
        self._added: set[tuple[str, str, int]] = set()
        self.explained: list[f.Site] = []

    def add_handler(self, handler: servers.Handler) -> None:
        """Each repo of a tenant may have a node for the rpc, and clients that call that one."""
        file, function = self._file, handler.function
        is_sure = not function.unit.place.is_test and not function.fact.flags & f.IS_TEST
        for rpc in names.namesakes(file.ev, handler.rpc):
            self._add(rpc.id, function, handler.at, function.fact.name, is_sure, RPC)
        if function.unit is file.unit:
            carried = naming.request_of(file.ev, handler.rpc)
            for each in (*carried, *naming.response_of(file.ev, handler.rpc)):
                if message := each.definition:
                    self._add(function.key, message, handler.at, message.fact.name)

    def add_site(self, site: f.Site, things: Sequence[Thing]) -> None:
        is_call, is_sure = site.edge_type is f.CALLS, len(things) == 1
        for thing in things:
            used = thing.definition if is_call and thing.role is Role.RPC else thing.named
            if used:
                self._add(site.owner, used, site, site.text, is_sure)
                self.explained.append(site)
            elif thing.role is Role.MISSING and thing.definition and is_sure:
                self._add_missing(site.owner, thing.definition, thing.name, site, site.text)
            if is_call and thing.definition and self._file.ev.family in _TAKING_FIELDS:
                self._add_arguments(site, thing, thing.definition, is_sure)

    def _add_arguments(self, site: f.Site, callee: Thing, definition: Def, is_sure: bool) -> None:
        is_field = callee.named is not None and callee.named.fact.kind == p.FIELD
        if callee.role is Role.RPC:
            messages = [each.definition for each in naming.request_of(self._file.ev, definition)]
            given = [item for each in site.arguments[:1] for item in each.items or ()]
        elif callee.role is Role.MESSAGE and not is_field and not callee.wrappers:
            messages = [definition]
            given = [*site.arguments, *(x for each in site.arguments for x in _entries(each))]
        else:
            return
        for message in filter(None, messages):
            self._add_entries(site.owner, message, given, is_sure)

    def _add_entries(
        self, owner: str, message: Def, entries: Sequence[f.Expression], is_sure: bool
    ) -> None:
        """`Cart(user_id=7, item={"sku": 1})` uses three fields."""
        for entry in entries:
            if not entry.keyword:
                self._add_entries(owner, message, entry.items or (), is_sure)  # an item of a list
            elif not entry.keyword.isidentifier():
                continue
            elif not (found := naming.in_message(self._file.ev, message, entry.keyword)):
                name = naming.likely_field(entry.keyword)
                self._add_missing(owner, message, name, entry, entry.keyword)
            elif found.named:
                self._add(owner, found.named, entry, entry.keyword, is_sure)
                if found.definition:
                    self._add_entries(owner, found.definition, entry.items or (), is_sure)

    def _add(
        self, owner: str, used: Def, at: Placed, text: str, is_sure: bool = True, rule: str = ""
    ) -> None:
        if (owner, used.id, at.line) in self._added:
            return
        self._added.add((owner, used.id, at.line))
        rule = rule or {p.RPC: RPC, p.FIELD: FIELD}.get(used.fact.kind, _MESSAGE)
        edge_type = f.CALLS if rule == RPC else f.REFERENCES
        self._file.add_edge(
            owner, used.id, at, rule=rule, text=text, edge_type=edge_type, is_sure=is_sure
        )

    def _add_missing(self, owner: str, holder: Def, name: str, at: Placed, text: str) -> None:
        literal = f"{names.full_name(holder)}.{name}"
        self._file.add_outside_use(owner, literal, reasons.NO_SUCH_MEMBER, at, text)


def _entries(argument: f.Expression) -> Sequence[f.Expression]:
    """Of an object that is passed whole."""
    return () if argument.keyword else argument.items or ()


RULES = Rules(files=(_add_rows,))
