"""What `graphy upgrade` asks of one state of the code. It compares the answers of two.

The defaults serve any language with classes. In any doubt, nothing is said to be missing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.reasons import Fault
from graphy_resolvers.binding.values import Atom, Class, Composite, Function, Instance, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics, matching, members
from graphy_resolvers.kits.arity import Arity, Given, Parameters, fault_against
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.objects import ObjectSemantics


class Misfit(NamedTuple):
    fault: Fault
    is_sure: bool


class Presence(Enum):
    FOUND = auto()
    LACKING = auto()
    UNKNOWN = auto()


class Option(NamedTuple):
    """A key of an object that is written where a type is expected."""

    owner: str  # the key of the definition that it is written in
    path: str  # `retry.limit`
    line: int
    taker: str  # the callee or the variable, as it is written


class Compatibility:
    def __init__(
        self, ev: ObjectSemantics, arity: Arity | None, text_of: Callable[[Unit], str]
    ) -> None:
        self.ev = ev
        self.arity = arity
        self.text_of = text_of

    # Names

    def title(self, definition: Def) -> str:
        return self.ev.qualified_name(definition)

    def title_of_missing(self, former: Def | None, sought: str) -> str:
        """`sought` is the qualified name that the code asks for, if that is known."""
        return sought or (self.title(former) if former else "")

    def import_of(self, unit: Unit, name: str) -> str:
        """How to say where a name can be imported from."""
        return unit.place.dotted_of(name)

    def lacks(self, receiver: Atom, name: str) -> bool:
        """Whether nothing can supply a member that was not found."""
        if isinstance(receiver, Composite) and receiver.shape == v.BOTH:
            return all(self.lacks(part, name) for part in v.union(receiver.parts))
        if isinstance(receiver, v.Parameter):
            return all(self.lacks(each, name) for each in generics.bound(self.ev, receiver))
        found = self.ev.member((receiver,), name)
        said = {atom.reason for atom in found if isinstance(atom, (v.Unknown, v.External))}
        if said == {reasons.EXTERNAL_BASE}:
            own = receiver.receiver if isinstance(receiver, v.Super) else receiver
            return isinstance(own, (Class, Instance)) and self.no_base_hides(own.definition, name)
        return bool(said) and said <= {reasons.NO_SUCH_MEMBER, reasons.NOT_EXPORTED}

    def no_base_hides(self, cls: Def, name: str) -> bool:
        """Whether the ancestors that are not read in full are known not to have the member."""
        return all(self.is_known_to_lack(each, name) for each in members.partly_read(self.ev, cls))

    def is_known_to_lack(self, ancestor: Ancestor, name: str) -> bool:
        return False

    def is_guarded(self, unit: Unit, line: int) -> bool:
        """Whether the line runs only for the versions that it was written for."""
        return False

    # Calls

    def misfit(self, unit: Unit, site: f.Site) -> Misfit | None:
        if not self.arity:
            return None
        if fault := self.arity.fault(unit, site):
            return Misfit(fault, is_sure=True)
        if site.flags & (f.IMPLICIT | f.OPTIONAL) or not self.arity.can_judge(unit, site):
            return None
        callees, given = self.callees(unit, site), Given.at(site)
        faults = [fault_against(each, given) for x in callees for each in self.signatures(x)]
        if not faults or not all(faults):
            return None
        fault = faults[0] if faults[0] and len(set(faults)) == 1 else Fault.NO_OVERLOAD
        return Misfit(fault, all(map(self.is_as_declared, callees)))

    def callees(self, unit: Unit, site: f.Site) -> list[Function]:
        """The functions of which a call must fit one, where `Arity` asks for more certainty."""
        return []

    def signatures_at(self, unit: Unit, site: f.Site) -> list[Parameters]:
        """Those of which a call must fit one. None are given if they are not known."""
        found = [each for callee in self.callees(unit, site) for each in self.signatures(callee)]
        named = self.ev.denoted(unit, site.term)
        if found or not self.arity or len(named) != 1 or not isinstance(named[0], Class):
            return found
        return self.arity.signatures(named[0], unit, site) or []

    def is_understood(self, unit: Unit, site: f.Site) -> bool:
        """If a call was not, better types in the new version may only seem to reject it."""
        return True

    def is_as_declared(self, function: Function) -> bool:
        """Whether nothing stands between it and its callers."""
        return True

    def signatures(self, function: Function) -> list[Parameters]:
        """Less the receiver."""
        found: list[Parameters] = []
        for signature in function.definition.fact.signatures:
            parameters = [x for x in signature.parameters if x.passing != f.RECEIVER_ONLY]
            is_named = bool(parameters) and parameters[0].passing == f.POSITIONAL
            found.append(parameters[matching.filled_by_receiver(function) if is_named else 0 :])
        return found

    def defaults(self, function: Def) -> Mapping[str, str]:
        """Those that are literals, by parameter."""
        return {}

    def options(self, unit: Unit) -> Iterator[tuple[Option, Presence]]:
        """For a language that rejects an object with a key which its expected type lacks."""
        return iter(())

    # Classes

    def is_abstract(self, definition: Def) -> bool:
        return bool(definition.fact.flags & f.ABSTRACT)

    def unimplemented(self, cls: Def) -> dict[str, Def]:
        """By name, the abstract members that keep a class from being built."""
        ev = self.ev
        if (
            self.is_abstract(cls)
            or cls.fact.kind == "interface"
            or members.has_unread_base(ev, cls)
        ):
            return {}
        found: dict[str, Def] = {}
        for name, member in self.members_above(cls):
            if self.is_abstract(member) and not self._is_implemented(cls, name):
                found.setdefault(name, member)
        return found

    def members_above(self, cls: Def) -> Iterator[tuple[str, Def]]:
        for ancestor in members.lineage(self.ev, cls)[1:]:
            if ancestor.definition and not ancestor.definition.unit.is_prelude:
                for name in ancestor.names:
                    yield from ((name, each) for each in self.declared(ancestor.definition, name))

    def declared(self, cls: Def, name: str) -> list[Def]:
        """The members of this name in the class itself."""
        term = self.ev.entry(cls.unit, cls.key, name)
        atoms = self.ev.denoted(cls.unit, term) if term is not None else v.NOTHING
        return definitions_in(atoms)

    def _is_implemented(self, cls: Def, name: str) -> bool:
        owners = [x.definition for x in members.lineage(self.ev, cls) if name in x.names]
        found = [self.declared(owner, name) for owner in owners if owner]
        return any(not each or not all(map(self.is_abstract, each)) for each in found)

    def override_faults(self, ours: Function, base: Function) -> set[str]:
        """None where types tell overloads apart, since one that differs is then no override."""
        return set()

    def parameters_not_passed(self, ours: Parameters, base: Parameters) -> set[str]:
        """Those that an override requires, and that a caller of the base cannot give."""
        if any(each.passing in (f.REST, f.REST_KEYWORDS) for each in base):
            return set()
        in_order = sum(each.passing == f.POSITIONAL for each in base)
        names = {each.name for each in base}
        required = [x for x in ours[in_order:] if x.passing < f.REST and not x.is_optional]
        return {each.name for each in required if each.name not in names}


def definitions_in(value: Value) -> list[Def]:
    return [x.definition for x in flattened(value) if isinstance(x, (Function, v.Variable, Class))]


def flattened(value: Value) -> list[Atom]:
    """One import may name a value and a type at once."""
    atoms: list[Atom] = []
    for atom in value:
        if isinstance(atom, Composite) and atom.shape == v.EACH:
            atoms += v.union(atom.parts)
        elif isinstance(atom, Composite) and atom.shape == v.STANDS_IN:
            atoms += atom.parts[0]
        else:
            atoms.append(atom)
    return atoms
