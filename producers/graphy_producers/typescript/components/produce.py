"""One component file's bytes to its facts, and to the digests of its definitions."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.rewriting import Role
from graphy_producers.syntax.shapes import FileShape, Lines, shapes_of
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import first_error_line
from graphy_producers.typescript import produce as plain
from graphy_producers.typescript import terms
from graphy_producers.typescript.components import astro, svelte, vue
from graphy_producers.typescript.components.astro_component import AstroComponent
from graphy_producers.typescript.components.component import Component
from graphy_producers.typescript.components.svelte_component import SvelteComponent
from graphy_producers.typescript.components.translation import Translation
from graphy_producers.typescript.components.vue_component import VueComponent
from graphy_producers.typescript.style import STYLE
from graphy_producers.typescript.walk import Walk

_DECLARING = ("declaration", "import_statement", "comment", "empty_statement")


class _Kind(NamedTuple):
    translate: Callable[[str], Translation]
    component: type[Component]


_KINDS = {
    ".vue": _Kind(vue.translate, VueComponent),
    ".svelte": _Kind(svelte.translate, SvelteComponent),
    ".astro": _Kind(astro.translate, AstroComponent),
}


class _Statements(NamedTuple):
    on_load: list[Node]
    for_instance: list[Node]
    template: list[Node]


class _Lowered(NamedTuple):
    component: Component
    root: Node
    statements: _Statements
    facts: f.Facts  # at the lines of the translation


def produce(data: bytes, path: str) -> f.Facts:
    lowered = _lower(data, path)
    return lowered.component.translation.relocation().of_facts(lowered.facts)


def _lower(data: bytes, path: str) -> _Lowered:
    kind = _KINDS[posixpath.splitext(path)[1] or posixpath.basename(path)]
    translation = kind.translate(source_text(data))
    text = translation.source()
    source = text.encode()
    language, root = plain.parse_code(source, translation.grammar)
    w = Walk(text, source, plain.TABLES, is_javascript=translation.grammar == "javascript")
    component = kind.component(w, translation, path)
    statements = _sorted(w, root, translation)
    last_line = translation.relocation().last_line
    w.spans[component.key] = f.Span(component.key, 1, last_line, f"<{component.name} />", "")
    w.wholes[component.key] = root
    scripts = sorted([*statements.on_load, *statements.for_instance], key=lambda n: n.start_byte)
    plain.declare_names(w, root, scripts)
    component.declare_type_parameters()
    component.prepare(scripts)
    _walk(component, statements)
    if w.is_javascript:
        w.scopes[f.TOP][t.UNCHECKED] = f.NO_TERM
    w.sites[:] = written_sites(w, translation)
    facts = plain.finish(w, language, root, problem_of(root, translation))
    return _Lowered(component, root, statements, facts)


def _sorted(w: Walk, root: Node, translation: Translation) -> _Statements:
    found = _Statements([], [], [])
    ranges = [
        (translation.point(script.range.start), translation.point(script.range.end))
        for script in translation.scripts
        if script.is_for_instance
    ]
    for node in root.named_children:
        at = w.position(node)
        if node.start_point.row + 1 >= translation.first_moved:
            found.template.append(node)
        elif any(start <= at < end for start, end in ranges):
            found.for_instance.append(node)
        else:
            found.on_load.append(node)
    return found


def _walk(component: Component, statements: _Statements) -> None:
    w, translation = component.w, component.translation
    for statement in statements.on_load:
        component.walk_on_load(statement)
    on_load = set(w.spans)
    with w.owned_by(component.key):
        for statement in statements.for_instance:
            component.walk_for_instance(statement)
        for key in [binding.key for binding in w.top.names.values() if binding.key]:
            is_computed = key not in on_load and w.definitions[key].sort == f.VARIABLE
            # A template that could not be read may use any of the scripts' names.
            if is_computed or translation.problem:
                component.depend_on(key)
        for mention in translation.mentions:
            component.note_mention(mention)
        with w.inside():
            component.walk_template(statements.template)
    component.export()


def written_sites(w: Walk, translation: Translation) -> Iterator[f.Site]:
    """Without those of the glue, and with the calls that the framework makes."""
    for site in w.sites:
        role = translation.role_of(site.line)
        if role is Role.CODE:
            yield site
        elif role is Role.CALLED:
            yield site
            if not site.flags & f.QUALIFIER:
                yield f.replace(site, edge_type=f.CALLS, flags=site.flags | f.IMPLICIT)
        elif role is Role.OPTIONAL and w.form(site.term) is not terms.InTemplate:
            yield f.replace(site, flags=site.flags | f.OPTIONAL)


def problem_of(root: Node, translation: Translation) -> str:
    if translation.problem or not root.has_error:
        return translation.problem
    return f"syntax error at line {translation.relocation().line(first_error_line(root))}"


def shapes(data: bytes, path: str) -> FileShape:
    """The component's body is all that it owns: its markup, its styles and its loose statements."""
    component, root, statements, facts = _lower(data, path)
    w, relocation = component.w, component.translation.relocation()
    del w.wholes[component.key]
    with w.owned_by(component.key):
        for node in _owned_by_component(w, statements):
            w.wholes[w.anonymous(f.FUNCTION)] = node
    file = relocation.of_shapes(shapes_of(w, root, facts, STYLE))
    path_in_module = w.definitions[component.key].path
    shape = file.shapes[path_in_module]
    markup = component.translation.markup
    file.shapes[path_in_module] = shape._replace(
        ranges=(Lines(1, 1, relocation.last_line),),
        head="",
        body=_digest([shape.head, shape.body, *markup]),
        structure=_digest([shape.structure, *(word for word in markup if word.startswith("<"))]),
    )
    return file


def _digest(words: list[str]) -> str:
    return hashlib.blake2b("\0".join(words).encode(), digest_size=8).hexdigest()


def _owned_by_component(w: Walk, statements: _Statements) -> Iterator[Node]:
    definitions = {node.id for node in w.wholes.values()}
    for node in statements.on_load:
        is_default = node.type == "export_statement" and node.child_by_field_name("value")
        if is_default and node.id not in definitions:
            yield node
    for node in (*statements.for_instance, *statements.template):
        is_declaration = node.type.endswith(_DECLARING) or node.type == "export_statement"
        if not is_declaration and node.id not in definitions:
            yield node
