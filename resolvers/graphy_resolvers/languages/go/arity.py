"""What a call, or a struct's literal without keys, must pass in Go."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Class, Function, Instance
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.arity import Arity, Parameters
from graphy_resolvers.languages.go import types


class GoArity(Arity):
    def signatures(
        self, callee: Function | Class, unit: Unit, site: f.Site
    ) -> list[Parameters] | None:
        definition = callee.definition
        if isinstance(callee, Class):  # where it is called, that is a conversion
            is_literal = site.edge_type is f.REFERENCES and definition.fact.flags & g.IS_STRUCT
            return [_fields_of(definition)] if is_literal else None
        if self._may_pass_results(unit, site) or self._is_method_expression(unit, site):
            return None
        return [
            [self._with_passing(definition, each) for each in signature.parameters]
            for signature in definition.fact.signatures
        ]

    def _may_pass_results(self, unit: Unit, site: f.Site) -> bool:
        """In `f(g())`, each result of `g` is an argument."""
        if len(site.arguments) != 1 or type(unit.terms[site.arguments[0].term]) is not f.Call:
            return False
        result = types.only(self.ev.value(unit, site.arguments[0].term))
        return isinstance(result, (v.Unknown, v.External)) or types.has_shape(result, v.TUPLE)

    def _is_method_expression(self, unit: Unit, site: f.Site) -> bool:
        """`Cart.Add(cart, item)` passes the receiver too. In doubt, it is one."""
        naming = unit.terms[site.term]
        if type(naming) is not f.Member:
            return False
        holder = types.pointed_at(types.only(self.ev.value(unit, naming.base)))
        return not isinstance(holder, (Instance, v.ModuleValue, v.Parameter))

    def _with_passing(self, function: Def, parameter: f.Parameter) -> f.Parameter:
        declared = types.only(self.ev.value(function.unit, parameter.value))
        is_rest = types.has_shape(declared, g.VARIADIC)
        return f.replace(parameter, passing=f.REST) if is_rest else parameter


def _fields_of(struct: Def) -> Parameters:
    return [
        f.Parameter(each.name, f.POSITIONAL, f.NO_TERM)
        for each in struct.unit.summary.definitions.values()
        if each.parent == struct.key and each.sort == f.VARIABLE
    ]


ARITY = GoArity
