"""The edges from code to the variables that it reads.

A variable that no file sets has no node. A read of it is a label, by which `blast` finds it too.
This runs for every file, so each site is first asked what costs nothing.
"""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.edge_rules import ENVIRONMENT
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.frameworks.environment import helpers, readers, reads
from graphy_resolvers.frameworks.environment.reads import Read
from graphy_resolvers.languages.dotenv import CATALOG

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_IN_CAPITALS = re.compile(r"[A-Z][A-Z0-9_]{2,}")
_PLACEHOLDER = re.compile(r"\$\{([\w.-]+)")


def _add_rows(file: BoundFile) -> None:
    family = file.ev.family
    known = readers.READERS.get(family, readers.OF_DECLARATIONS)
    last_names, has_tables = known.last_names, family == "typescript"
    for site in file.positions.sites:
        name = site.name
        if site.arguments:
            if name in last_names and (read := reads.at(file, site)):
                _add_read(file, read)
            elif site.edge_type is f.CALLS and _has_word_in_capitals(site):
                _add_call_of_helper(file, site)
        elif name in readers.IMPLIED and site.edge_type is f.CALLS:
            if file.identity(site.term).is_among(known.direct):
                _add(file, site.owner, readers.IMPLIED[name], site)
        elif has_tables and (name.isupper() or "env." in site.text):
            _add_member_of_table(file, site)
    _add_fields(file)


def _has_word_in_capitals(site: f.Site) -> bool:
    for argument in site.arguments:
        if argument.string and _IN_CAPITALS.fullmatch(argument.string.parts[0]):
            return True
    return False


def _add_call_of_helper(file: BoundFile, site: f.Site) -> None:
    """A reader may go by any name, as in `from os import getenv as setting`."""
    if read := reads.at(file, site):
        _add_read(file, read)
        return
    for argument in helpers.names_passed_at(file, site):
        _add(file, site.owner, argument.text or "", site)


def _add_read(file: BoundFile, read: Read) -> None:
    site, key = read.site, file.text(read.key) or ""
    if not read.is_layered:
        _add(file, site.owner, key, site)
        return
    if site.name == "GetConnectionString":
        key = f"ConnectionStrings:{key}"
    settings = _PLACEHOLDER.findall(key) if site.name == "Value" else [key]
    for setting in settings:
        spelled = setting.replace(":", "__").replace(".", "_")
        capitals = spelled.upper()
        for name in dict.fromkeys([spelled, capitals.replace("-", "_"), capitals.replace("-", "")]):
            is_variable = bool(_IN_CAPITALS.fullmatch(setting))
            _add(file, site.owner, name, site, only_if_set=not is_variable)


def _add_member_of_table(file: BoundFile, site: f.Site) -> None:
    """`process.env.PORT`, or a `PORT` that is imported from SvelteKit's `$env/static/private`."""
    ev, unit = file.ev, file.unit
    term = unit.terms[site.term]
    if isinstance(term, f.Name):
        term = unit.terms[ev.entry(unit, f.TOP, term.name) or f.NO_TERM]
    is_read = site.edge_type is f.REFERENCES
    if is_read and isinstance(term, f.Member) and reads.is_table(file, term.base):
        _add(file, site.owner, term.name, site)


def _add_fields(file: BoundFile) -> None:
    family = file.ev.family
    if family == "go" and file.positions.headers:
        from graphy_resolvers.frameworks.environment import settings

        for field in settings.of_structs(file):
            _add(file, field.owner, field.variable, field.at, only_if_set=True)
    elif family == "python" and file.uses_framework("pydantic"):
        from graphy_resolvers.frameworks.environment import settings

        for field in settings.of_pydantic(file):
            _add(file, field.owner, field.variable, field.at)


def _add(file: BoundFile, owner: str, name: str, at: Placed, only_if_set: bool = False) -> None:
    """In a tenant, another repo may deploy this one. Its variable counts if this one sets none."""
    if not _NAME.fullmatch(name):
        return
    holders = file.ev.holders(CATALOG, name)
    own = [each for each in holders if each.place.member == file.unit.place.member]
    for holder in own or holders:
        variable = file.ev.definition(holder, name).id
        file.add_edge(
            owner,
            variable,
            at,
            rule=ENVIRONMENT,
            text=name,
            edge_type=f.REFERENCES,
            is_sure=bool(own),
        )
    if not holders and not only_if_set:
        file.add_outside_use(owner, name, reasons.UNSET_VARIABLE, at, name)


RULES = Rules(files=(_add_rows,))
