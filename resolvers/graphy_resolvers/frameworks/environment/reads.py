"""Whether a site reads a variable by a key."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.frameworks.environment import readers
from graphy_resolvers.frameworks.environment.readers import Readers
from graphy_resolvers.frameworks.tracing import steps


class Read(NamedTuple):
    site: f.Site
    key: f.Expression
    is_layered: bool = False


def at(file: SourceFile, site: f.Site) -> Read | None:
    """The site must have arguments."""
    known = readers.READERS.get(file.ev.family, readers.OF_DECLARATIONS)
    key = site.arguments[0]
    if key.keyword not in ("", "key", "var", "name", "value") or not _may_be_name(key):
        return None
    if known is readers.OF_DECLARATIONS:
        return Read(site, key)
    identity = file.identity(site.term)
    if identity.is_among(known.direct) or _is_of_table(file, site, known):
        return Read(site, key)
    return Read(site, key, is_layered=True) if identity.is_among(known.layered) else None


def _may_be_name(key: f.Expression) -> bool:
    return key.string is not None or key.form is f.NAME


def _is_of_table(file: SourceFile, site: f.Site, known: Readers) -> bool:
    """`process.env[name]`, or Java's `System.getenv().get(name)`."""
    if file.ev.family == "typescript":
        return site.edge_type is f.REFERENCES and is_table(file, site.term)
    access = steps.access_at(file.unit, site.term) if file.ev.family == "java" else None
    made = file.unit.terms[access.base] if access else None
    if isinstance(made, f.Held):
        made = file.unit.terms[made.initial]
    return isinstance(made, f.Call) and file.identity(made.callee).is_among(known.direct)


def is_table(file: SourceFile, term: int) -> bool:
    """Its spelling counts too, since the repo may declare the types of `process` and the like."""
    terms = file.unit.terms
    written = terms[term]
    if isinstance(written, f.Import):
        return readers.TABLES.holds(written.specifier)
    if isinstance(written, f.Member):
        base = terms[written.base]
        if isinstance(base, f.Global) and readers.TABLES.holds(f"{base.name}.{written.name}"):
            return True
    return file.identity(term).is_among(readers.TABLES)
