"""One Python file's bytes to its facts."""

from __future__ import annotations

from functools import cache
from zlib import crc32

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import (
    ALL,
    assignments,
    calls,
    classes,
    conditions,
    databases,
    deprecations,
    expressions,
    extends_path,
    functions,
    imports,
    repair,
    search_path,
    statements,
    supplied,
    templates,
)
from graphy_producers.python import annotations as type_expressions
from graphy_producers.python.walk import Lower, Visit, Walk
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import dispatch, grammar

_KIND_RANK = {"class": 0, "func": 1, "method": 1, "type": 2, "var": 3}


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    parsed = repair.parsed(source_text(data, may_be_minified=True))
    is_package = path.rpartition("/")[2].startswith("__init__.")
    w = _walk(parsed, is_package, bound_late=set())
    if w.top.bound_late:  # locals that were read before they were bound, and taken for globals
        w = _walk(parsed, is_package, w.top.bound_late)
    _close_module(w)
    if w.untyped:
        supplied.note_what_is_passed(w)
    _merge_namesakes(w)
    w.outline = _outline(w)
    w.declares.update(templates.declared_by(parsed.text))
    _settle_sites(w)
    databases.report(w, parsed.root)
    w.declares.update(dict.fromkeys(search_path.additions(w, parsed.root)))
    if is_package and extends_path(parsed.text):  # an edit of this has imports looked up again
        w.declares["__path__"] = None
    doc = functions.docstring(w, parsed.root)
    deprecations.note_docstring(w, f.TOP, doc)
    return w, parsed.root, w.finish(doc, parsed.problem)


def _walk(parsed: repair.Parsed, is_package: bool, bound_late: set[str]) -> Walk:
    w = Walk(parsed.text, parsed.text.encode(), *_tables())
    w.is_package, w.top.bound_late = is_package, bound_late
    w.block(parsed.root)
    deprecations.note_warnings(w, f.TOP, parsed.root)
    return w


@cache
def _tables() -> tuple[list[Lower], list[Visit]]:
    lowers = expressions.HANDLERS | conditions.HANDLERS | type_expressions.HANDLERS | calls.HANDLERS
    visits: dict[str, Visit] = {
        **lowers,
        **statements.HANDLERS,
        **assignments.HANDLERS,
        **imports.HANDLERS,
        "function_definition": functions.function,
        "class_definition": classes.class_definition,
        "decorated_definition": classes.decorated,
    }
    language = grammar("python")
    fallback = expressions.unknown
    return dispatch(language, lowers, fallback), dispatch(language, visits, fallback)


def _close_module(w: Walk) -> None:
    top, entries = w.top, w.scopes[f.TOP]
    for name, term in top.env.items():
        if not name.endswith("."):
            entries[name] = top.unnarrowed(term)
    for name, term in top.added:
        entries[name] = w.join((entries[name], term)) if name in entries else term
    if w.exported is not None:
        entries[ALL] = w.term(f.Tuple(tuple(dict.fromkeys(w.exported))))
    for name, slot in top.inner_late:
        w.terms[slot] = f.Name(name)
    for name, slot in top.late.items():
        if name not in entries:
            w.terms[slot] = f.Name(name)
            continue
        # The module's own code ran before this name was bound, as in `open = wrap(open)`.
        term = w.term(f.Global(name))
        for module in reversed(w.stars):
            term = w.term(f.Star(name, module, term))
        w.terms[slot] = w.terms[term]


def _outline(w: Walk) -> int:
    checksum, start = 0, 0
    for body_start, body_end in w.bodies:
        checksum, start = crc32(w.source[start:body_start] + b"\0", checksum), body_end
    return crc32(w.source[start:], checksum)


def _merge_namesakes(w: Walk) -> None:
    """Definitions of one name in one scope are one node, at the first of the strongest kind."""
    chosen: dict[str, str] = {}
    for key in w.spans:
        definition = w.definitions[key]
        best = chosen.setdefault(definition.path, key)
        if _KIND_RANK[definition.kind] < _KIND_RANK[w.definitions[best].kind]:
            chosen[definition.path] = key
    for key, definition in w.definitions.items():
        kept = chosen.get(definition.path)
        if definition.kind and kept != key:
            w.drop_span(key, kept)
            w.amend(key, kind=w.definitions[kept].kind if kept else "")


def _settle_sites(w: Walk) -> None:
    """Applies what is known only at the end of the file."""
    shadowed = {position for position, name in w.protocol_calls.items() if name in w.scopes[f.TOP]}
    exported = [w.terms[term] for term in w.exported or ()]
    listed = {each.value for each in exported if type(each) is f.Literal}
    for position in w.import_sites:
        site = w.sites[position]
        if (site.alias in listed or w.is_package) and (site.alias or site.flags & f.EVERY_EXPORT):
            site.flags |= f.REEXPORT
    plain = w.plain_slots
    if plain or shadowed:
        w.sites = [
            site
            for position, site in enumerate(w.sites)
            if position not in shadowed
            if site.term not in plain or site.edge_type is not f.REFERENCES
        ]
