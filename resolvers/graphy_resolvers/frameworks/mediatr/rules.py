"""`mediator.Send(new Weigh())` calls the `Handle` of the class that is an `IRequestHandler<Weigh>`.

MediatR scans assemblies for handlers. A behaviour runs only if it is registered, so it is `may`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.values import Atom, External, Function, Instance, Parameter
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.mediatr import files
from graphy_resolvers.frameworks.wiring import types
from graphy_resolvers.frameworks.wiring.listeners import Listener, Listeners
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.plugins.names import Names

_SEND, _PUBLISH, _STREAM = "Send", "Publish", "CreateStream"
_DISPATCHING = Names.exported("MediatR", _SEND, _PUBLISH, _STREAM)
_MESSAGES = Names.within("MediatR", "IBaseRequest", "INotification", "IStreamRequest")


class _Contract(NamedTuple):
    """An interface whose first type argument is the message."""

    sent_by: str
    method: str
    is_sure: bool = True


_CONTRACTS = {
    "MediatR.IRequestHandler": _Contract(_SEND, "Handle"),
    "MediatR.INotificationHandler": _Contract(_PUBLISH, "Handle"),
    "MediatR.IStreamRequestHandler": _Contract(_STREAM, "Handle"),
    "MediatR.IPipelineBehavior": _Contract(_SEND, "Handle", is_sure=False),
    "MediatR.IStreamPipelineBehavior": _Contract(_STREAM, "Handle", is_sure=False),
    "MediatR.Pipeline.IRequestPreProcessor": _Contract(_SEND, "Process", is_sure=False),
    "MediatR.Pipeline.IRequestPostProcessor": _Contract(_SEND, "Process", is_sure=False),
    "MediatR.Pipeline.IRequestExceptionHandler": _Contract(_SEND, "Handle", is_sure=False),
    "MediatR.Pipeline.IRequestExceptionAction": _Contract(_SEND, "Execute", is_sure=False),
}


def _add_calls(file: BoundFile) -> None:
    for site in file.positions.sites:
        if site.name not in (_SEND, _PUBLISH, _STREAM) or not site.arguments:
            continue
        identity = file.identity(site.term)
        is_resolved = identity.is_among(_DISPATCHING)
        if not is_resolved and not identity.is_unknown:
            continue
        message = v.union([_bounded(file, atom) for atom in file.value(site.arguments[0])])
        if is_resolved and site.name == _PUBLISH and not v.is_known(message):
            message = (External("MediatR.INotification", reasons.COMPILED),)  # it may be any
        if is_resolved or qualified_names.of_value(file.ev, message).is_among(_MESSAGES):
            listeners = file.shared(_listeners, {}).get(site.name, Listeners())
            listeners.add_calls(file, site, message, bases_listen=False, is_sure=is_resolved)


def _bounded(file: SourceFile, atom: Atom) -> v.Value:
    """For a type parameter, the types that its constraints name."""
    assert isinstance(file.ev, ObjectSemantics)
    if isinstance(atom, Parameter):
        return v.union(
            [
                _bounded(file, x)
                for x in generics.bound(file.ev, atom)
                if not isinstance(x, Parameter)
            ]
        )
    if isinstance(atom, v.Composite) and atom.shape == v.BOTH:
        return v.union(atom.parts)
    return (atom,)


def _listeners(file: SourceFile) -> dict[str, Listeners]:
    """By the method that reaches them."""
    ev = file.ev
    found: dict[str, list[Listener]] = {}
    for unit in ev.holders(files.ALL, file.unit.place.member):
        for cls in ev.heirs(unit):
            if cls.fact.kind != "interface" and not cls.fact.flags & f.ABSTRACT:
                for sent_by, listener in _of_class(file, cls):
                    found.setdefault(sent_by, []).append(listener)
    return {sent_by: Listeners(ev, each) for sent_by, each in found.items()}


def _of_class(file: SourceFile, cls: Def) -> Iterator[tuple[str, Listener]]:
    ev = file.ev
    assert isinstance(ev, ObjectSemantics)
    for ancestor in members.lineage(ev, cls):
        interface = ancestor.definition
        if not interface or not interface.unit.is_prelude or not ancestor.bindings:
            continue
        if not (contract := _CONTRACTS.get(ev.qualified_name(interface))):
            continue
        _, messages = ancestor.bindings[0]
        for message in messages:
            is_sure = contract.is_sure and not isinstance(message, Parameter)
            known = [each for each in _bounded(file, message) if isinstance(each, Instance)]
            own = [each for each in known if not each.definition.unit.is_prelude]
            if own or isinstance(message, Parameter):
                for method in _methods(file, cls, contract.method, message):
                    yield contract.sent_by, Listener(method, own[0] if own else None, is_sure)


def _methods(file: SourceFile, cls: Def, name: str, message: Atom) -> list[Def]:
    """A class that handles several messages has an overload for each."""
    ev = file.ev
    named = [x.definition for x in ev.member((Instance(cls),), name) if isinstance(x, Function)]
    if found := [method for method in named if _takes(file, method, message)]:
        return found
    # No scope has a method that implements its interface explicitly.
    written = [ev.definition(cls.unit, span.key) for span in ev.outline(cls.unit).spans[1:]]
    explicit = [each for each in written if (each.fact.parent, each.fact.name) == (cls.key, name)]
    return [method for method in explicit if _takes(file, method, message)]


def _takes(file: SourceFile, method: Def, message: Atom) -> bool:
    """A method of a generic base takes its type parameter, which has no key."""
    taken = v.union(types.parameter_types(file.ev, method)[:1])
    return any(
        types.key_of(file.ev, atom) in (types.key_of(file.ev, message), "") for atom in taken
    )


RULES = Rules(files=(_add_calls,))
