"""All that the binder may look at. Each look is recorded, whether or not it finds anything.

Binding `from tax import rate` reads the entry `rate` in the top scope of `tax.py`. That read is
kept with the importer's rows, and `changes` reports it when the entry comes, goes or changes.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, Final, Protocol, TypeVar

from mypy_extensions import mypyc_attr

from graphy_producers import facts as f
from graphy_producers.ids import node_id
from graphy_resolvers.binding import served
from graphy_resolvers.binding.layout import PRELUDE, Module, Place, Target, no_module
from graphy_resolvers.binding.memo import Entry, Memo, read_key
from graphy_resolvers.binding.outlines import UsedNames, used_names
from graphy_resolvers.binding.reasons import NO_SUCH_MODULE

# The aspects of a file or a module. A change to one leaves the readers of the others alone.
PLACE: Final = "place"
LINK: Final = "link"
ENTRY: Final = "entry "  # followed by the scope's key
NAMES: Final = "names"
STARS: Final = "stars"
HEAD: Final = "head"  # a definition, less its signatures and value
BODY: Final = "body"
DECORATED: Final = "decorated"  # which definitions have decorators
HEIRS: Final = "heirs"  # which classes have bases
POSITIONS: Final = "positions"  # any edit of the file changes them
OUTLINE: Final = "outline"  # the positions outside the bodies of functions, less their lines
CODE: Final = "code"  # the positions inside one outermost function, less their lines
USES: Final = "uses"  # whether some site has a name
USES_IN_BODY: Final = "uses in body"
FILES: Final = "files"
CHILD: Final = "child"
HOLDERS: Final = "holders"
NAMESAKES: Final = "namesakes"  # of no one file: which scopes and modules have a name

_Form = TypeVar("_Form", bound=f.Term)


class Library(Protocol):
    """The summaries and the layout of one generation."""

    def place(self, key: str) -> Place: ...

    def links(self, key: str) -> dict[str, Target]: ...

    def summary(self, key: str) -> f.Summary | None:
        """None for a file that is skipped or absent."""

    def positions(self, key: str) -> f.Positions: ...

    def module(self, key: str) -> Module: ...

    def route_lists(self) -> served.RouteLists: ...


class ModuleFiles(f.Record, frozen=True):
    name: str
    files: tuple[str, ...]  # the keys of those that feed it, the most telling first


def module_id(place: Place) -> str:
    return node_id(place.corpus, "module", place.dotted)


class Unit:
    """One file's summary, with what has been worked out about it."""

    __slots__ = (
        "defs",
        "is_prelude",
        "key",
        "links",
        "lookups",
        "place",
        "positions",
        "summary",
        "terms",
        "used_names",
        "values",
    )

    def __init__(
        self, key: str, place: Place, links: dict[str, Target], summary: f.Summary
    ) -> None:
        self.key = key
        self.place = place
        self.links = links
        self.summary = summary
        self.terms = summary.terms
        self.positions: f.Positions | None = None  # read through `World.positions`
        self.used_names: UsedNames | None = None
        self.is_prelude = place.origin == PRELUDE
        self.defs: dict[str, Def] = {}
        self.values: dict[int, Entry] = {}  # what each term denotes, by its index
        self.lookups: dict[Any, Entry] = {}  # any other answers about this file

    def term(self, index: int, form: type[_Form]) -> _Form:
        """A term whose form the producer guarantees."""
        term = self.terms[index]
        assert isinstance(term, form), f"{term} is no {form.__name__}"
        return term


