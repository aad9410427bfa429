"""What one site comes to: edges, each with its rule, or a label with its reason."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
from graphy_producers.ids import node_id
from graphy_resolvers.binding import evidence, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    External,
    Function,
    Instance,
    ModuleValue,
    Unknown,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def, Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics


class Edge(NamedTuple):
    dst: str
    edge_type: f.EdgeType
    rule: str
    is_sure: bool = True
    implicit: bool = False
    receiver: str = ""  # the id of the receiver's class
    is_exact: bool = False  # no subclass can take the call


class Outcome(NamedTuple):
    edges: tuple[Edge, ...]
    literal: str | None = None
    # If set, the site is a label, perhaps as well as edges for its other arms.
    reason: Reason | None = None


_NO_USE = Outcome(())
_UNKNOWN_RECEIVER = Outcome((), None, reasons.UNKNOWN_RECEIVER)
_SILENT = f.IMPLICIT | f.OPTIONAL  # sites that give no label
Closures = (
    frozenset[tuple[str, str]] | None
)  # the nested functions that a site may call; None for all of them


def outcome(ev: Semantics, unit: Unit, edge_type: f.EdgeType, term: int, flags: int) -> Outcome:
    name = evidence.naming_term(ev, unit, term)
    naming = unit.terms[name]
    # The receiver comes first, so that a loop is entered at its slot and gone round once in full.
    receivers = ev.value(unit, naming.base) if type(naming) is f.Member else v.NOTHING
    if (
        len(receivers) == 1
        and type(receivers[0]) is Unknown
        and type(unit.terms[term]) is not f.First
    ):
        return _NO_USE if flags & _SILENT else _UNKNOWN_RECEIVER
    denoted = ev.denoted(unit, term)
    if (
        edge_type == f.CALLS
        and type(naming) is f.Apply
        and not all(isinstance(a, Class) for a in ev.value(unit, naming.base))
    ):
        denoted = v.UNKNOWN  # a table of handlers can be changed from anywhere
    if not denoted:
        denoted = (
            Unknown(
                reasons.UNKNOWN_RECEIVER if type(naming) is f.Member else reasons.UNKNOWN_VALUE
            ),
        )
    closures: Closures = None
    if len(denoted) == 1 and type(denoted[0]) in (Unknown, External):
        rule = ""
    elif type(naming) is f.Member and evidence.is_own_scope(unit, naming.base):
        rule = "scope"
    elif len(receivers) == 1:
        rule, closures = evidence.by_receiver(receivers), ev.closures_in_reach(unit, term)
    else:
        rule = (
            "import"
            if edge_type == f.IMPORTS and isinstance(naming, f.LanguageTerm)
            else evidence.of_term(ev, unit, name)
        )
        if edge_type == f.CALLS:
            closures = ev.closures_in_reach(unit, term)
    question = (
        denoted,
        edge_type,
        flags,
        rule,
        closures,
    )  # many sites in many files ask the same one
    return ev.get(ev.outcomes, question, _NO_USE, _outcome, ev, *question)


def of_value(ev: Semantics, denoted: Value, edge_type: f.EdgeType, rule: str) -> Outcome:
    """Of a use that a framework makes, and no site spells."""
    question = (denoted, edge_type, 0, rule, None)
    return ev.get(ev.outcomes, question, _NO_USE, _outcome, ev, *question)


def _outcome(
    ev: Semantics, denoted: Value, edge_type: f.EdgeType, flags: int, rule: str, closures: Closures
) -> Outcome:
    if len(denoted) == 1 and isinstance(first := denoted[0], v.Composite) and first.shape == v.EACH:
        if edge_type == f.IMPORTS and ev.imports_files:
            each = [
                edge
                for part in first.parts
                for edge in _outcome(ev, part, edge_type, flags, rule, closures).edges
            ]
            return Outcome(tuple(dict.fromkeys(each)))
        return Outcome(
            tuple([Edge(dst, edge_type, rule) for part in first.parts for dst in targets(ev, part)])
        )
    if edge_type == f.CALLS and not ev.runs_code(denoted):
        edge_type = f.REFERENCES
    site = _Site(ev, edge_type, flags, rule, closures)
    for atom in denoted:
        site.reach(atom)
    if (
        edge_type == f.CALLS
        and not ev.calls_fallbacks
        and (rule == "value" or site.is_through_variable)
    ):
        site.demote_fallbacks()
    return site.finish(len(denoted))


class _Site:
    def __init__(
        self, ev: Semantics, edge_type: f.EdgeType, flags: int, rule: str, closures: Closures
    ) -> None:
        self.ev = ev
        self.edge_type = edge_type
        self.flags = flags
        self.rule = rule
        self.edges: list[Edge] = []
        self.misses: list[tuple[str | None, Reason]] = []
        self.arms: set[object] = set()
        self.is_through_variable = False
        self.closures_in_reach = closures

    def reach(self, atom: Atom) -> None:
        """Takes one of the things that the site's name denotes."""
        if isinstance(atom, ModuleValue):
            self._module(atom)
        elif not isinstance(atom, (Function, Variable, Class)):
            self._value(atom, self.rule, True)
        elif self.edge_type in (f.REFERENCES, f.IMPORTS):
            self._mention(atom)
        elif not isinstance(atom, Class) and self._holds_the_target(atom):
            self._through(atom)
        else:
            self._use(atom, self.rule, True)

    def _module(self, atom: ModuleValue) -> None:
        ev = self.ev
        if self.flags & f.QUALIFIER:
            return
        name, files = ev.module(atom.key)
        places = [ev.place(file) for file in files if ev.unit(file)]
        if self.edge_type == f.CALLS or not places:
            reason = (
                reasons.UNKNOWN_VALUE
                if places
                else reasons.UNREADABLE
                if files
                else reasons.NAMESPACE_PACKAGE
            )
            self.misses.append((name, reason))
            return
        self.arms.add(atom)
        for dst in dict.fromkeys(node_id(place.corpus, "module", place.dotted) for place in places):
            self.edges.append(Edge(dst, self.edge_type, self.rule))

    def _holds_the_target(self, atom: Function | Variable) -> bool:
        if isinstance(atom, Function):
            return self._is_read_by_calling(atom)
        return atom.definition.fact.kind in (
            "",
            "var",
            "type",
        )  # after `f = wrap(f)`, the node is still a function

    def _is_read_by_calling(self, atom: Function) -> bool:
        return atom.receiver is not None and self.ev.is_getter(atom)

    def _mention(self, atom: Function | Variable | Class) -> None:
        if (
            isinstance(atom, Function)
            and self.edge_type == f.REFERENCES
            and self._is_read_by_calling(atom)
        ):
            self._edge(atom, f.CALLS, "property", True, implicit=True)
        else:
            self._edge(atom, self.edge_type, self.rule, True)
        unit = atom.definition.unit
        if self.edge_type == f.IMPORTS and self.ev.imports_files and not unit.is_prelude:
            self.edges.append(
                Edge(node_id(unit.place.corpus, "module", unit.place.dotted), f.IMPORTS, self.rule)
            )

    def _through(self, atom: Function | Variable) -> None:
        """The name is a variable or a property. The site uses it, and calls or extends what it holds."""
        definition = atom.definition
        if definition.unit.is_prelude:
            self._edge(atom, self.edge_type, self.rule, True)
            return
        held = self.ev.held((atom,))
        self.is_through_variable = True
        if definition.id and definition.fact.flags & f.CONSTANT and not any(map(_has_a_name, held)):
            self._edge(atom, self.edge_type, self.rule, True)
            return
        if definition.id:
            is_getter = isinstance(atom, Function)
            kind, rule = (f.CALLS, "property") if is_getter else (f.REFERENCES, self.rule)
            self.edges.append(self._made(atom, kind, rule, True, is_getter))
        # Anyone may assign another value to a member, and a subclass may override it.
        is_fixed = atom.receiver is None or (
            len(held) == 1 and self._is_sibling(held[0], definition)
        )
        for each in held or v.UNKNOWN:
            self._value(each, "value", is_fixed)

    @staticmethod
    def _is_sibling(atom: Atom, variable: Def) -> bool:
        """`__radd__ = __add__` is only another name for a method."""
        return (
            isinstance(atom, Function)
            and atom.definition.fact.parent == variable.fact.parent
            and not variable.fact.flags & f.FIELD
        )

    def _value(self, atom: Atom, rule: str, is_sure: bool) -> None:
        if isinstance(atom, (Function, Class, Variable)):
            self._use(atom, rule, is_sure)
        elif isinstance(atom, External):
            if not self.flags & f.QUALIFIER or atom.reason not in reasons.SETTLED:
                self.misses.append((None if atom.is_instance else atom.literal, atom.reason))
        elif isinstance(atom, Unknown):
            self.misses.append((atom.literal, atom.reason))
        elif (
            isinstance(atom, v.Composite) and atom.shape == v.TYPE and self.edge_type == f.INHERITS
        ):
            for each in atom.parts[0]:
                self._value(
                    Class(each.definition) if isinstance(each, Instance) else each, rule, is_sure
                )
        elif self.edge_type in (f.CALLS, f.DECORATES) and not self.flags & f.IMPLICIT:
            called = [each for each in self.ev.functions_of(atom) if each.definition.id]
            for function in called:
                self._edge(function, f.CALLS, "protocol", is_sure, implicit=True)
            if not called:
                self.misses.append((None, reasons.UNKNOWN_VALUE))

    def _has_escaped(self, definition: Def) -> bool:
        is_closure = definition.fact.flags & f.CAPTURES and self.closures_in_reach is not None
        return bool(is_closure) and (definition.unit.key, definition.key) not in (
            self.closures_in_reach or ()
        )

    def _use(self, atom: Function | Variable | Class, rule: str, is_sure: bool) -> None:
        if (
            isinstance(atom, Function)
            and self.edge_type == f.CALLS
            and self._has_escaped(atom.definition)
        ):
            self.misses.append((None, reasons.UNKNOWN_VALUE))
            return
        if isinstance(atom, Class) and atom.mode != v.EXACT:
            is_sure = is_sure and atom.mode == v.RECEIVER
        self._edge(atom, self.edge_type, rule, is_sure)
        if isinstance(atom, Class) and self.edge_type in (f.CALLS, f.DECORATES):
            found = self.ev.constructors(atom)
            is_sure = is_sure and not any(isinstance(each, Unknown) for each in found)
            for each in found:
                if (
                    isinstance(each, Function)
                    and each.definition.id
                    and not each.definition.unit.is_prelude
                ):
                    self.edges.append(self._made(each, f.CALLS, "constructor", is_sure, True))

    def _edge(
        self,
        atom: Function | Variable | Class,
        kind: f.EdgeType,
        rule: str,
        is_sure: bool,
        implicit: bool = False,
    ) -> None:
        definition = atom.definition
        if definition.unit.is_prelude:
            self._value(self.ev.outside_name(definition), rule, is_sure)
        elif definition.id:
            self.arms.add(definition.id)
            self.edges.append(self._made(atom, kind, rule, is_sure, implicit))
        elif definition.fact.flags & f.GENERATED:
            self.misses.append(
                (definition.unit.place.dotted_of(definition.fact.path), reasons.GENERATED)
            )
        elif kind != f.REFERENCES:  # a lambda or the like, whose code belongs to the node around it
            self.misses.append((None, reasons.UNKNOWN_VALUE))

    def _made(
        self,
        atom: Function | Variable | Class,
        kind: f.EdgeType,
        rule: str,
        is_sure: bool,
        implicit: bool,
    ) -> Edge:
        if self.flags & f.IMPLICIT:
            builds = rule == "constructor" or atom.definition.fact.flags & f.CONSTRUCTOR
            implicit, rule = True, "constructor" if builds else "protocol"
        receiver = None if isinstance(atom, Class) else atom.receiver
        if not isinstance(receiver, (Class, Instance)) or not receiver.definition.id:
            return Edge(atom.definition.id, kind, rule, is_sure, implicit)
        is_exact = receiver.mode == v.EXACT or self.rule == "super"
        return Edge(
            atom.definition.id, kind, rule, is_sure, implicit, receiver.definition.id, is_exact
        )

    def demote_fallbacks(self) -> None:
        """A value that may be any function at all calls none in particular. It still depends on those it names."""
        if not self.flags & f.IMPLICIT and any(
            reason not in reasons.SETTLED for _, reason in self.misses
        ):
            self.edges = [
                e._replace(edge_type=f.REFERENCES) if not e.implicit else e for e in self.edges
            ]

    def finish(self, denoted: int) -> Outcome:
        misses = self.misses
        edges = list(dict.fromkeys(self.edges))
        if len(self.arms) + bool(misses) > 1:
            # The one variable through which several things are called is itself used for certain.
            is_one_variable = denoted == 1 and edges[0].dst not in self.arms
            edges = [
                e if is_one_variable and e is edges[0] else e._replace(is_sure=False) for e in edges
            ]
        if len(edges) > 1:
            edges = _merged(edges)
        if not misses or self.flags & _SILENT:
            return Outcome(tuple(edges))
        literal, reason = next(
            (miss for miss in misses if miss[1] not in reasons.SETTLED), misses[0]
        )
        return Outcome(tuple(edges), literal, reason)


