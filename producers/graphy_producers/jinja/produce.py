"""One template's bytes to its facts.

`{{ cart.total }}` is the member `total` of whatever the context provides as `cart`. The rules of
frameworks say what that is, from the code that renders the template.
"""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_producers.jinja.expressions import Parser
from graphy_producers.jinja.statements import statement
from graphy_producers.jinja.template import Template
from graphy_producers.jinja.tokens import tags
from graphy_producers.python.templates import declared_by
from graphy_producers.syntax.text import source_text

if TYPE_CHECKING:
    from graphy_producers.syntax.shapes import FileShape


def produce(data: bytes, path: str) -> f.Facts:
    text = source_text(data)
    template = _read(text)
    summary = f.Summary(template.terms, template.definitions, template.scopes, ())
    positions = f.Positions(template.sites, _spans(template, text))
    return f.Facts(summary, positions, (), "", tuple(declared_by(text)))


def shapes(data: bytes, path: str) -> FileShape:
    """All of a template's text may be shown, so any edit is a change."""
    from graphy_producers.syntax.shapes import FileShape, Lines, Shape

    text = source_text(data)
    template, lines = _read(text), text.split("\n")
    found = {}
    for span in _spans(template, text):
        own_text = "\n".join(lines[span.line - 1 : span.end_line])
        digest = hashlib.blake2b(own_text.encode(errors="replace"), digest_size=8).hexdigest()
        found[span.key] = Shape(
            kind="func" if span.key else "module",
            name=template.definitions[span.key].name if span.key else "",
            line=span.line,
            ranges=(Lines(span.line, span.line, span.end_line),),
            head=span.signature,
            decorators="",
            body=digest,
            structure=digest,
            size=len(own_text.split()),
        )
    return FileShape(found, {}, "")


def _read(text: str) -> Template:
    template = Template()
    for tag in tags(text):
        if tag.is_statement:
            statement(template, tag.tokens)
        else:
            Parser(template, tag.tokens).operands()
    return template


def _spans(template: Template, text: str) -> list[f.Span]:
    line_count = text.count("\n") + (not text.endswith("\n"))
    return [f.Span(f.TOP, 1, line_count, "", ""), *template.spans.values()]
