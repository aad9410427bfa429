"""The edges to templates, from code and from one another, and from templates to routes."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers.jinja import CONTEXT, FILTER, INCLUDING_TAGS, TAG, TEMPLATE
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import RENDER
from graphy_resolvers.binding.rule_file import BoundFile, Placed, SourceFile
from graphy_resolvers.binding.rules import Provides, Rules
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import module_id
from graphy_resolvers.frameworks.templates import context, environment, loader, renderings
from graphy_resolvers.frameworks.web import url_names
from graphy_resolvers.frameworks.written.strings import PASSED
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.languages.python import dotted, templates


def _add_rows(file: BoundFile) -> None:
    if context.is_template(file):
        _add_tags(file)
    elif file.ev.module(dotted.module_key(file.unit, templates.ALL)).files:
        _add_renderings(file)


def _add_renderings(file: BoundFile) -> None:
    for rendering in renderings.in_file(file):
        for name in rendering.names:
            _add_rendering(file, rendering.owner, name, rendering.at, len(rendering.names) == 1)
        if not rendering.has_request:
            continue
        for processor in environment.context_processors(file):
            file.add_use(
                rendering.owner, (processor,), rendering.at, rule=RENDER, edge_type=f.CALLS
            )


def _add_rendering(file: BoundFile, owner: str, name: str, at: Placed, is_sure: bool) -> None:
    found = loader.find(file, name.replace(PASSED, HOLE))
    text = name.replace(PASSED, "…").replace(HOLE, "…")
    for key in found.keys:
        template = module_id(file.ev.place(key))
        if file.ev.unit(key):
            is_certain = is_sure and found.is_sure
            file.add_edge(owner, template, at, rule=RENDER, text=text, is_sure=is_certain)
    if not found.keys:
        file.add_label(owner, reasons.UNKNOWN_TEMPLATE, at, text)


def _add_tags(file: BoundFile) -> None:
    for site in file.positions.sites:
        if site.edge_type is not f.CALLS or not site.arguments:
            continue
        name, at = context.name_in(site.arguments[0]), site.arguments[0]
        is_tag = file.unit.terms[site.term] == f.Provided(TAG, site.name)
        if is_tag and site.name in INCLUDING_TAGS:
            _add_rendering(file, site.owner, name, at, is_sure=True)
        elif site.name == ("url" if is_tag else "url_for"):
            url_names.add_reference_or_label(file, site.owner, name, at)


def _imported(template: SourceFile, name: str) -> Value:
    """The module that `{% import %}` names."""
    member = template.unit.place.member
    paths = [
        key.removeprefix(f"{member}/") if member else key
        for key in loader.find(template, name).keys
    ]
    keys = [dotted.module_key(template.unit, templates.key_of(path)) for path in paths]
    return v.union([modules.targeted(key) for key in keys])


RULES = Rules(
    files=(_add_rows,),
    provides=(
        Provides(CONTEXT, context.value_of),
        Provides(FILTER, environment.filter_named),
        Provides(TAG, environment.tag_named),
        Provides(TEMPLATE, _imported),
    ),
)
