"""What a name in a template is: whatever the code that renders it, or includes it, passes."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers.jinja import INCLUDING_TAGS
from graphy_producers.python import ANY_TEMPLATE
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.frameworks.django import places
from graphy_resolvers.frameworks.templates import environment, loader, renderings
from graphy_resolvers.frameworks.templates.renderings import Context
from graphy_resolvers.frameworks.written.strings import PASSED
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.languages.python import dotted, templates

# A layout that very many pages extend would be bound again after an edit of any view.
_MOST_USERS = 8


def is_template(file: SourceFile) -> bool:
    return file.unit.place.language in (templates.JINJA, templates.DJANGO)


def name_in(expression: f.Expression) -> str:
    """Of the template that a tag names."""
    return HOLE.join(expression.string.parts) if expression.string else HOLE


def value_of(template: SourceFile, name: str) -> Value:
    passed = _passed(template, name)
    for_all = environment.global_value(template, name)
    known = [atom for atom in passed if not isinstance(atom, v.Unknown)]
    return v.union([passed, for_all]) if known or not for_all else for_all


def _passed(template: SourceFile, name: str) -> Value:
    return template.remembered((_passed, name), v.NOTHING, _work_out, template, name)


def _work_out(template: SourceFile, name: str) -> Value:
    users = _namers(template, posixpath.basename(template.unit.key))
    if len(users) > _MOST_USERS:
        return v.UNKNOWN
    contexts: list[Context] = template.remembered(_contexts, [], _contexts, template)
    found = [context.value_of(name) for context in contexts]
    for user in filter(is_template, template.files(users)):
        found += [_from_tag(user, site, name) for site in _tags_including(user, template)]
    return v.union(found) if found else v.UNKNOWN


def _namers(template: SourceFile, last_part: str) -> tuple[str, ...]:
    key = dotted.module_key(template.unit, templates.key_of_namers(last_part))
    keys = template.ev.module(key).files
    return tuple([each for each in keys if not template.ev.place(each).is_test])


def _contexts(template: SourceFile) -> list[Context]:
    key = template.unit.key
    users = _namers(template, posixpath.basename(key)) or _unnamed_users(template)
    return [
        rendering.context(file)
        for file in template.files(users)
        if not is_template(file)
        for rendering in renderings.in_file(file)
        if rendering.contexts or rendering.keywords or rendering.view
        if any(key in loader.find(file, n.replace(PASSED, HOLE)).keys for n in rendering.names)
    ]


def _unnamed_users(template: SourceFile) -> list[str]:
    """Its name may be put together, or be the default of a generic view."""
    found = list(_namers(template, ANY_TEMPLATE))
    if template.unit.key.endswith(("_list.html", "_detail.html", "_form.html", "_delete.html")):
        found += [each.unit.key for each in places.files(template, places.VIEWS)]
    return list(dict.fromkeys(found))


def _tags_including(user: SourceFile, template: SourceFile) -> Iterator[f.Site]:
    for site in user.positions.sites:
        is_including = site.name in INCLUDING_TAGS and site.edge_type is f.CALLS and site.arguments
        if is_including and template.unit.key in loader.find(user, name_in(site.arguments[0])).keys:
            yield site


def _from_tag(user: SourceFile, site: f.Site, name: str) -> Value:
    for argument in site.arguments:
        if argument.keyword == name:
            return user.value(argument)
    is_isolated = any(argument.constant == "only" for argument in site.arguments)
    return v.NOTHING if is_isolated else _passed(user, name)
