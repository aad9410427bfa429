"""The edges from queries to models and fields. Those of results follow from their types."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import prisma as p
from graphy_resolvers.binding.edge_rules import FIELD
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.roles import GENERATED
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import Gives, HasMembers, OnCall, Passes, Rules
from graphy_resolvers.binding.values import Function, Instance, Value
from graphy_resolvers.frameworks.prisma import client
from graphy_resolvers.frameworks.prisma.arguments import Arguments, Query
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits import expectations
from graphy_resolvers.kits.objects import ObjectSemantics


def _arguments_of(file: BoundFile) -> Arguments:
    """One for the file, so that an object that is both typed and passed counts once."""
    return file.remembered(Arguments, Arguments(file), Arguments, file)


def _add_query(call: Call) -> None:
    file, site = call.file, call.site
    model = client.queried_model(file, site.term)
    if not model:
        return
    if not call.is_resolved:
        name = model.fact.name
        file.add_edge(
            site.owner, model.id, site, rule=FIELD, text=name, edge_type=f.REFERENCES, is_sure=False
        )
    query = Query(site.owner, site, call.is_resolved)
    for written in WrittenCall.of(call).positional[:1]:
        _arguments_of(file).add(query, model, written)


def _add_typed_objects(file: BoundFile) -> None:
    """As in `const where: Prisma.GuestWhereInput = { email }`, or as such a parameter."""
    if file.unit.place.role == GENERATED:
        return
    for owner, written, declared in _objects_with_types(file):
        query = Query(owner, written.expression)
        if model := client.model_of_arguments(declared):
            _arguments_of(file).add(query, model, written)
        for atom in declared:
            if isinstance(atom, Instance) and atom.definition.fact.kind == p.MODEL:
                _arguments_of(file).add(query, atom.definition, written, are_fields=True)


def _objects_with_types(file: BoundFile) -> Iterator[tuple[str, Written, Value]]:
    ev, positions = file.ev, file.positions
    assert isinstance(ev, ObjectSemantics)
    for assignment in positions.assignments:
        if not assignment.value.items:
            continue
        for atom in file.value(assignment.value):
            if isinstance(atom, Instance) and (literal := atom.definition).unit is file.unit:
                written = Written(file, literal.fact.parent, assignment.value)
                yield literal.fact.parent, written, ev.value(file.unit, ev.body(literal).value)
    for site in positions.sites:
        if site.edge_type is not f.CALLS or not any(each.items for each in site.arguments):
            continue
        for callee in ev.value(file.unit, site.term):
            if isinstance(callee, Function) and callee.definition.unit.place.origin == OWN:
                for position, written in enumerate(WrittenCall.at(file, site).positional):
                    yield site.owner, written, expectations.parameter_of(ev, callee, position) or ()


RULES = Rules(
    generated=(client.exported,),
    members=(HasMembers(client.member),),
    gives=(
        Gives(client.QUERIES, client.result, if_unresolved=client.OPERATIONS),
        Gives(client.EXTENDING, client.extended),
    ),
    callbacks=(Passes(("$transaction",), client.in_transaction),),
    calls=(OnCall(client.QUERIES, _add_query, if_unresolved=client.OPERATIONS),),
    files=(_add_typed_objects,),
)
