"""What Vue's compiler does with a file's scripts, and which names its template sees."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import parts, parts_of_field
from graphy_producers.typescript import calls, objects, terms
from graphy_producers.typescript.casing import camel_case
from graphy_producers.typescript.components.component import Component, callee_name, names_in
from graphy_producers.typescript.components.translation import Mention, Translation
from graphy_producers.typescript.components.vue_children import Children
from graphy_producers.typescript.components.vue_options import Options, declared_props
from graphy_producers.typescript.walk import Walk, unwrapped

_NEVER_LOOKED_UP = ("undefined", "require", "exports")


class VueComponent(Component):
    def __init__(self, w: Walk, translation: Translation, path: str) -> None:
        super().__init__(w, translation, path)
        w.module("vue")  # the compiled file imports it
        self._options = Options(self)
        self._options_node: Node | None = None
        self._has_setup = any(script.is_for_instance for script in translation.scripts)
        self._children = Children(self)
        handlers = {"object": self._object, "call_expression": self._call}
        w.tables = w.tables._replace(expressions={**w.tables.expressions, **handlers})

    def prepare(self, statements: Sequence[Node]) -> None:
        for statement in statements:
            if (value := _exported_by_default(statement)) and value.type == "identifier":
                value = _initial_value(self.w, statements, self.w.text(value))
            if value:
                self._options_node = _options_in(value)

    def walk_on_load(self, statement: Node) -> None:
        value = _exported_by_default(statement)
        if value and self._options_node and value.type != "identifier":
            with self.w.owned_by(self.key):
                self.w.expr(value)
        else:
            super().walk_on_load(statement)

    def _object(self, w: Walk, node: Node, expected: int) -> int:
        if node == self._options_node:
            return self._options.read(node)
        return objects.literal(w, node, expected)

    def _call(self, w: Walk, node: Node, expected: int) -> int:
        term = self._children.of_call(node, calls.call(w, node, expected))
        name = callee_name(w, node)
        if name == "withDefaults":
            return _with_default_callbacks(w, term)
        if name not in ("defineProps", "defineExpose"):
            return term
        for argument in parts_of_field(node, "arguments")[:1]:
            given = w.lowered.get(argument.byte_range, f.NO_TERM)
            term = declared_props(w, argument) if name == "defineProps" else given
        self.state.append(term)
        return term

    def note_mention(self, mention: Mention) -> None:
        if mention.kind != t.SCRIPT:
            super().note_mention(mention)
            return
        w, module = self.w, self.w.module(mention.name)
        w.sites.append(f.Site(f.TOP, f.IMPORTS, module, mention.name, mention.name, *mention.at))
        w.stars.append(module)
        self.mixins.append(w.term(f.Member("default", module)))
        self.add_site(self.mixins[-1], "default", mention.at, f.OPTIONAL)

    def walk_template(self, statements: list[Node]) -> None:
        w = self.w
        self._take_in_default_export()
        visible = w.top.names if self._has_setup else {}
        for name in sorted(set(names_in(w, statements)).difference(_NEVER_LOOKED_UP)):
            binding = visible.get(name)
            if not binding and name in self.translation.tags:
                binding = visible.get(camel_case(name))
            term = w.term(terms.Unwrapped(binding.term)) if binding else self._undeclared(name)
            w.bind(name, term, is_node=True).is_import = True
        with w.inside():
            w.run(statements)
        self._children.declare_slots()

    def _take_in_default_export(self) -> None:
        """One that was walked as in any file, such as a class."""
        w = self.w
        exported = w.scopes[f.TOP].get("default")
        if not exported:
            return
        if not self._options_node:
            self.mixins.append(exported)
        if key := w.key_of(exported):
            self.depend_on(key)
            for member in filter(None, map(w.key_of, list(w.scopes.get(key, {}).values()))):
                self.depend_on(member)

    def _undeclared(self, name: str) -> int:
        w = self.w
        if name in self._options.registered:
            return self._options.registered[name]
        if name in self.translation.directives:
            return w.term(terms.Registered(t.DIRECTIVE, name[1:]))
        if name not in self.translation.tags:
            return w.term(terms.InTemplate(name, self.instance))
        registered = w.term(terms.Registered(t.COMPONENT, name))
        if name == self.name:  # it may show itself
            return w.term(f.First((registered, w.defined(self.key))))
        return registered


def _with_default_callbacks(w: Walk, props: int) -> int:
    """A call of such a prop may run its default. One without parameters only makes a default."""
    call = w.terms[props]
    defaults = w.holder(call.arguments[-1]) if isinstance(call, f.Call) and call.arguments else None
    if not defaults:
        return props
    callbacks = {
        name: w.join((w.term(f.Member(name, props)), default))
        for name, default in w.entries(defaults.key).items()
        if (key := w.key_of(default))
        if any(signature.parameters for signature in w.definitions[key].signatures)
    }
    if not callbacks:
        return props
    key = w.anonymous(f.CLASS)
    w.entries(key).update(callbacks)
    w.amend(key, bases=(w.type_of(props),))
    return w.instance(key)


def _exported_by_default(statement: Node) -> Node | None:
    return statement.child_by_field_name("value") if statement.type == "export_statement" else None


def _initial_value(w: Walk, statements: Sequence[Node], variable: str) -> Node | None:
    for declarator in [each for statement in statements for each in parts(statement)]:
        name = declarator.child_by_field_name("name")
        if declarator.type == "variable_declarator" and name and w.text(name) == variable:
            return declarator.child_by_field_name("value")
    return None


def _options_in(value: Node) -> Node | None:
    """The object itself, or the one that `defineComponent` or its like is given."""
    value = unwrapped(value)
    while value.type == "call_expression" and (arguments := parts_of_field(value, "arguments")):
        value = unwrapped(arguments[-1])
    return value if value.type == "object" else None
