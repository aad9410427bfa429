"""Vue's Options API: the object whose parts become the members of `this`.

    export default { props: { order: Order }, methods: { pay() { this.order.pay() } } }

`pay` is a method of the component, and `this.order` is an `Order`.
"""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.relocation import Point
from graphy_producers.syntax.trees import parts, parts_of_field
from graphy_producers.typescript import objects, terms
from graphy_producers.typescript.casing import camel_case, pascal_case
from graphy_producers.typescript.components.component import Component
from graphy_producers.typescript.components.translation import Mention
from graphy_producers.typescript.expressions import identifier
from graphy_producers.typescript.jsdoc_types import function_type, object_type
from graphy_producers.typescript.members import Members
from graphy_producers.typescript.scopes import Receiver
from graphy_producers.typescript.walk import Walk

_MAPPERS = ("mapState", "mapWritableState", "mapGetters", "mapActions")
_GIVERS_OF_STATE = ("setup", "asyncData", "data")


class Options:
    def __init__(self, component: Component) -> None:
        self._component = component
        self._w = component.w
        self._receiver = Receiver(component.instance, component.key)
        self.registered: dict[str, int] = {}
        """Its components, directives and filters, by the names that its template has for them."""

    def read(self, node: Node) -> int:
        w, component = self._w, self._component
        props = w.slot()  # `setup` may come before them
        w.call_depth += 1  # so that the component depends on each function in the object
        with w.owned_by(component.key):
            others = w.anonymous(f.CLASS)
            for item in parts(node):
                self._item(item, others, props)
        w.call_depth -= 1
        entries = w.entries(others)
        for name in _GIVERS_OF_STATE:
            if name in entries:
                component.state.append(w.term(f.Await(w.term(f.Call(entries[name])))))
        component.state.append(props)
        return w.defined(component.key)

    def _item(self, item: Node, others: str, props: int) -> None:
        w = self._w
        key = item.child_by_field_name("key") or item.child_by_field_name("name")
        if not key:
            is_shorthand = item.type == "shorthand_property_identifier"
            self._component.mixins.append(identifier(w, item) if is_shorthand else w.expr(item))
            return
        name, value = w.key_name(key), item.child_by_field_name("value")
        is_object = value is not None and value.type == "object"
        if value and is_object and name in ("methods", "computed"):
            self._members(value, are_getters=name == "computed")
        elif value and is_object and name == "watch":
            self._watchers(value)
        else:
            expected = f.NO_TERM
            if name == "setup":
                expected = object_type(w, {name: function_type(w, [props], f.NO_TERM)})
            with w.owned_by(others):
                objects.named_item(w, Members(w, self._receiver), item, key, expected)
            if value:
                self._note(name, value, w.entries(others).get(name, f.NO_TERM), props)

    def _members(self, node: Node, are_getters: bool) -> None:
        w, key = self._w, self._component.key
        members = Members(w, self._receiver)
        for item in parts(node):
            name_node = item.child_by_field_name("key") or item.child_by_field_name("name")
            value = item.child_by_field_name("value")
            if item.type == "shorthand_property_identifier":
                members.entries[w.text(item)] = identifier(w, item)
            elif not name_node:
                self._component.state += [_spread(w, each) for each in parts(item)]
            elif are_getters and value and value.type == "object":
                self._accessors(w.key_name(name_node), value)
            else:
                with w.receiving(self._receiver):
                    is_function = objects.named_item(w, members, item, name_node, f.NO_TERM)
                if is_function and are_getters:
                    self._mark_getter(w.entries(key)[w.key_name(name_node)])

    def _accessors(self, name: str, node: Node) -> None:
        """`total: { get() {}, set(value) {} }`."""
        w = self._w
        pair = w.holder(objects.literal(w, node, f.NO_TERM, name, self._component.instance))
        if pair and (getter := w.entries(pair.key).get("get")):
            w.entries(self._component.key)[name] = getter
            self._mark_getter(getter)

    def _mark_getter(self, function: int) -> None:
        key = self._w.key_of(function)
        if key and self._w.definitions[key].sort == f.FUNCTION:
            self._w.add_flags(key, f.PROPERTY)

    def _watchers(self, node: Node) -> None:
        w = self._w
        key = w.anonymous(f.CLASS, name="watch")
        with w.owned_by(key):
            members = Members(w, self._receiver)
            for item in parts(node):
                name = item.child_by_field_name("key") or item.child_by_field_name("name")
                value = item.child_by_field_name("value")
                if name and value and value.type == "object":  # `{ handler() {}, deep: true }`
                    objects.literal(w, value, f.NO_TERM, w.key_name(name), self._component.instance)
                elif name:
                    objects.named_item(w, members, item, name, f.NO_TERM)
                else:
                    w.expr(item)

    def _note(self, name: str, value: Node, term: int, props: int) -> None:
        """What one option, which has been walked, says of the component."""
        w, component = self._w, self._component
        holder = w.holder(term)
        entries = w.entries(holder.key) if holder else {}
        if name == "props":
            w.fill(props, [declared_props(w, value)])
        elif name in ("mixins", "extends"):
            component.mixins += [
                w.lowered.get(each.byte_range, f.NO_TERM) for each in _items(value)
            ]
        elif name == "components":
            self.registered |= {pascal_case(key): each for key, each in entries.items()}
        elif name == "directives":
            self.registered |= {"v" + pascal_case(key): each for key, each in entries.items()}
        elif name == "filters":
            self.registered |= entries
        elif name in (t.LAYOUT, t.MIDDLEWARE):  # Nuxt 2's
            for item in _items(value):
                if text := w.string_value(item):
                    component.note_mention(Mention(name, text, Point(*w.position(item))))


