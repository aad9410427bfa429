"""What a call must pass in Python, where a subclass, a decorator or a metaclass may change that."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers.python import METACLASS
from graphy_resolvers.binding import qualified_names, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Class, External, Function, Instance
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import matching, members
from graphy_resolvers.kits.arity import Arity, Parameters
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.languages.python import fields
from graphy_resolvers.plugins.names import Names

_TYPING = ("typing", "typing_extensions")
KEEP_SIGNATURE = (
    Names("builtins.classmethod", "builtins.staticmethod", "abc.abstractmethod")
    | Names.within("functools", "cache", "lru_cache", "total_ordering")
    | Names.within("contextlib", "contextmanager", "asynccontextmanager")
    | Names("warnings.deprecated", "typing_extensions.deprecated")
    | Names(*(f"{each}.{name}" for each in _TYPING for name in ("final", "overload", "override")))
)
_WITHOUT_CONSTRUCTOR = Names("builtins.object", "abc.ABC", "typing.Generic")
_NAMED_TUPLE = Names(*(f"{each}.NamedTuple" for each in _TYPING))
_PLAIN_METACLASSES = Names("abc.ABCMeta", "builtins.type")
_STANDARD = (reasons.STDLIB, reasons.BUILTIN)
_MODEL = Names("pydantic.BaseModel", "pydantic.main.BaseModel")


class PythonArity(Arity):
    def can_judge(self, unit: Unit, site: f.Site) -> bool:
        return site.edge_type is f.CALLS

    def signatures(
        self, callee: Function | Class, unit: Unit, site: f.Site
    ) -> list[Parameters] | None:
        """Those of all that may take the call in its place, too."""
        if isinstance(callee, Class):
            heirs = () if callee.mode == v.EXACT else self.heirs_of(callee.definition)
            each_one = [self._of_class(cls) for cls in (callee.definition, *heirs)]
        else:
            if self._is_of_protocol(callee) or callee.definition.fact.name == "__new__":
                return None
            overrides = self._overrides(callee, unit, site)
            each_one = [self._of_function(each) for each in (callee, *overrides)]
        if not all(each_one):
            return None
        return [signature for signatures in each_one for signature in signatures or ()]

    def _is_of_protocol(self, function: Function) -> bool:
        """Whatever has a method of its name may take the call."""
        owner = self.ev.parent(function.definition)
        return bool(owner and owner.fact.flags & f.STRUCTURAL)

    def _overrides(self, method: Function, unit: Unit, site: f.Site) -> list[Function]:
        receiver, naming = method.receiver, unit.terms[site.term]
        is_super = type(naming) is f.Member and type(unit.terms[naming.base]) is f.Super
        if is_super or not isinstance(receiver, (Class, Instance)) or receiver.mode == v.EXACT:
            return []
        return [Function(each, receiver) for each in self.heirs_of(method.definition)]

    def _of_function(self, function: Function) -> list[Parameters] | None:
        definition = function.definition
        if definition.fact.flags & f.PROPERTY or not self._has_only(definition, KEEP_SIGNATURE):
            return None
        if len(definition.fact.signatures) != 1:  # the facts lack what is behind overloads
            return None
        parameters = definition.fact.signatures[0].parameters
        is_named = bool(parameters) and parameters[0].passing == f.POSITIONAL  # and not `*args`
        return [parameters[matching.filled_by_receiver(function) if is_named else 0 :]]

    def _has_only(self, definition: Def, decorators: Names) -> bool:
        return all(
            qualified_names.of_decorator(self.ev, definition, term).is_among(decorators)
            for term in definition.fact.decorators
        )

    def _of_class(self, cls: Def) -> list[Parameters] | None:
        ev = self.ev
        lineage = members.lineage(ev, cls)
        names = [self._name_of(each) for each in lineage]
        for position, name in enumerate(names):
            if _MODEL.holds(name):
                return fields.of_model(ev, [each.definition for each in lineage[:position]])
        if not all(map(self._leaves_call_alone, lineage)):
            return None
        for position, ancestor in enumerate(lineage):
            owner = ancestor.definition
            if _NAMED_TUPLE.holds(names[position]):
                return fields.of_named_tuple(ev, lineage[position - 1].definition)
            if _WITHOUT_CONSTRUCTOR.holds(names[position]):
                continue
            if not owner or owner.unit.is_prelude:
                return None
            if not self._has_only(owner, KEEP_SIGNATURE | fields.GENERATORS):
                return None
            if "__new__" in ancestor.names or "__init__" in ancestor.names:
                return self._of_constructor(cls, lineage[position:])
        return [()]

    def _of_constructor(self, cls: Def, lineage: Sequence[Ancestor]) -> list[Parameters] | None:
        """The first of the lineage has it. `__new__` may decide that `__init__` does not run."""
        owner = lineage[0].definition
        assert owner
        name = "__new__" if "__new__" in lineage[0].names else "__init__"
        found = self.ev.denoted(owner.unit, self.ev.entry(owner.unit, owner.key, name) or f.NO_TERM)
        if len(found) == 1 and isinstance(found[0], Function):
            return self._of_function(Function(found[0].definition, Instance(cls)))
        if found != (v.Unknown(reasons.GENERATED),):
            return None
        plain = [each for each in lineage if not _WITHOUT_CONSTRUCTOR.holds(self._name_of(each))]
        return fields.of_dataclass(self.ev, [each.definition for each in plain])

    def _name_of(self, ancestor: Ancestor) -> str:
        if ancestor.definition:
            return self.ev.qualified_name(ancestor.definition)
        return ancestor.outside.literal if isinstance(ancestor.outside, External) else ""

    def _leaves_call_alone(self, ancestor: Ancestor) -> bool:
        """A metaclass may pass the constructor other arguments, as that of an enum does."""
        cls = ancestor.definition
        if not cls or cls.unit.is_prelude:
            is_standard = cls or (ancestor.outside and ancestor.outside.reason in _STANDARD)
            return bool(is_standard) and not self._name_of(ancestor).startswith("enum.")
        term = self.ev.entry(cls.unit, cls.key, METACLASS)
        if term is None:
            return True
        metaclass = self.ev.denoted(cls.unit, term)
        names = qualified_names.of_value(self.ev, metaclass).names
        return bool(names) and _PLAIN_METACLASSES.holds(names[0])


ARITY = PythonArity
