"""How Rust differs from the other languages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_resolvers.binding.evaluator import Form, Readable
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.values import UNKNOWN, Atom, Value, Variable
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import (
    calls,
    expansions,
    expressions,
    library,
    names,
    paths,
    traits,
)

_RULE_BY_FORM: dict[type[f.Term], str] = {
    f.Defined: "scope",
    f.TypeOf: "scope",
    terms.Method: "receiver",
    terms.Field: "receiver",
    terms.NamedField: "class",
    terms.Qualified: "class",
    terms.Expansion: "macro",
}


class RustSemantics(ObjectSemantics):
    family = "rust"
    imports_files = True
    forms: ClassVar[Mapping[type[f.Term], Form]] = {
        **ObjectSemantics.forms,
        **paths.FORMS,
        **calls.FORMS,
        **expressions.FORMS,
        **expansions.FORMS,
    }

    def global_name(self, name: str) -> Value:
        return library.named(self, name)

    def prelude_reason(self, path: str) -> Reason:
        return library.reason(path)

    def read(self, atom: Readable) -> Value:
        if not isinstance(atom, Variable):
            return super().read(atom)
        definition = atom.definition
        if definition.fact.sort == f.ALIAS:
            return paths.constructor(self, (atom,))
        if definition.fact.sort != f.VARIABLE:
            return UNKNOWN
        return traits.instantiated(self, names.declared(self, definition), dict(atom.bindings))

    def rule_of_own_term(self, unit: Unit, term: int) -> str:
        naming = unit.terms[term]
        if type(naming) is terms.Target:
            return self.rule_of_own_term(unit, naming.call)
        if type(naming) is terms.Call:
            return self.rule_of_own_term(unit, naming.candidates)
        if type(naming) is terms.Imported:
            return self.rule_of_own_term(unit, naming.meanings[0])
        if type(naming) is terms.Implemented:
            return self.rule_of_own_term(unit, naming.trait)
        if type(naming) is terms.Name:
            return self._rule_of_name(unit, naming)
        if type(naming) is terms.Path:
            is_in_module = any(map(paths.is_module, self.denoted(unit, naming.base)))
            return "import" if is_in_module else "class"
        return _RULE_BY_FORM.get(type(naming), "value")

    def _rule_of_name(self, unit: Unit, term: terms.Name) -> str:
        for scope in names.outward(self, names.Scope(unit, term.scope or f.TOP)):
            entry = self.entry(unit, scope.key, term.name)
            if entry is not None:
                return "import" if isinstance(unit.terms[entry], f.LanguageTerm) else "scope"
        return "scope" if term.name.startswith(r.MACRO_SPACE) else "star"

    def element(self, container: Atom, position: int | None) -> Value:
        return traits.standard_projection(self, (container,), "std.iter.IntoIterator", "Item")

    def awaited(self, awaitable: Atom) -> Value:
        return traits.standard_projection(self, (awaitable,), "std.future.Future", "Output")


SEMANTICS = RustSemantics