def _spread(w: Walk, node: Node) -> int:
    """`...mapState(useCart, ["total"])` takes from a store only the members that it lists."""
    whole = w.expr(node)
    callee, arguments = node.child_by_field_name("function"), parts_of_field(node, "arguments")
    if not callee or w.text(callee) not in _MAPPERS or len(arguments) != 2:
        return whole
    use_store, listed = arguments
    if use_store.type != "identifier":  # Vuex's, which names a module
        return whole
    store = w.term(f.Call(w.lowered.get(use_store.byte_range, f.NO_TERM)))
    if listed.type == "array":
        taken = {name: name for name in map(w.string_value, parts(listed)) if name}
    else:
        taken = {name: w.string_value(value) or "" for name, value in _pairs(w, listed)}
    key = w.anonymous(f.CLASS)
    for name, member in taken.items():
        w.entries(key)[name] = w.term(f.Member(member, store)) if member else f.NO_TERM
    return w.instance(key)


def _items(value: Node) -> list[Node]:
    return parts(value) if value.type == "array" else [value]


def declared_props(w: Walk, node: Node) -> int:
    """A value with the props that `["a"]` or `{ a: String }` declares. The node has been walked."""
    if node.type == "array":
        names = filter(None, map(w.string_value, parts(node)))
        return object_type(w, dict.fromkeys(map(camel_case, names), f.NO_TERM))
    if node.type != "object":
        return f.NO_TERM
    return object_type(w, {camel_case(name): _prop(w, value) for name, value in _pairs(w, node)})


def _pairs(w: Walk, node: Node) -> Iterator[tuple[str, Node]]:
    for item in parts(node):
        key, value = item.child_by_field_name("key"), item.child_by_field_name("value")
        if key and value:
            yield w.key_name(key), value


def _prop(w: Walk, node: Node) -> int:
    """Of `Order`, `Object as PropType<Order>`, `Object as () => Order` or `{ type: ... }`."""
    if node.type == "object":
        stated = dict(_pairs(w, node)).get("type")
        return _prop(w, stated) if stated else f.NO_TERM
    if node.type == "array":
        return w.join([_prop(w, each) for each in parts(node)])
    term = w.lowered.get(node.byte_range, f.NO_TERM)
    named = w.terms[term]
    if isinstance(named, terms.NamedType):
        return named.arguments[0] if len(named.arguments) == 1 else f.NO_TERM
    if node.type == "as_expression":
        return w.term(f.Returned(term))
    if node.type != "identifier" or w.text(node) in ("Object", "Function"):
        return f.NO_TERM
    return w.term(f.Typed(w.term(terms.Extended(term))))
