"""What a call must pass in TypeScript. JavaScript takes any arguments, and may pass any."""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Class, Function
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import members
from graphy_resolvers.kits.arity import Arity, Parameters

_VOID_PARAMETER = re.compile(r"[:|]\s*void\s*[,)|]")


class TypeScriptArity(Arity):
    def can_judge(self, unit: Unit, site: f.Site) -> bool:
        return self.is_checked(unit) and super().can_judge(unit, site)

    def is_checked(self, unit: Unit) -> bool:
        is_javascript = unit.place.language == "javascript"
        return not is_javascript and self.ev.entry(unit, f.TOP, t.UNCHECKED) is None

    def signatures(
        self, callee: Function | Class, unit: Unit, site: f.Site
    ) -> list[Parameters] | None:
        if isinstance(callee, Function):
            return self._of_function(callee)
        constructors = self.ev.constructors(callee)
        if len(constructors) == 1 and isinstance(constructors[0], Function):
            return self._of_function(constructors[0])
        is_plain = callee.definition.fact.sort == f.CLASS and all(
            each.definition and self.is_checked(each.definition.unit)
            for each in members.lineage(self.ev, callee.definition)
        )
        if constructors or not is_plain or members.partly_read(self.ev, callee.definition):
            return None
        return [()]

    def _of_function(self, function: Function) -> list[Parameters] | None:
        """Of `const f: F = ...`, callers see `F`. Of a getter, they call what it returns."""
        definition = function.definition
        if not self.is_checked(definition.unit) or definition.unit.is_prelude:
            return None
        if definition.fact.flags & (f.ANNOTATED | f.PROPERTY):
            return None
        return self.declared_by(function)

    def declared_by(self, function: Function) -> list[Parameters]:
        return [
            [
                f.replace(each, is_optional=each.is_optional or self._may_be_void(function, each))
                for each in signature.parameters
            ]
            for signature in function.definition.fact.signatures
        ]

    def _may_be_void(self, function: Function, parameter: f.Parameter) -> bool:
        """Such a parameter may be left out. Its class's type argument may make it one."""
        definition = function.definition
        for atom in self.ev.value(definition.unit, parameter.value):
            if isinstance(atom, v.Parameter) and atom.definition in dict(function.bindings):
                return True
        spans = self.ev.positions(definition.unit).spans
        return any(_VOID_PARAMETER.search(x.signature) for x in spans if x.key == definition.key)


ARITY = TypeScriptArity
