"""How TypeScript and JavaScript differ from the other languages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.ids import package_of
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form, Readable
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.rows import Rows
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.sieve import Answers, Demand
from graphy_resolvers.kits.verdicts import Verdict
from graphy_resolvers.languages.typescript import (
    ambient,
    callables,
    component_forms,
    component_members,
    construction,
    erased_imports,
    fitting,
    implied_imports,
    iteration,
    libraries,
    linking,
    objects,
    page_types,
    project_scope,
    reactivity,
    typelevel,
)
from graphy_resolvers.languages.typescript.atoms import is_array, is_shaped
from graphy_resolvers.languages.typescript.forms import FORMS


class TypeScriptSemantics(ObjectSemantics):
    family = "typescript"
    forms: ClassVar[Mapping[type[f.Term], Form]] = {
        **ObjectSemantics.forms,
        **FORMS,
        **component_forms.FORMS,
    }
    call_method_name = t.CALL
    static_space = f.STATIC_SPACE
    calls_fallbacks = False
    judges_callbacks = True

    def global_name(self, name: str) -> Value:
        return ambient.global_name(self, name)

    def is_star_exported(self, module_key: str, name: str) -> bool:
        return not t.is_internal(name) and f.written_name(name) != "default"

    def prelude_reason(self, path: str) -> Reason:
        return reasons.BUILTIN

    def declaration(self, outside: External) -> Value | None:
        return libraries.declaration(self, outside)

    def outside_name(self, definition: Def) -> External:
        return libraries.outside_name(definition) or super().outside_name(definition)

    def rule_of_global(self, unit: Unit, name: str) -> str:
        is_offered = component_forms.auto_imported(self, unit, name)
        return component_forms.AUTO_IMPORT if is_offered else super().rule_of_global(unit, name)

    def rule_of_own_term(self, unit: Unit, term: int) -> str:
        return component_forms.rule_of(self, unit, term)

    def qualified_name(self, definition: Def) -> str:
        """A dotted name starts inside its package, so the package's name goes before it."""
        name = super().qualified_name(definition)
        if definition.unit.is_prelude:
            return name
        return f"{package_of(definition.unit.place.corpus).removeprefix('@types/')}.{name}"

    def select(self, asker: Unit, value: Value, name: str) -> Value:
        if name[:1] == "$" and (found := component_forms.provided_member(self, asker, value, name)):
            return found
        return self.member(value, name)

    def find_member(self, atom: Atom, name: str) -> Value:
        if isinstance(atom, Instance) and atom.bindings:
            if (wrapped := reactivity.member(self, atom, name)) is not None:
                return wrapped
        elif isinstance(atom, Composite) and atom.shape == v.STANDS_IN:
            return self.member(self.held((atom,)), name)
        if isinstance(atom, Function):
            return callables.function_member(self, atom, name)
        if (
            isinstance(atom, External)
            and (found := linking.outside_member(self, atom, name)) is not None
        ):
            return found
        if isinstance(atom, Composite) and atom.shape == v.DEFERRED:
            return self.member(typelevel.settled(self, (atom,)), name)
        if isinstance(atom, Composite) and atom.shape == v.HOLDING:
            return self.member(atom.parts[0], name)
        return super().find_member(atom, name)

    def read(self, atom: Readable) -> Value:
        if isinstance(atom, Composite) and atom.shape == v.DEFERRED:
            return typelevel.reduce(self, atom)
        return super().read(atom)

    def constructors(self, cls: Class) -> Value:
        found = self.member((Instance(cls.definition, cls.bindings, cls.mode),), t.CONSTRUCTOR)
        return tuple([atom for atom in found if isinstance(atom, Function)])

    def functions_of(self, callee: Atom) -> list[Function]:
        if isinstance(callee, Function):
            declared = callables.declared_type(self, callee)
            if declared and (functions := self._functions_of_each(declared)):
                return functions
        elif isinstance(callee, Class) and callee.definition.fact.sort == f.FUNCTION:
            return [Function(callee.definition)]
        elif isinstance(callee, Composite) and callee.shape == v.BOTH:
            return self._functions_of_each(v.union(callee.parts))
        return super().functions_of(callee)

    def _functions_of_each(self, callees: Value) -> list[Function]:
        return [function for callee in callees for function in self.functions_of(callee)]

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        if isinstance(atom, v.ModuleValue):
            return self._missing_export(atom, name)
        if isinstance(atom, Instance) and component_members.is_component(atom):
            return component_members.member(self, atom.definition, name)
        if isinstance(atom, (Class, Instance)):
            return objects.undeclared_member(self, atom, name)
        return None

    def _missing_export(self, module: v.ModuleValue, name: str) -> Value | None:
        """A module that a framework would write has no files, and so misses every name."""
        made = self.module(module.key)
        if not made.files and made.name == t.PAGE_TYPES:
            return page_types.export(self, module.key, name)
        if not made.files and made.name == project_scope.NAME:
            return project_scope.export(self, module.key, name)
        return linking.missing_export(self, module, name)

    def as_object(self, atom: Atom) -> Atom | None:
        if isinstance(atom, v.Literal):
            if atom.value in (t.TRUE, t.FALSE):
                return self.builtin("Boolean")[0]
            return self.builtin("String" if isinstance(atom.value, str) else "Number")[0]
        if isinstance(atom, Composite) and atom.shape == v.TUPLE:
            return self.builtin("Array", v.union(atom.parts))[0]
        return self.builtin("Boolean")[0] if is_shaped(atom, v.GUARD) else None

    def element(self, container: Atom, position: int | None) -> Value:
        known = reactivity.unwrapped(self, typelevel.settled(self, (container,)))
        if isinstance(container, v.Parameter) and any(map(is_array, known)):
            # Its argument will say more than its bound, so the lookup waits for that.
            index = self.builtin("Number") if position is None else (v.Literal(position),)
            return typelevel.computed(self, typelevel.Computation.LOOKUP, [(container,), index])
        return v.union([iteration.element(self, each, position) for each in known])

    def awaited(self, awaitable: Atom) -> Value:
        return iteration.awaited(self, awaitable)

    def call_result(self, callee: Atom, arguments: Arguments) -> Value:
        if is_shaped(callee, v.DEFERRED):
            return calls.result(self, typelevel.settled(self, (callee,)), arguments)
        if isinstance(callee, Function):
            callee = libraries.in_place_of(self, callee)
        found = callables.result(self, callee, arguments)
        return super().call_result(callee, arguments) if found is None else found

    def made_by(self, wanted: Instance) -> Value:
        return construction.described_instances(self, wanted)

    def rows(self, unit: Unit, positions: f.Positions) -> Rows:
        rows = super().rows(unit, erased_imports.marked(self, unit, positions))
        rows.adj.extend(implied_imports.edges(self, unit, positions.sites))
        return rows

    def accepts(self, wanted: Atom, given: Atom) -> Verdict:
        return fitting.accepts(self, wanted, given)

    def demands(self, wanted: Atom) -> list[Demand]:
        return fitting.demands(self, wanted)

    def answers(self, given: Atom, question: str) -> Answers:
        return fitting.answers(self, given, question)


SEMANTICS = TypeScriptSemantics