class Def:
    """A definition. `fact.value` and `fact.signatures` are read through `World.body`."""

    __slots__ = ("body_key", "fact", "head_key", "id", "key", "memos", "unit")

    def __init__(self, unit: Unit, key: str, fact: f.Definition) -> None:
        self.unit = unit
        self.key = key
        self.fact = fact
        place, path = unit.place, fact.path
        if place.submodules and path.partition(".")[0] in place.submodules:
            path = path.replace(".", "-1.", 1)  # `y.f` in `x.ts` is not `f` in `x/y.ts`
        self.id = node_id(place.corpus, fact.kind, place.dotted_of(path)) if fact.kind else ""
        self.head_key = read_key(unit.key, HEAD, key)
        self.body_key = read_key(unit.key, BODY, key)
        self.memos: dict[Any, Entry] = {}

    def __repr__(self) -> str:
        return f"<{self.unit.key}:{self.key}>"

    def is_same(self, other: Def) -> bool:
        """A stub's class and its source's are one class."""
        return self is other or (self.id == other.id and self.id != "")


def heir_keys(summary: f.Summary) -> list[str]:
    return [key for key, fact in summary.definitions.items() if fact.sort == f.CLASS and fact.bases]


def decorated_keys(summary: f.Summary) -> list[str]:
    return [key for key, fact in summary.definitions.items() if fact.decorators]


