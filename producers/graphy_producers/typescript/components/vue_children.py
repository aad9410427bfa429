"""What passes between a Vue component and those in its template: slots' props, and references."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import parts_of_field
from graphy_producers.typescript import terms
from graphy_producers.typescript.components import vue
from graphy_producers.typescript.components.component import Component
from graphy_producers.typescript.jsdoc_types import object_type
from graphy_producers.typescript.walk import Walk

_REF = "$vue.Ref"


class Children:
    def __init__(self, component: Component) -> None:
        w = self._w = component.w
        self._key = component.key
        self._slots: dict[str, dict[str, int]] = {}  # the props of each of its own
        # The scripts read these before the template is walked.
        self._referred = {name: w.slot() for name in sorted(component.translation.references)}
        if self._referred:
            w.entries(self._key)["$refs"] = _open_object(w, self._referred)

    def of_call(self, node: Node, result: int) -> int:
        """What a call gives, once it has been walked."""
        w = self._w
        callee, arguments = node.child_by_field_name("function"), parts_of_field(node, "arguments")
        function = w.text(callee) if callee and callee.type == "identifier" else ""
        name = (w.string_value(arguments[0]) or "") if function and arguments else ""
        last = w.lowered.get(arguments[-1].byte_range, f.NO_TERM) if arguments else f.NO_TERM
        if function == vue.TAKES_FROM_SLOT:
            return w.term(terms.OfComponent(last, name))
        if function == vue.GIVES_TO_SLOT and len(arguments) > 2:
            self._slots.setdefault(name, {})[w.string_value(arguments[1]) or ""] = last
        elif function == vue.REFERS and name in self._referred:
            self._refer(self._referred[name], w.term(terms.OfComponent(last)))
        elif self._referred and not node.child_by_field_name("type_arguments"):
            name = _variable_given(w, node) if function in ("ref", "shallowRef") else name
            if name in self._referred and function in ("ref", "shallowRef", "useTemplateRef"):
                return w.term(f.Builtin(_REF, (self._referred[name],)))
        return result

    def _refer(self, slot: int, instance: int) -> None:
        """Tags under `v-if` and `v-else` may share a name."""
        earlier = self._w.terms[slot]
        self._w.fill(slot, [*(earlier.arms if type(earlier) is f.Join else ()), instance])

    def declare_slots(self) -> None:
        for name, props in self._slots.items():
            self._w.entries(self._key)[t.SLOT + name] = _open_object(self._w, props)


def _variable_given(w: Walk, call: Node) -> str:
    """The `modal` of `const modal = ref()`."""
    name = call.parent.child_by_field_name("name") if call.parent else None
    return w.text(name) if name else ""


def _open_object(w: Walk, members: dict[str, int]) -> int:
    """It may have others too."""
    key = w.anonymous(f.CLASS)
    w.amend(key, bases=(w.type_of(object_type(w, members)), f.NO_TERM))
    return w.instance(key)
