"""What an upgrade asks of TypeScript, where the keys of an object stand for keywords."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.ids import bare, package_of, unsegment
from graphy_producers.typescript import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Class, Composite, Function, Instance, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.arity import Parameters
from graphy_resolvers.kits.compatibility import Compatibility, Option, Presence
from graphy_resolvers.languages.typescript import typelevel
from graphy_resolvers.languages.typescript.arity import TypeScriptArity
from graphy_resolvers.languages.typescript.atoms import builtin_name, is_array, is_found, is_shaped

# An object that is written with keys is none of these, so they are no part of what it must fit.
_NO_OPTIONS = frozenset(
    {"String", "Number", "Boolean", "BigInt", "Symbol", "RegExp", "Function", "Date", "Promise"}
)


class TypeScriptCompatibility(Compatibility):
    arity: TypeScriptArity

    def title(self, definition: Def) -> str:
        path = unsegment(bare(definition.fact.path))
        return f"{package_of(definition.unit.place.corpus)}.{path}"

    def title_of_missing(self, former: Def | None, sought: str) -> str:
        return self.title(former) if former else sought

    def import_of(self, unit: Unit, name: str) -> str:
        return f"{name} in {package_of(unit.place.corpus)}/{unit.place.file}"

    def lacks(self, receiver: Atom, name: str) -> bool:
        if isinstance(receiver, v.ModuleValue):
            return not self._may_export_more(receiver)
        if is_shaped(receiver, v.DEFERRED):
            settled = typelevel.settled(self.ev, (receiver,))
            return receiver not in settled and all(self.lacks(each, name) for each in settled)
        is_open = (
            isinstance(receiver, Instance)
            and not builtin_name(receiver)
            and not self.arity.is_checked(receiver.definition.unit)
        )
        return not is_open and super().lacks(receiver, name)

    def _may_export_more(self, module: v.ModuleValue) -> bool:
        """A CommonJS bundle may set its exports in any way."""
        units = [unit for key in self.ev.module(module.key).files if (unit := self.ev.unit(key))]
        return any(
            not self.arity.is_checked(unit) and self.ev.entry(unit, f.TOP, t.COMMONJS) is not None
            for unit in units
        )

    # Calls

    def callees(self, unit: Unit, site: f.Site) -> list[Function]:
        """Also of a constant that has a function's type, as most libraries declare theirs."""
        ev = self.ev
        found: list[Function] = []
        for callee in ev.value(unit, site.term):
            if isinstance(callee, Class):
                its_own = [each for each in ev.constructors(callee) if isinstance(each, Function)]
            elif self._is_wholly_known(callee):
                its_own = [*ev.functions_of(callee), *self._constructors_of(callee)]
            else:
                return []
            if not its_own:
                return []
            found += its_own
        units = [each.definition.unit for each in found]
        return found if all(self.arity.is_checked(x) and not x.is_prelude for x in units) else []

    def _constructors_of(self, callee: Atom) -> list[Function]:
        found = self.ev.member((callee,), t.NEW) if isinstance(callee, Instance) else v.NOTHING
        return [each for each in found if isinstance(each, Function)]

    def _is_wholly_known(self, atom: Atom) -> bool:
        if isinstance(atom, Composite):
            return atom.shape == v.BOTH and all(map(self._is_wholly_known, v.union(atom.parts)))
        if isinstance(atom, Instance):
            return not members.has_unread_base(self.ev, atom.definition)
        return isinstance(atom, Function)

    def signatures(self, function: Function) -> list[Parameters]:
        return self.arity.declared_by(function)

    def options(self, unit: Unit) -> Iterator[tuple[Option, Presence]]:
        positions = self.ev.positions(unit)
        for site in positions.sites:
            if site.edge_type is f.CALLS and site.arguments:
                yield from self._options_of_call(unit, site)
        for span in positions.spans:
            if span.value and span.value.items:
                start = Option(span.key, "", span.line, unit.summary.definitions[span.key].name)
                yield from self._keys(start, span.value.items, self._expected(unit, span.value))
        for each in positions.assignments:
            if each.value.items and each.effect is f.Effect.SET:
                start = Option(_owner_at(positions, each.value.line), "", 0, each.target)
                yield from self._keys(start, each.value.items, self._expected(unit, each.value))

    def _options_of_call(self, unit: Unit, site: f.Site) -> Iterator[tuple[Option, Presence]]:
        """An element's attributes are the keys of its component's first argument."""
        is_element = bool(site.flags & f.IMPLICIT)
        objects = [site.arguments] if is_element else [each.items for each in site.arguments]
        callees = self.callees(unit, site) if any(objects) else []
        for position, items in enumerate(objects):
            if items and callees:
                wanted = v.union([self._parameter(callee, position) for callee in callees])
                yield from self._keys(Option(site.owner, "", 0, site.text), items, wanted)

    def _parameter(self, function: Function, position: int) -> Value:
        found = []
        for parameters in self.signatures(function):
            if any(each.passing == f.REST for each in parameters[: position + 1]):
                return v.UNKNOWN
            if position < len(parameters):
                declared = self.ev.value(function.definition.unit, parameters[position].value)
                found.append(generics.substitute(declared, dict(function.bindings)))
        return v.union(found)

    def _expected(self, unit: Unit, written: f.Expression) -> Value:
        literals = [x.definition for x in self.ev.value(unit, written.term) if type(x) is Instance]
        return v.union([self.ev.value(each.unit, each.fact.value) for each in literals])

    def _keys(
        self, outer: Option, items: Sequence[f.Expression], wanted: Value
    ) -> Iterator[tuple[Option, Presence]]:
        ev = self.ev
        arms = tuple(filter(_may_be_options, typelevel.settled(ev, wanted)))
        for item in items:
            if not arms or not item.keyword.isidentifier():
                continue
            option = outer._replace(path=f"{outer.path}.{item.keyword}".lstrip("."), line=item.line)
            found = [each for arm in arms if is_found(each := ev.member((arm,), item.keyword))]
            if found:
                yield option, Presence.FOUND
                yield from self._keys(option, item.items or (), ev.held(v.union(found)))
            elif all(
                type(arm) is not v.Parameter and self.lacks(arm, item.keyword) for arm in arms
            ):
                yield option, Presence.LACKING

    # Classes

    def unimplemented(self, cls: Def) -> dict[str, Def]:
        """`implements` brings no code, so the class or what it extends must have each member."""
        ev = self.ev
        if cls.fact.kind != "class" or self.is_abstract(cls):
            return {}
        extended, implemented = [members.lineage(ev, cls)[0]], []
        for term in cls.fact.bases:
            bases = [x for x in ev.instances(ev.value(cls.unit, term)) if isinstance(x, Instance)]
            lineage = [each for base in bases for each in members.lineage(ev, base.definition)]
            if not isinstance(cls.unit.terms[term], terms.Extended):
                implemented += lineage
            elif not bases or any(not each.definition for each in lineage):
                return {}
            else:
                extended += lineage
        required = {
            name: member
            for each in implemented
            if each.definition and not each.definition.unit.is_prelude
            for name in each.names
            for member in self.declared(each.definition, name)
            if name.isidentifier() and not member.fact.flags & t.MAY_BE_ABSENT
        }
        present = {name for each in extended for name in each.names}
        missing = {name: member for name, member in required.items() if name not in present}
        return super().unimplemented(cls) | missing

    def override_faults(self, ours: Function, base: Function) -> set[str]:
        """An override may take fewer arguments."""
        mine, theirs = self.signatures(ours), self.signatures(base)
        if len(mine) != 1 or not theirs or ours.definition.fact.flags & f.CONSTRUCTOR:
            return set()
        if all(self.parameters_not_passed(mine[0], each) for each in theirs):
            return {"it needs more arguments than the base is given"}
        return set()


def _may_be_options(atom: Atom) -> bool:
    is_plain = isinstance(atom, (v.Literal, Function)) or is_shaped(atom, v.CALLABLE)
    return not is_plain and not is_array(atom) and builtin_name(atom) not in _NO_OPTIONS


def _owner_at(positions: f.Positions, line: int) -> str:
    around = [span for span in positions.spans if span.line <= line <= span.end_line]
    return max(around, key=lambda span: span.line).key if around else f.TOP


COMPATIBILITY = TypeScriptCompatibility
