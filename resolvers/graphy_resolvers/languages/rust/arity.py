"""What a call, or a struct's literal, must pass in Rust."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_resolvers.binding.values import Class, Function
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.arity import Arity, Parameters


class RustArity(Arity):
    def signatures(
        self, callee: Function | Class, unit: Unit, site: f.Site
    ) -> list[Parameters] | None:
        definition = callee.definition
        if self._may_be_otherwise(definition):
            return None
        target = unit.terms[site.term]
        call = unit.terms[target.call] if type(target) is terms.Target else None
        if type(call) is not terms.Call:
            return [_fields_of(definition)] if isinstance(callee, Class) else None
        receivers = 1 if type(unit.terms[call.candidates]) is terms.Method else 0
        return [signature.parameters[receivers:] for signature in definition.fact.signatures]

    def _may_be_otherwise(self, definition: Def) -> bool:
        """Under another `cfg` it may be another definition, and a macro may rewrite it."""
        fact, others = definition.fact, definition.unit.summary.definitions.values()
        if (
            sum(
                (x.path, x.sort) == (fact.path, fact.sort) and not x.flags & f.IS_PART
                for x in others
            )
            > 1
        ):
            return True
        derived = len(definition.fact.decorators)  # a derive leaves its item as it is
        sites = self.ev.positions(definition.unit).sites
        return (
            sum(x.owner == definition.key and x.edge_type is f.DECORATES for x in sites) > derived
        )


def _fields_of(struct: Def) -> Parameters:
    return [
        f.Parameter(each.name, f.KEYWORD_ONLY, f.NO_TERM, bool(each.flags & r.IS_CONDITIONAL))
        for each in struct.unit.summary.definitions.values()
        if each.parent == struct.key and each.sort == f.VARIABLE
    ]


ARITY = RustArity
