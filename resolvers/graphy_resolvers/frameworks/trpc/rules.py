"""The edge from a client to a procedure, and the context that its resolver is given."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import RPC
from graphy_resolvers.binding.rule_call import CallTerm
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.rules import HasMembers, Passes, Rules
from graphy_resolvers.binding.values import Atom, Composite, External, Function, Value
from graphy_resolvers.frameworks.trpc.tracer import RESOLVING, Role, RouterTracer
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics

_OPTIONS: Value = (External("@trpc/server.ResolverOptions", reasons.FRAMEWORK, is_instance=True),)


def _add_calls(file: BoundFile) -> None:
    tracer, explained = RouterTracer(file.ev), []
    for site in file.positions.sites:
        if site.edge_type is f.IMPORTS or not isinstance(file.unit.terms[site.term], f.Member):
            continue
        things = tracer.of_term(file.unit, site.term)
        procedures = [each.procedure for each in things if each.procedure]
        for procedure in procedures:
            file.add_edge(
                site.owner,
                procedure.id,
                site,
                rule=RPC,
                text=site.text,
                edge_type=f.REFERENCES if site.flags & f.TYPE_ONLY else f.CALLS,
                is_sure=len(procedures) == 1,
            )
        if procedures or any(each.role is Role.CLIENT for each in things):
            explained.append(site)
    file.drop_labels(explained)


def _options_of_resolver(call: CallTerm, position: int) -> Value | None:
    """Its `ctx` has the type that `initTRPC.context` was given, or what that function gives."""
    ev = call.file.ev
    assert isinstance(ev, ObjectSemantics)
    things = RouterTracer(ev).of_term(call.file.unit, call.callee_term)
    declared = v.union([x.value for x in things if x.role in (Role.PROCEDURE, Role.BUILDER)])
    if position or not v.is_known(declared):
        return None
    makers = tuple([atom for atom in declared if isinstance(atom, Function)])
    context = calls.result(ev, makers, ANY_ARGUMENTS) if makers else declared
    return v.holding(_OPTIONS, v.union([ev.awaited(atom) for atom in context]))


def _member_of_options(file: SourceFile, holder: Atom, name: str) -> Value | None:
    if isinstance(holder, Composite) and holder.parts[0] == _OPTIONS:
        return v.standing_for(v.NOTHING, holder.parts[1] if name == "ctx" else v.UNKNOWN)
    return None


RULES = Rules(
    files=(_add_calls,),
    callbacks=(Passes((*RESOLVING, "use"), _options_of_resolver),),
    members=(HasMembers(_member_of_options),),
)
