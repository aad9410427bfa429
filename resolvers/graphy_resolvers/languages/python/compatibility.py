"""What an upgrade asks of Python, where much is supplied or intercepted at run time."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple, get_origin

from graphy_producers import facts as f
from graphy_producers.python import METACLASS
from graphy_producers.python.compatibility import guarded_lines, literal_defaults, names_supplied
from graphy_resolvers.binding import modules, qualified_names
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Class, External, Function, Instance
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import members
from graphy_resolvers.kits.arity import Arity, Parameters
from graphy_resolvers.kits.compatibility import Compatibility, definitions_in
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python.arity import KEEP_SIGNATURE
from graphy_resolvers.plugins.names import Names

_ABSTRACT = Names.within(
    "abc", "abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod"
)
# We ask our own interpreter what their classes have. Importing them does nothing else.
_PLAIN_MODULES = frozenset({"abc", "builtins", "collections", "collections.abc", "enum", "typing"})
_ENFORCES_ABSTRACT = ("abc.", "typing.", "collections.abc.")


class _AnyNamedTuple(NamedTuple):
    pass


class PythonCompatibility(Compatibility):
    def __init__(
        self, ev: ObjectSemantics, arity: Arity | None, text_of: Callable[[Unit], str]
    ) -> None:
        super().__init__(ev, arity, text_of)
        self._guards = cache(lambda unit: guarded_lines(text_of(unit)))
        self._supplied = cache(lambda unit: names_supplied(text_of(unit)))
        self._defaults = cache(lambda unit: literal_defaults(text_of(unit)))

    def lacks(self, receiver: Atom, name: str) -> bool:
        if isinstance(receiver, v.ModuleValue):
            hooks = definitions_in(modules.member(self.ev, receiver.key, "__getattr__"))
            if not hooks:
                return not modules.member(self.ev, receiver.key, "__getattr__")
            supplied = self._supplied(hooks[0].unit)
            return supplied is not None and name not in supplied
        if isinstance(receiver, Class) and self._metaclass_has(receiver.definition, "__getattr__"):
            return False
        if isinstance(receiver, v.Composite) and receiver.shape == v.HOLDING:
            return all(self.lacks(each, name) for each in receiver.parts[0])
        return super().lacks(receiver, name)

    def _metaclass_has(self, cls: Def, name: str) -> bool:
        metaclasses = self.ev.held(members.find(self.ev, cls, METACLASS).value)
        return any(
            isinstance(each, Class) and members.find(self.ev, each.definition, name).owner
            for each in metaclasses
        )

    def is_known_to_lack(self, ancestor: Ancestor, name: str) -> bool:
        module, _, cls = self._name_of(ancestor).rpartition(".")
        if module not in _PLAIN_MODULES:
            return False
        found = getattr(pkgutil.resolve_name(module), cls, None)
        if found is NamedTuple:  # which is a function
            found = _AnyNamedTuple
        found = get_origin(found) or found
        return isinstance(found, type) and not hasattr(found, name)

    def _name_of(self, ancestor: Ancestor) -> str:
        if ancestor.definition:
            return self.ev.qualified_name(ancestor.definition)
        return ancestor.outside.literal if isinstance(ancestor.outside, External) else ""

    def is_guarded(self, unit: Unit, line: int) -> bool:
        return any(line in lines for lines in self._guards(unit))

    def callees(self, unit: Unit, site: f.Site) -> list[Function]:
        ev = self.ev
        found = ev.denoted(unit, site.term)
        if len(found) == 1 and isinstance(found[0], v.Variable) and not found[0].receiver:
            found = ev.held(found)
        if len(found) == 1 and isinstance(cls := found[0], Class):
            if members.find(ev, cls.definition, "__new__").value or cls.mode != v.EXACT:
                return []
            found = ev.member((Instance(cls.definition, mode=v.EXACT),), "__init__")
        if len(found) != 1 or not isinstance(function := found[0], Function):
            return []
        return [] if function.definition.unit.is_prelude or ev.is_getter(function) else [function]

    def is_understood(self, unit: Unit, site: f.Site) -> bool:
        named = self.ev.denoted(unit, site.term)
        run = [x for cls in named if isinstance(cls, Class) for x in self.ev.constructors(cls)]
        functions = [each for each in (*named, *run) if isinstance(each, Function)]
        has_source = any(not each.definition.unit.is_prelude for each in functions)
        return has_source or bool(self.signatures_at(unit, site))

    def is_as_declared(self, function: Function) -> bool:
        """A decorator with arguments may well be `@renamed_keyword("old", "new")`."""
        ev, definition, receiver = self.ev, function.definition, function.receiver
        is_built = isinstance(receiver, Instance) and definition.fact.name == "__init__"
        if isinstance(receiver, Instance) and is_built:
            owner = ev.parent(definition)
            if self._metaclass_has(receiver.definition, "__call__") or (
                owner and self._has_unknown_decorator(owner)
            ):
                return False
        return not self._has_unknown_decorator(definition)

    def _has_unknown_decorator(self, definition: Def) -> bool:
        return any(
            not qualified_names.of_decorator(self.ev, definition, term).is_among(KEEP_SIGNATURE)
            for term in definition.fact.decorators
        )

    def defaults(self, function: Def) -> Mapping[str, str]:
        spans = self.ev.positions(function.unit).spans
        line = next((span.line for span in spans if span.key == function.key), 0)
        return self._defaults(function.unit).get(line, {})

    def is_abstract(self, definition: Def) -> bool:
        return any(
            qualified_names.of_decorator(self.ev, definition, term).is_among(_ABSTRACT)
            for term in definition.fact.decorators
        )

    def unimplemented(self, cls: Def) -> dict[str, Def]:
        """The first ancestor that has a name decides, and only under `ABCMeta`."""
        ev = self.ev
        lineage = members.lineage(ev, cls)
        own = [member for name in lineage[0].names for member in self.declared(cls, name)]
        if cls.fact.flags & f.STRUCTURAL or any(map(self.is_abstract, own)):
            return {}
        is_enforced = members.find(ev, cls, METACLASS).owner or any(
            self._name_of(each).startswith(_ENFORCES_ABSTRACT) for each in lineage
        )
        if not is_enforced:
            return {}
        found = {}
        for name, member in self.members_above(cls):
            if self.is_abstract(member):
                first = members.find(ev, cls, name)
                is_first = first.owner and first.owner.definition is ev.parent(member)
                if is_first and all(self.is_known_to_lack(each, name) for each in first.passed):
                    found[name] = member
        return found

    def override_faults(self, ours: Function, base: Function) -> set[str]:
        signatures = [*self.signatures(ours), *self.signatures(base)]
        if len(signatures) != 2 or ours.definition.fact.name in ("__init__", "__new__"):
            return set()
        mine, theirs = signatures
        unpassed = self.parameters_not_passed(mine, theirs)
        return {
            *(f"it lacks the parameter {name}" for name in _not_taken(mine, theirs)),
            *(f"the base has no parameter {name}" for name in unpassed),
        }


def _not_taken(ours: Parameters, base: Parameters) -> list[str]:
    """The base's parameters for which an override has no room."""
    passings = [each.passing for each in ours]
    names = {each.name for each in ours}

    def is_taken(position: int, parameter: f.Parameter) -> bool:
        has_position = position < passings.count(f.POSITIONAL) or f.REST in passings
        if parameter.passing == f.POSITIONAL and has_position:
            return True
        is_by_keyword = parameter.is_optional or parameter.passing == f.KEYWORD_ONLY
        return parameter.name in names or (is_by_keyword and f.REST_KEYWORDS in passings)

    return [x.name for at, x in enumerate(base) if x.passing < f.REST and not is_taken(at, x)]


COMPATIBILITY = PythonCompatibility
