"""From the things that a name denotes to the edges of one use of it.

    handler = ship if paid else remind
    handler()

The call denotes the variable `handler`. It surely refers to that variable, and it may call either
function. Had one arm been unknown, the use would be a label as well.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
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
from graphy_resolvers.binding.world import Def, module_id

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

SILENT = f.IMPLICIT | f.OPTIONAL  # the flags of sites that give no label
_APPLYING = (f.CALLS, f.DECORATES)
# After `f = wrap(f)` the node is still a function, and a call of it is a call of that node.
_KINDS_OF_HOLDER = ("", "var", "type")

# The nested functions that a site may call, each as its file's key and its own. None for all.
Closures: TypeAlias = frozenset[tuple[str, str]] | None
_Named: TypeAlias = Function | Variable | Class


class Use(f.Record, frozen=True):
    """All that matters about a site, besides what it denotes."""

    edge_type: f.EdgeType
    flags: int
    rule: str
    closures: Closures


class Edge(f.Record, frozen=True):
    dst: str
    edge_type: f.EdgeType
    rule: str
    is_sure: bool = True
    implicit: bool = False
    receiver: str = ""  # the id of the receiver's class
    is_exact: bool = False  # no subclass can take the call


class Outcome(f.Record, frozen=True):
    edges: tuple[Edge, ...]
    literal: str | None = None
    reason: Reason | None = None  # if set, the use is a label, perhaps as well as edges


class _Miss(NamedTuple):
    """An arm that gave no edge."""

    reason: Reason
    literal: str | None = None


_UNKNOWN_VALUE = _Miss(reasons.UNKNOWN_VALUE)


class Reacher:
    """Works out the outcome of one use."""

    def __init__(self, ev: Semantics, use: Use) -> None:
        self._ev = ev
        self._use = use
        self._edges: list[Edge] = []
        self._misses: list[_Miss] = []
        self._alternatives: set[object] = set()  # the targets, of which a run reaches one
        self._is_through_variable = False

    def outcome(self, denoted: Value) -> Outcome:
        for atom in denoted:
            self._add_denoted(atom)
        if self._is_call_of_any_function():
            self._edges = [
                edge if edge.implicit else f.replace(edge, edge_type=f.REFERENCES)
                for edge in self._edges
            ]
        edges = self._with_certainty(list(dict.fromkeys(self._edges)), denoted)
        if len(edges) > 1:
            edges = _merged(edges)
        if not self._misses or self._use.flags & SILENT:
            return Outcome(tuple(edges))
        miss = self._unsettled_miss() or self._misses[0]
        return Outcome(tuple(edges), miss.literal, miss.reason)

    def _unsettled_miss(self) -> _Miss | None:
        """The first arm that could be a node for all we know."""
        return next((miss for miss in self._misses if miss.reason not in reasons.SETTLED), None)

    def _is_call_of_any_function(self) -> bool:
        """Such a call calls no function in particular, though it depends on those that it names."""
        use = self._use
        if use.edge_type is not f.CALLS or use.flags & f.IMPLICIT or self._ev.calls_fallbacks:
            return False
        is_of_value = use.rule == "value" or self._is_through_variable
        return is_of_value and self._unsettled_miss() is not None

    def _with_certainty(self, edges: list[Edge], denoted: Value) -> list[Edge]:
        """Where there are alternatives, each edge is only possible."""
        arms = len(self._alternatives) + (1 if self._misses else 0)
        if arms < 2:
            return edges
        doubted = [f.replace(edge, is_sure=False) for edge in edges]
        # The one variable through which several things are called is itself used for certain.
        if len(denoted) == 1 and edges[0].dst not in self._alternatives:
            doubted[0] = edges[0]
        return doubted

    # What the name itself denotes

    def _add_denoted(self, atom: Atom) -> None:
        use = self._use
        if isinstance(atom, ModuleValue):
            self._add_module(atom)
        elif isinstance(atom, v.Composite) and atom.shape == v.STANDS_IN:
            for named in atom.parts[0]:
                self._add_denoted(named)
        elif not isinstance(atom, (Function, Variable, Class)):
            self._add_value(atom, use.rule, is_sure=True)
        elif use.edge_type is f.REFERENCES or use.edge_type is f.IMPORTS:
            self._add_mention(atom)
        elif not isinstance(atom, Class) and self._holds_the_target(atom):
            self._add_holder(atom)
        else:
            self._add_target(atom, use.rule, is_sure=True)

    def _add_module(self, atom: ModuleValue) -> None:
        ev, use = self._ev, self._use
        if use.flags & f.QUALIFIER:
            return
        module = ev.module(atom.key)
        places = [ev.place(file) for file in module.files if ev.unit(file)]
        if not places:
            reason = reasons.UNREADABLE if module.files else reasons.NAMESPACE_PACKAGE
            self._misses.append(_Miss(reason, module.name))
        elif use.edge_type is f.CALLS:
            self._misses.append(_Miss(reasons.UNKNOWN_VALUE, module.name))
        else:
            self._alternatives.add(atom)
            for dst in dict.fromkeys(map(module_id, places)):
                self._edges.append(Edge(dst, use.edge_type, use.rule))

    def _add_mention(self, atom: _Named) -> None:
        use = self._use
        if use.edge_type is f.REFERENCES and self._is_getter(atom):
            self._add_edge(atom, f.CALLS, "property", is_sure=True, implicit=True)
        else:
            self._add_edge(atom, use.edge_type, use.rule, is_sure=True)
        unit = atom.definition.unit
        if use.edge_type is f.IMPORTS and self._ev.imports_files and not unit.is_prelude:
            self._edges.append(Edge(module_id(unit.place), f.IMPORTS, use.rule))

    def _holds_the_target(self, atom: Function | Variable) -> bool:
        if isinstance(atom, Function):
            return self._is_getter(atom)
        return atom.definition.fact.kind in _KINDS_OF_HOLDER

    def _is_getter(self, atom: _Named) -> bool:
        return isinstance(atom, Function) and atom.receiver is not None and self._ev.is_getter(atom)

    def _add_holder(self, holder: Function | Variable) -> None:
        """A variable or a property. The site uses it, and calls or extends what it holds."""
        use, definition = self._use, holder.definition
        if definition.unit.is_prelude:
            self._add_edge(holder, use.edge_type, use.rule, is_sure=True)
            return
        held = self._ev.held((holder,))
        self._is_through_variable = True
        if definition.id and definition.fact.flags & f.CONSTANT and not any(map(_has_a_name, held)):
            self._add_edge(holder, use.edge_type, use.rule, is_sure=True)
            return
        if definition.id and isinstance(holder, Function):
            self._edges.append(self._edge(holder, f.CALLS, "property", True, implicit=True))
        elif definition.id:
            self._edges.append(self._edge(holder, f.REFERENCES, use.rule, True, implicit=False))
        # Anyone may assign another value to a member, and a subclass may override it.
        is_fixed = holder.receiver is None or _is_other_name_of_method(definition, held)
        for atom in held or v.UNKNOWN:
            self._add_value(atom, "value", is_fixed)

    # What is used in the end

    def _add_value(self, atom: Atom, rule: str, is_sure: bool) -> None:
        use = self._use
        if isinstance(atom, (Function, Class, Variable)):
            self._add_target(atom, rule, is_sure)
        elif isinstance(atom, External):
            if not use.flags & f.QUALIFIER or atom.reason not in reasons.SETTLED:
                self._misses.append(_Miss(atom.reason, None if atom.is_instance else atom.literal))
        elif isinstance(atom, Unknown):
            self._misses.append(_Miss(atom.reason, atom.literal))
        elif isinstance(atom, v.Composite) and atom.shape == v.TYPE and use.edge_type is f.INHERITS:
            for each in atom.parts[0]:
                base = Class(each.definition) if isinstance(each, Instance) else each
                self._add_value(base, rule, is_sure)
        elif use.edge_type in _APPLYING and not use.flags & f.IMPLICIT:
            self._add_call_of_object(atom, is_sure)

    def _add_call_of_object(self, callee: Atom, is_sure: bool) -> None:
        methods = [each for each in self._ev.functions_of(callee) if each.definition.id]
        for method in methods:
            self._add_edge(method, f.CALLS, "protocol", is_sure, implicit=True)
        if not methods:
            self._misses.append(_UNKNOWN_VALUE)

    def _add_target(self, atom: _Named, rule: str, is_sure: bool) -> None:
        edge_type = self._use.edge_type
        if isinstance(atom, Function) and edge_type is f.CALLS and self._is_out_of_reach(atom):
            self._misses.append(_UNKNOWN_VALUE)
            return
        if isinstance(atom, Class) and atom.mode == v.OPEN:  # it may be a subclass
            is_sure = False
        self._add_edge(atom, edge_type, rule, is_sure)
        if isinstance(atom, Class) and edge_type in _APPLYING:
            self._add_constructors(atom, is_sure)

    def _is_out_of_reach(self, function: Function) -> bool:
        closures, definition = self._use.closures, function.definition
        if closures is None or not definition.fact.flags & f.CAPTURES:
            return False
        return (definition.unit.key, definition.key) not in closures

    def _add_constructors(self, cls: Class, is_sure: bool) -> None:
        found = self._ev.constructors(cls)
        is_sure = is_sure and not any(isinstance(each, Unknown) for each in found)
        for each in found:
            if isinstance(each, Function) and _is_node(each.definition):
                self._edges.append(self._edge(each, f.CALLS, "constructor", is_sure, implicit=True))

    def _add_edge(
        self, atom: _Named, edge_type: f.EdgeType, rule: str, is_sure: bool, implicit: bool = False
    ) -> None:
        """Or a miss, if the definition is no node."""
        definition = atom.definition
        if definition.unit.is_prelude:
            self._add_value(self._ev.outside_name(definition), rule, is_sure)
        elif definition.id:
            self._alternatives.add(definition.id)
            self._edges.append(self._edge(atom, edge_type, rule, is_sure, implicit))
        elif definition.fact.flags & f.GENERATED:
            dotted = definition.unit.place.dotted_of(definition.fact.path)
            self._misses.append(_Miss(reasons.GENERATED, dotted))
        elif edge_type is not f.REFERENCES:
            self._misses.append(_UNKNOWN_VALUE)  # a lambda's code belongs to the node around it

    def _edge(
        self, atom: _Named, edge_type: f.EdgeType, rule: str, is_sure: bool, implicit: bool
    ) -> Edge:
        definition = atom.definition
        if self._use.flags & f.IMPLICIT:
            builds = rule == "constructor" or definition.fact.flags & f.CONSTRUCTOR
            rule = "constructor" if builds else "protocol"
            implicit = True
        receiver = None if isinstance(atom, Class) else atom.receiver
        if not isinstance(receiver, (Class, Instance)) or not receiver.definition.id:
            return Edge(definition.id, edge_type, rule, is_sure, implicit)
        is_exact = receiver.mode == v.EXACT or self._use.rule == "super"
        receiver_id = receiver.definition.id
        return Edge(definition.id, edge_type, rule, is_sure, implicit, receiver_id, is_exact)


def _is_node(definition: Def) -> bool:
    return bool(definition.id) and not definition.unit.is_prelude


def _is_other_name_of_method(variable: Def, held: Value) -> bool:
    """As in `__radd__ = __add__`."""
    if len(held) != 1 or not isinstance(method := held[0], Function):
        return False
    is_in_same_class = method.definition.fact.parent == variable.fact.parent
    return is_in_same_class and not variable.fact.flags & f.FIELD


def _has_a_name(atom: Atom) -> bool:
    if isinstance(atom, External):
        return not atom.is_instance and not atom.is_opaque
    if isinstance(atom, v.Composite) and atom.shape == v.TYPE:
        return any(isinstance(each, Instance) and each.definition.id for each in atom.parts[0])
    return isinstance(atom, (Function, Class)) and bool(atom.definition.id)


def _merged(edges: list[Edge]) -> list[Edge]:
    """One row for each target. Receivers of several classes rule no override out."""
    by_target: dict[object, Edge] = {}
    for edge in edges:
        target = (edge.dst, edge.edge_type, edge.implicit)
        first = by_target.setdefault(target, edge)
        if first != edge:
            by_target[target] = f.replace(
                first,
                receiver=first.receiver if first.receiver == edge.receiver else "",
                is_exact=first.is_exact and edge.is_exact,
                is_sure=first.is_sure and edge.is_sure,
            )
    return list(by_target.values())
