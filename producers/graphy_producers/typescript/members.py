"""The members of classes, interfaces and object types."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import jsdoc
from graphy_producers.typescript.expressions import use
from graphy_producers.typescript.functions import Context, function, place_overload
from graphy_producers.typescript.scopes import Body, Field, Holder, Receiver
from graphy_producers.typescript.walk import FUNCTIONS, Walk, unwrapped

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_PROPERTIES = frozenset({"public_field_definition", "field_definition", "property_signature"})
_FLAGS = {"?": t.MAY_BE_ABSENT, "abstract": f.ABSTRACT}
_SIGNATURES = {"call_signature": t.CALL, "construct_signature": t.NEW}


class _Property(NamedTuple):
    """A property as it is written: `static readonly name?: annotation = source`."""

    node: Node
    name_node: Node
    name: str
    space: str
    flags: int
    is_readonly: bool
    annotation: Node | None
    source: Node | None

    @property
    def is_constant(self) -> bool:
        """A constructor may still set a `readonly` field that starts without a value."""
        if self.node.type == "property_signature":
            return True
        return self.is_readonly and bool(self.source or self.space)


def _flags_among(tokens: set[str]) -> int:
    return sum(flag for token, flag in _FLAGS.items() if token in tokens)


def decorate(w: Walk, decorators: list[Node]) -> None:
    for decorator in decorators:
        node = first_part(decorator)
        is_call = node is not None and node.type == "call_expression"
        callee = node.child_by_field_name("function") if node and is_call else None
        if node and callee:
            start, text = len(w.sites), w.brief(callee)
            w.expr(node)
            for site in w.sites[start:]:
                if site.edge_type is f.CALLS and site.text == text:
                    w.sites.append(f.replace(site, edge_type=f.DECORATES))
                    break
        elif node:
            use(w, node, f.DECORATES)


class Members:
    """Fills the scope of the present owner: a class, interface, object type or object literal."""

    def __init__(self, w: Walk, receiver: Receiver, shared_home: Hashable = None) -> None:
        self.w = w
        self.key = w.owner
        self.receiver = receiver
        self.entries = w.entries(self.key)
        self.is_named = bool(w.definitions[self.key].kind)
        # The arms of one type alias share the nodes of their properties.
        self.shared_home = shared_home

    def add_all(self, body: Node | None) -> None:
        w = self.w
        if not body:
            return
        decorators: list[Node] = []
        for node in parts(body):
            kind = node.type
            if kind == "decorator":
                decorators.append(node)
                continue
            doc = w.comment_before((decorators[0] if decorators else node).start_byte)
            decorators += node.children_by_field_name("decorator")
            if kind in _METHODS:
                self.method(node, doc, decorators)
            elif kind in _PROPERTIES:
                self._property(node, doc, decorators)
            elif kind in _SIGNATURES:
                key = self._earlier(_SIGNATURES[kind]) or w.anonymous(f.FUNCTION)
                self.entries[_SIGNATURES[kind]] = w.defined(key)
                function(w, node, key, Context(receiver=self.receiver))
            elif kind == "index_signature":
                w.type(node.child_by_field_name("index_type"))
                value = w.type(node.child_by_field_name("type"))
                self.entries[t.INDEX] = w.defined(w.anonymous(f.VARIABLE, value=value))
            else:
                code = node.child_by_field_name("body") if kind == "class_static_block" else node
                with w.receiving(self._receiver_in(f.STATIC_SPACE)):
                    w.statement(code)
            decorators = []

    def method(
        self, node: Node, doc: str, decorators: list[Node], expected: int = f.NO_TERM
    ) -> None:
        w = self.w
        name_node = node.child_by_field_name("name")
        if not name_node:
            return
        tokens = {child.type for child in node.children}
        space = f.STATIC_SPACE if tokens & {"static", "static get"} else ""
        name = self.name(name_node)
        is_constructor = name == "constructor" and self.is_named and not space
        entry = t.CONSTRUCTOR if is_constructor else space + name
        is_accessor = bool(tokens & {"get", "set", "static get"})
        flags = _flags_among(tokens)
        if is_accessor:
            flags |= f.PROPERTY
        if is_constructor:
            flags |= f.CONSTRUCTOR
        earlier = self._earlier(entry)
        if earlier and not is_accessor:  # an overload
            key = earlier
        else:
            key = self.define(f.FUNCTION, "method", name, space, flags)
        if "set" not in tokens or not earlier:
            self.entries[entry] = w.defined(key)
        place_overload(w, key, name_node, node, doc, node.child_by_field_name("body"))
        with w.owned_by(key):
            decorate(w, decorators)
        on_property = self._parameter_property if is_constructor else None
        context = Context(expected, receiver=self._receiver_in(space), on_property=on_property)
        function(w, node, key, context, doc)

    def name(self, node: Node) -> str:
        if node.type == "computed_property_name":
            self.w.expr(node)
        return self.w.key_name(node)

    def define(self, sort: f.Sort, kind: str, name: str, space: str = "", flags: int = 0) -> str:
        home = self.shared_home if sort == f.VARIABLE and self.shared_home else (self.key, space)
        return self.w.define_node(sort, kind, name, home, flags, self.key)

    def _earlier(self, entry: str) -> str | None:
        key = self.w.key_of(self.entries.get(entry, f.NO_TERM))
        if not key:
            return None
        earlier = self.w.definitions[key]
        return key if earlier.parent == self.key and earlier.sort == f.FUNCTION else None

    def _receiver_in(self, space: str) -> Receiver:
        if not space:
            return self.receiver
        term = self.w.term(f.SelfType(self.key))
        self.w.holders[term] = Holder(self.key, space)
        return self.receiver._replace(term=term)

    def _parameter_property(self, name: Node, whole: Node, value: int) -> None:
        w = self.w
        key = self.define(f.VARIABLE, "var", w.text(name), flags=f.FIELD | f.ANNOTATED)
        w.amend(key, value=value)
        w.place(key, name, whole)
        self.entries[w.text(name)] = w.defined(key)

    def _property(self, node: Node, doc: str, decorators: list[Node]) -> None:
        name_node = node.child_by_field_name("name") or node.child_by_field_name("property")
        if not name_node:
            return
        tokens = {child.type for child in node.children}
        written = _Property(
            node=node,
            name_node=name_node,
            name=self.name(name_node),
            space=f.STATIC_SPACE if "static" in tokens else "",
            flags=_flags_among(tokens),
            is_readonly="readonly" in tokens,
            annotation=node.child_by_field_name("type"),
            source=node.child_by_field_name("value"),
        )
        held = unwrapped(written.source) if written.source else None
        if written.annotation and node.type == "property_signature":
            held = first_part(written.annotation)
        if held and (held.type in FUNCTIONS or held.type == "function_type"):
            self._function_property(written, held, doc, decorators)
        else:
            self._data_property(written, doc, decorators)

    def _function_property(
        self, written: _Property, held: Node, doc: str, decorators: list[Node]
    ) -> None:
        """`total = () => 0` and `total: () => number` are methods."""
        w = self.w
        key = self.define(f.FUNCTION, "method", written.name, written.space, written.flags)
        self.entries[written.space + written.name] = w.defined(key)
        w.place(key, written.name_node, written.node, doc, held.child_by_field_name("body"))
        with w.owned_by(key), w.receiving(self._receiver_in(written.space)):
            decorate(w, decorators)
            declared = w.type(written.annotation) if written.source else f.NO_TERM
            if declared:
                w.amend(key, value=declared, flags=written.flags | f.ANNOTATED)
            function(w, held, key, Context(declared, receiver=w.receiver), doc)

    def _data_property(self, written: _Property, doc: str, decorators: list[Node]) -> None:
        w, name, space, annotation = self.w, written.name, written.space, written.annotation
        if self.is_named or self.shared_home:
            flags = written.flags | f.CONSTANT if written.is_constant else written.flags
            key = self.define(f.VARIABLE, "var", name, space, flags)
        else:
            key = w.anonymous(f.VARIABLE, written.flags, name)
        self.entries[space + name] = w.defined(key)
        w.place(key, written.name_node, written.node, doc)
        with w.owned_by(key), w.receiving(self._receiver_in(space)):
            decorate(w, decorators)
            declared = w.type(annotation) if annotation else jsdoc.tags(w, doc).declared()
            start = len(w.sites)
            value = self._initial_value(written.source, declared)
            if not space:
                self._run_when_built(key, start)
        if not written.is_readonly:
            value = w.widened(value)
        if annotation or declared:
            w.amend(key, value=declared)
            w.add_flags(key, f.ANNOTATED)
        elif value == f.NOTHING or w.is_javascript:  # the assignments to it say what it holds
            fresh = Field(written.name_node, written.node, values=[], declared=[])
            w.fields.setdefault((Holder(self.key, space), name), fresh).values.append(value)
        else:
            w.amend(key, value=value)

    def _run_when_built(self, key: str, start: int) -> None:
        """Building an instance runs its fields' initialisers, so the class makes their calls."""
        sites = self.w.sites
        for site in sites[start:]:
            if site.owner == key and site.edge_type is f.CALLS:
                sites.append(f.replace(site, owner=self.key, flags=site.flags | f.IMPLICIT))

    def _initial_value(self, source: Node | None, declared: int) -> int:
        if not source:
            return f.NOTHING
        w = self.w
        outer = w.body
        w.body = Body(w, outer)
        value = w.expr(source, declared)
        w.body = outer
        return value
