"""A language, as one object. It registers under the entry point `graphy.languages`.

    LANGUAGE = Language(
        name="toy",
        title="Toy",
        suffixes=(".toy",),
        producer=Lazy("toy.syntax:produce"),
        semantics=Lazy("toy.semantics:ToySemantics"),
        platform=Platform(name="toy", locator=Lazy("toy.locator:ToyLocator")),
    )

Every command imports the module that holds this object, so that module should import little. The
parts that are named with `Lazy` load only in a repo that has files in the language.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.packages import Packages
from graphy_resolvers.plugins.spelling import Spelling

if TYPE_CHECKING:
    from graphy_producers.facts import Facts
    from graphy_producers.syntax.shapes import FileShape
    from graphy_resolvers.binding.layout import Locator, Request
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.kits.arity import Arity
    from graphy_resolvers.kits.compatibility import Compatibility
    from graphy_resolvers.plugins.conventions import Conventions


class Reader(NamedTuple):
    """For files that hold a language's code among other things. See `Language` for each field."""

    producer: Lazy[Callable[[bytes, str], Facts]]
    shapes: Lazy[Callable[[bytes, str], FileShape]] | None = None
    code: Lazy[Callable[[str], str]] | None = None
    """For files that are mostly data: gives the text with only the code, on the same lines.
    Leads are sought in that, and source is shown from it. Such a file may also be larger."""


class Dialect(NamedTuple):
    """Files that a language reads as its own, though users call them by another name."""

    name: str
    title: str
    suffixes: tuple[str, ...]
    reader: Reader | None = None
    """If the language's own producer cannot read them."""


class NamedFiles(NamedTuple):
    """Files that no suffix marks, and that may hold secrets. Their text is not indexed or shown."""

    patterns: tuple[str, ...]
    """For their names."""
    is_one: Lazy[Callable[[bytes, str], bool]]
    """Whether the language reads a file with these bytes and this path."""
    without_secrets: Lazy[Callable[[str, str], str]]
    """What may be kept, for leads, of the text of any file that fits a pattern."""


class Prelude(NamedTuple):
    """Declarations of a language's builtins, in its own syntax. They give types, but no nodes."""

    package: str
    """The Python package whose folder holds them, as `prelude.txt`."""
    suffix: str
    """The producer reads them as a file with this suffix."""


class Remedies(NamedTuple):
    """What `eat` advises when an imported package is not installed."""

    not_installed: str = ""
    not_provisioned: str = ""
    """Said instead if `--provision` has already run."""


BY_PROVISIONING = Remedies(
    not_installed="`graphy eat --provision` installs what is declared",
    not_provisioned=(
        "they were not provisioned; declare them and `graphy eat --provision` again, "
        "or install them"
    ),
)


class Platform(NamedTuple):
    """Where a language's modules and packages are.

    Languages that give the same platform see each other's definitions, since one locator is handed
    the files of them all. To join Java's, give `graphy_resolvers.languages.java.LANGUAGE.platform`.
    """

    name: str
    locator: Lazy[Callable[[Request], Locator]]
    project_files: tuple[str, ...] = ()
    """Patterns for the last part or parts of their paths: `go.mod`, `requirements/*.txt`."""
    installs_for_each_repo: bool = False
    """If so, each member of a tenant gets a locator of its own, which must be a `Neighbour`."""
    packages: Packages = Packages()
    remedies: Remedies = Remedies()


class Language(NamedTuple):
    name: str
    """As the column `language` spells it."""
    title: str
    """As a person spells it."""
    suffixes: tuple[str, ...]
    producer: Lazy[Callable[[bytes, str], Facts]]
    """Makes facts of one file's bytes and path."""
    semantics: Lazy[type[Semantics]]
    platform: Platform
    shapes: Lazy[Callable[[bytes, str], FileShape]] | None = None
    """Digests each definition in a file. Without it, a diff cannot say which of them changed."""
    prelude: Prelude | None = None
    conventions: Lazy[type[Conventions]] = Lazy("graphy_resolvers.plugins.conventions:Conventions")
    """Its tests, runners, visibility and declared dependencies."""
    spelling: Spelling = Spelling()
    dialects: tuple[Dialect, ...] = ()
    ignores_case_of_suffix: bool = False
    """Whether its tools take `SCHEMA.SQL` as they take `schema.sql`."""
    is_schema: bool = False
    """Whether its files are statements about objects that they share."""
    interpreters: tuple[str, ...] = ()
    """A file without a suffix is in this language if its `#!` line names one, less its version."""
    arity: Lazy[type[Arity]] | None = None
    """Judges whether a call has the right arguments. Without it, a diff calls none broken."""
    named_files: NamedFiles | None = None
    host: str = ""
    """The language whose code renders this one's files, and whose frameworks apply to them."""
    compatibility: Lazy[type[Compatibility]] = Lazy(
        "graphy_resolvers.kits.compatibility:Compatibility"
    )
    """What `upgrade` asks of its calls and classes."""

    @property
    def all_dialects(self) -> tuple[Dialect, ...]:
        """The language itself, and then its dialects."""
        return (Dialect(self.name, self.title, self.suffixes), *self.dialects)

    def reader_of(self, dialect: str) -> Reader:
        own = (each.reader for each in self.dialects if each.name == dialect and each.reader)
        return next(own, Reader(self.producer, self.shapes))


def in_any_case(pattern: str) -> str:
    """`*.cs` becomes `*.[cC][sS]`."""
    return "".join(f"[{each}{each.upper()}]" if each.isalpha() else each for each in pattern)
