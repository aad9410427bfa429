"""The facts of a script that imports Angular, and of a template that such a script names."""

from __future__ import annotations

import hashlib
import posixpath
import re
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.relocation import Point
from graphy_producers.syntax.shapes import FileShape, shapes_of
from graphy_producers.syntax.text import source_text
from graphy_producers.typescript import produce as plain
from graphy_producers.typescript.components import angular_classes, angular_walk
from graphy_producers.typescript.components.angular import Template
from graphy_producers.typescript.components.markup import Range
from graphy_producers.typescript.components.produce import problem_of, written_sites
from graphy_producers.typescript.components.translation import Translation
from graphy_producers.typescript.style import STYLE
from graphy_producers.typescript.walk import Walk

# It only finds them. One counts if the tree says that it is a component's.
_INLINE = re.compile(r"""\btemplate\s*:\s*(`(?:[^`\\$]|\\.|\$(?!\{))*+`|'[^'\n]*'|"[^"\n]*")""")
_DECORATOR = re.compile(r"@\w*Component\(")


class _Lowered(NamedTuple):
    walk: Walk
    root: Node
    translation: Translation
    facts: f.Facts


class _Inline(NamedTuple):
    template: Template
    label: str  # of its block in the translation


def _parsed(translation: Translation) -> tuple[Walk, str, Node]:
    text = translation.source()
    language, root = plain.parse_code(text.encode(), "typescript")
    return Walk(text, text.encode(), plain.TABLES, is_javascript=False), language, root


def produce_script(text: str) -> f.Facts:
    out = Translation(text)
    out.add_script(Range(0, len(text)), "ts", is_for_instance=False)
    inline = {}
    for number, found in enumerate(_INLINE.finditer(text)):
        if _DECORATOR.search(text, 0, found.start()):
            out.glue(f";__template{number}: {{")
            template = Template(out, Range(found.start(1) + 1, found.end(1) - 1))
            inline[out.point(found.start(1))] = _Inline(template, f"__template{number}:")
            out.glue("}")
    w, language, root = _parsed(out)
    script = [node for node in root.named_children if node.start_point.row + 1 < out.first_moved]
    plain.declare_names(w, root, script)
    w.walk_statements(script)
    for key, line, column in angular_classes.declare(w):
        if each := inline.get(Point(line, column)):
            blocks = root.named_children[len(script) :]
            code = [node for node in blocks if w.text(node).startswith(each.label)]
            with w.owned_by(key):
                angular_walk.walk(w, out, each.template, code, w.instance(key))
    w.sites[:] = written_sites(w, out)
    return out.relocation().of_facts(plain.finish(w, language, root, problem_of(root, out)))


def _lower_template(data: bytes, path: str) -> _Lowered:
    out = Translation(source_text(data))
    out.glue("{")
    template = Template(out, Range(0, len(out.text)))
    out.glue("}")
    w, language, root = _parsed(out)
    host = w.term(f.Member(t.HOST + posixpath.basename(path), w.module(t.HOST)))
    angular_walk.walk(w, out, template, root.named_children, w.term(f.Typed(host)))
    w.sites[:] = written_sites(w, out)
    return _Lowered(w, root, out, plain.finish(w, language, root, problem_of(root, out)))


def produce(data: bytes, path: str) -> f.Facts:
    lowered = _lower_template(data, path)
    return lowered.translation.relocation().of_facts(lowered.facts)


def shapes(data: bytes, path: str) -> FileShape:
    w, root, out, facts = _lower_template(data, path)
    file = out.relocation().of_shapes(shapes_of(w, root, facts, STYLE))
    words = "\0".join([file.shapes[""].body, *out.markup]).encode()
    body = hashlib.blake2b(words, digest_size=8).hexdigest()
    file.shapes[""] = file.shapes[""]._replace(body=body)
    return file