def _has_a_name(atom: Atom) -> bool:
    if isinstance(atom, External):
        return not atom.is_instance and not atom.is_opaque
    if isinstance(atom, v.Composite) and atom.shape == v.TYPE:
        return any(isinstance(each, Instance) and each.definition.id for each in atom.parts[0])
    return isinstance(atom, (Function, Class)) and bool(atom.definition.id)


def _merged(edges: list[Edge]) -> list[Edge]:
    """One row for each target. Receivers of several classes rule no override out."""
    by_target: dict[tuple[str, str, bool], Edge] = {}
    for edge in edges:
        first = by_target.setdefault(key := (edge.dst, edge.edge_type, edge.implicit), edge)
        if first != edge:
            receiver = first.receiver if first.receiver == edge.receiver else ""
            is_exact = first.is_exact and edge.is_exact
            by_target[key] = first._replace(
                receiver=receiver, is_exact=is_exact, is_sure=first.is_sure and edge.is_sure
            )
    return list(by_target.values())


def targets(ev: Semantics, value: Value) -> list[str]:
    """The ids of the definitions that a value names."""
    named = [atom.definition for atom in value if isinstance(atom, (Function, Variable, Class))]
    return [
        definition.id for definition in named if definition.id and not definition.unit.is_prelude
    ]