@mypyc_attr(allow_interpreted_subclasses=True)
class World(Memo):
    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._units: dict[str, Unit | None] = {}
        self.terms_loaded = 0
        self.is_listing_routes = False

    def unit(self, key: str) -> Unit | None:
        self.reads.append(read_key(key, PLACE))
        if key not in self._units:
            unit = None
            if summary := self._library.summary(key):
                place = self._library.place(key)
                unit = Unit(key, place, self._library.links(key), summary)
                self.terms_loaded += len(summary.terms)
            self._units[key] = unit
        return self._units[key]

    def place(self, key: str) -> Place:
        self.reads.append(read_key(key, PLACE))
        return self._library.place(key)

    def link(self, unit: Unit, specifier: str) -> Target:
        self.reads.append(read_key(unit.key, LINK, specifier))
        return unit.links.get(specifier, no_module(NO_SUCH_MODULE, specifier))

    def entry(self, unit: Unit, scope: str, name: str) -> int | None:
        if not unit.is_prelude:
            self.reads.append(read_key(unit.key, ENTRY + scope, name))
        entries = unit.summary.scopes.get(scope)
        return entries.get(name) if entries else None

    def names(self, unit: Unit, scope: str) -> list[str]:
        self.reads.append(read_key(unit.key, NAMES, scope))
        return sorted(unit.summary.scopes.get(scope, ()))

    def unwatched_names(self, unit: Unit, scope: str) -> Collection[str]:
        """For an index by name. Whoever looks a name up in that must call `watch_name`."""
        return unit.summary.scopes.get(scope, ())

    def unwatched_module_names(self, key: str) -> list[str]:
        """Likewise, those that the layout gives a module."""
        module = self._library.module(key)
        return [*module.children, *(module.holders or ())]

    def watch_name(self, name: str) -> None:
        """One read in place of one for each scope in an index: it changes if any gains the name."""
        self.reads.append(read_key("", NAMESAKES, name))

    def stars(self, unit: Unit) -> tuple[int, ...]:
        self.reads.append(read_key(unit.key, STARS))
        return unit.summary.stars

    def decorated(self, unit: Unit) -> list[Def]:
        """The definitions that have decorators, in the order in which they are written."""
        self.reads.append(read_key(unit.key, DECORATED))
        return [self.definition(unit, key) for key in decorated_keys(unit.summary)]

    def heirs(self, unit: Unit) -> list[Def]:
        """The classes that have bases, in the order in which they are written."""
        self.reads.append(read_key(unit.key, HEIRS))
        return [self.definition(unit, key) for key in heir_keys(unit.summary)]

    def positions(self, unit: Unit) -> f.Positions:
        """The sites and spans, for the rules of frameworks."""
        self.reads.append(read_key(unit.key, POSITIONS))
        return self.unwatched_positions(unit)

    def watch_positions(self, unit: Unit) -> None:
        self.reads.append(read_key(unit.key, POSITIONS))

    def code(self, unit: Unit, outermost_function: str) -> f.Positions:
        """The same, for a reader that looks only into this function, and keeps no line."""
        self.reads.append(read_key(unit.key, CODE, outermost_function))
        return self.unwatched_positions(unit)

    def outline(self, unit: Unit) -> f.Positions:
        """The same, for a reader that looks into no function's body, and keeps no line."""
        self.reads.append(read_key(unit.key, OUTLINE))
        return self.unwatched_positions(unit)

    def uses(self, unit: Unit, names: Collection[str], in_body: bool = False) -> bool:
        """Whether a site has one of these names. A decorator has its name after an `@` too."""
        aspect = USES_IN_BODY if in_body else USES
        self.reads += [read_key(unit.key, aspect, name) for name in names]
        if unit.used_names is None:
            positions = unit.positions or self._library.positions(unit.key)  # seldom needed again
            unit.used_names = used_names(unit.summary, positions)
        used = unit.used_names.in_bodies if in_body else unit.used_names.anywhere
        return not used.isdisjoint(names)

    def unwatched_positions(self, unit: Unit) -> f.Positions:
        """For an index. Whoever looks in that must call one of the three above."""
        if unit.positions is None:
            unit.positions = self._library.positions(unit.key)
        return unit.positions

    def find(self, unit: Unit, key: str) -> Def | None:
        found = unit.defs.get(key)
        if found is None:
            fact = unit.summary.definitions.get(key)
            if fact is None:
                self.reads.append(read_key(unit.key, HEAD, key))
                return None
            found = unit.defs[key] = Def(unit, key, fact)
        if not unit.is_prelude:
            self.reads.append(found.head_key)
        return found

    def definition(self, unit: Unit, key: str) -> Def:
        found = self.find(unit, key)
        assert found, f"{unit.key} has no definition {key!r}"
        return found

    def parent(self, definition: Def) -> Def | None:
        key = definition.fact.parent
        return self.definition(definition.unit, key) if key else None

    def body(self, definition: Def) -> f.Definition:
        if not definition.unit.is_prelude:
            self.reads.append(definition.body_key)
        return definition.fact

    def deprecation(self, unit: Unit, key: str) -> f.Deprecation:
        """Of a definition, or of the file if the key is `TOP`."""
        self.find(unit, key)  # these count as part of its head
        return unit.summary.deprecations.get(key, f.NO_DEPRECATION)

    def module(self, key: str) -> ModuleFiles:
        self.reads.append(read_key(key, FILES))
        module = self._library.module(key)
        return ModuleFiles(module.name, module.files)

    def holders(self, key: str, name: str) -> list[Unit]:
        """The files that may put this name in the module's scope."""
        return [unit for file in self.holder_keys(key, name) if (unit := self.unit(file))]

    def holder_keys(self, key: str, name: str) -> tuple[str, ...]:
        """The same, without loading them."""
        self.reads.append(read_key(key, HOLDERS, name))
        holders = self._library.module(key).holders
        return self.module(key).files if holders is None else holders.get(name, ())

    def child(self, key: str, name: str) -> Target | None:
        self.reads.append(read_key(key, CHILD, name))
        return self._library.module(key).children.get(name)

    def addresses(self, member: str) -> list[served.Address]:
        """Of the routes of one repo, or of `served.EVERY_MEMBER`."""
        return self._route_lists(served.addresses_key(member)).addresses.get(member, [])

    def has_routes(self) -> bool:
        return bool(self._route_lists(served.any_route_key()).routes)

    def routes_in(self, unit: Unit) -> list[served.Served]:
        return self._route_lists(served.routes_in_key(unit.key)).by_file.get(unit.key, [])

    def is_handler(self, function: Def) -> bool:
        return function.id in self._route_lists(served.handler_key(function.id)).handlers

    def _route_lists(self, read: int) -> served.RouteLists:
        if self.is_listing_routes:
            self.note_unfinished()
            return served.RouteLists()
        self.reads.append(read)
        return self._library.route_lists()
