"""One Python file's bytes to its facts."""

from __future__ import annotations

from functools import cache

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import (
    ALL,
    assignments,
    calls,
    classes,
    conditions,
    databases,
    expressions,
    extends_path,
    functions,
    imports,
    repair,
    statements,
)
from graphy_producers.python import annotations as type_expressions
from graphy_producers.python.walk import Lower, Visit, Walk
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import dispatch, grammar, parse, syntax_problem

_KIND_RANK = {"class": 0, "func": 1, "method": 1, "type": 2, "var": 3}


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    text = source_text(data, may_be_minified=True)
    text = repair.without_long_comments(text)
    repair.check_indentation(text)
    language = grammar("python")
    root = parse(language, source := text.encode())
    if root.has_error and (plainer := repair.without_type_defaults(text)) != text:
        root = parse(language, source := (text := plainer).encode())
    if root.has_error and (plainer := repair.in_known_forms(text)) != text:
        retried = parse(language, plainer.encode())
        if not retried.has_error:
            root, text, source = retried, plainer, plainer.encode()
    problem = syntax_problem(root)
    if problem and (closed := repair.with_brackets_closed(text)) != text:
        root = parse(language, source := (text := closed).encode())
    w = Walk(text, source, *_tables())
    w.block(root)
    if (
        bound_late := w.top.bound_late
    ):  # locals that were read before they were bound, and taken for globals
        w = Walk(text, source, *_tables())
        w.top.bound_late = bound_late
        w.block(root)
    _close_module(w)
    _merge_namesakes(w)
    is_package = path.rpartition("/")[2].startswith("__init__.")
    _settle_sites(w, is_package)
    databases.report(w, root)
    facts = w.finish(functions.docstring(w, root), problem)
    if is_package and extends_path(text):  # so that an edit of this has imports looked up again
        facts = facts._replace(declares=("__path__",))
    return w, root, facts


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
    return dispatch(language, lowers, expressions.unknown), dispatch(
        language, visits, expressions.unknown
    )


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
        # The module's own code ran before this name was bound, as in `open = wrap(open)`.
        term = w.term(f.Global(name) if name in entries else f.Name(name))
        for module in reversed(w.stars) if name in entries else ():
            term = w.term(f.Star(name, module, term))
        w.terms[slot] = w.terms[term]


def _merge_namesakes(w: Walk) -> None:
    """Definitions of one name in one scope are one node, placed at the first of the strongest kind."""
    chosen: dict[str, str] = {}
    for key in w.spans:
        definition = w.definitions[key]
        best = chosen.setdefault(definition.path, key)
        if _KIND_RANK[definition.kind] < _KIND_RANK[w.definitions[best].kind]:
            chosen[definition.path] = key
    for key, definition in w.definitions.items():
        if definition.kind and chosen.get(definition.path) != key:
            w.drop_span(key, chosen.get(definition.path))
            w.amend(
                key,
                kind=w.definitions[chosen[definition.path]].kind
                if definition.path in chosen
                else "",
            )


def _settle_sites(w: Walk, is_package: bool) -> None:
    """Applies what is known only at the end of the file."""
    shadowed = {position for name, position in w.protocol_calls if name in w.scopes[f.TOP]}
    exported = [w.terms[term] for term in w.exported or ()]
    listed = {each.value for each in exported if type(each) is f.Literal}
    for position in w.import_sites:
        site = w.sites[position]
        if (site.alias in listed or is_package) and (site.alias or site.flags & f.EVERY_EXPORT):
            site.flags |= f.REEXPORT
    plain = w.plain_slots
    if plain or shadowed:
        w.sites = [
            site
            for position, site in enumerate(w.sites)
            if position not in shadowed
            if site.term not in plain or site.edge_type is not f.REFERENCES
        ]
