"""What Angular's decorators say of a class: its selectors, its template, its inputs and hooks."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.typescript.components.angular import selectors_of
from graphy_producers.typescript.walk import Walk

PACKAGE = "@angular/core"
_HOOK = re.compile(r"ng(?:On|Do|After)[A-Z]\w+")
_MARKING_MEMBERS = ("Input", "Output", "input", "output", "model", "outputFromObservable")


class InlineTemplate(NamedTuple):
    key: str  # of its class
    line: int
    column: int


def declare(w: Walk) -> list[InlineTemplate]:
    """After the walk, so that the sites have their arguments."""
    inline = []
    for name, site in list(_uses_of_package(w)):
        definition = w.definitions.get(site.owner)
        if not definition:
            continue
        options = {i.keyword: i for argument in site.arguments for i in argument.items or ()}
        if definition.sort != f.CLASS:
            if name in _MARKING_MEMBERS:
                _declare_binding(w, site, name, options.get("alias"))
        elif site.edge_type is f.DECORATES and name in ("Component", "Directive", "Pipe"):
            _declare_class(w, site.owner, options)
            if template := options.get("template"):
                inline.append(InlineTemplate(site.owner, template.line, template.column))
    return inline


def _uses_of_package(w: Walk) -> Iterator[tuple[str, f.Site]]:
    """Each call and decorator, with the name that Angular exports. `input.required` is `input`."""
    package = f.Import(PACKAGE)
    for site in w.sites:
        term = w.terms[site.term]
        if isinstance(term, f.Member) and term.name == "required":
            term = w.terms[term.base]
        is_applied = site.edge_type in (f.CALLS, f.DECORATES)
        if is_applied and isinstance(term, f.Member) and w.terms[term.base] == package:
            yield term.name, site


def _declare_class(w: Walk, key: str, options: dict[str, f.Expression]) -> None:
    texts = {name: option.text or "" for name, option in options.items()}
    top = w.scopes[f.TOP]
    names = selectors_of(texts.get("selector", ""))
    if pipe := texts.get("name"):
        names.append(f"{t.PIPE} {pipe}")
    if names and t.SELECTORS not in top:
        top[t.SELECTORS] = w.defined(w.anonymous(f.NAMESPACE, 0))
    for name in names:
        w.entries(w.key_of(top[t.SELECTORS]) or f.TOP)[name] = w.defined(key)
    if url := texts.get("templateUrl"):
        w.module(t.TEMPLATE + url)
        top[t.HOST + posixpath.basename(url)] = w.defined(key)
    for name, member in list(w.entries(key).items()):
        span = w.spans.get(w.key_of(member) or "")
        if span and _HOOK.fullmatch(name):
            w.sites.append(f.Site(key, f.CALLS, member, name, name, span.line, 1, f.IMPLICIT))


def _declare_binding(w: Walk, site: f.Site, marker: str, alias: f.Expression | None) -> None:
    """`@Input("label") text` is bound as `[label]`."""
    member = w.definitions[site.owner]
    if not member.parent or w.definitions[member.parent].sort != f.CLASS:
        return
    if marker[0].isupper() and site.arguments:
        alias = alias or site.arguments[0]
    name = (alias.text if alias else None) or member.name
    entries = w.entries(member.parent)
    entries[t.BOUND + name] = w.defined(site.owner)
    if marker == "model":
        entries[f"{t.BOUND}{name}Change"] = w.defined(site.owner)
