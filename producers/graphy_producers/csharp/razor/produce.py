"""One Razor file's bytes to its facts, and to the digests of its definitions."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.csharp import produce as plain
from graphy_producers.csharp import razor
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.razor import markup
from graphy_producers.csharp.razor.document import Document, Tag, Word
from graphy_producers.csharp.razor.translation import RENDERERS, Translation
from graphy_producers.csharp.style import STYLE
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.relocation import Relocation
from graphy_producers.syntax.rewriting import Role
from graphy_producers.syntax.shapes import FileShape, shapes_of
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import first_error_line

# Whoever shows a component has these called, in whichever of its parts or bases they are.
_LIFECYCLE = (
    *("SetParametersAsync", "OnInitialized", "OnInitializedAsync", "OnParametersSet"),
    *("OnParametersSetAsync", "ShouldRender", "OnAfterRender", "OnAfterRenderAsync"),
    *("Dispose", "DisposeAsync"),
)


class _Lowered(NamedTuple):
    w: Walk
    root: Node
    facts: f.Facts  # at the lines of the translation
    relocation: Relocation


class _Uses:
    """Those that the framework makes for the class, and that its tags stand for."""

    def __init__(self, w: Walk, translation: Translation, cls: t.InType) -> None:
        self._w = w
        self._translation = translation
        self._class = cls.key
        self._context = w.term(cls)

    def add_lifecycle(self, names: list[str]) -> None:
        for name in names:
            term = self._w.term(t.Named(name, t.Sought.CALLEE, self._context))
            self._add(self._class, term, Word(name, 0), f.IMPLICIT | f.OPTIONAL)

    def add_tag(self, tag: Tag, owner: str) -> None:
        w = self._w
        parent = w.term(t.Component(tag.parent, self._context)) if tag.parent else f.NO_TERM
        component = w.term(t.Component(tag.name.text, self._context, parent))
        self._add(owner, component, tag.name)
        for name, value in tag.parameters:
            parameter = w.term(t.ComponentParameter(name.text, component))
            self._add(owner, parameter, name, f.OPTIONAL)
            if value:
                self._add_value(owner, value, parameter)

    def _add_value(self, owner: str, value: Word, parameter: int) -> None:
        w, term, offset = self._w, f.NO_TERM, value.offset
        for part in value.text.split("."):
            name = part.strip("?!")
            named = t.Named(name, t.Sought.VALUE, self._context)
            term = w.term(t.Accessed(name, term, self._context) if term else named)
            word = Word(name, offset + part.index(name))
            self._add(owner, w.term(t.UnlessText(term, parameter)), word, f.OPTIONAL)
            offset += len(part) + 1

    def _add(self, owner: str, term: int, word: Word, flags: int = 0) -> None:
        line, column = self._translation.point(word.offset)
        site = f.Site(owner, f.REFERENCES, term, word.text, word.text, line, column, flags)
        self._w.sites.append(site)


def produce(data: bytes, path: str) -> f.Facts:
    lowered = _lower(data, path)
    facts, relocation = lowered.facts, lowered.relocation
    # An edit of the markup moves the code, so no checksum of that stands for its positions.
    return relocation.of_facts(facts._replace(positions=f.replace(facts.positions, outline=0)))


def shapes(data: bytes, path: str) -> FileShape:
    lowered = _lower(data, path)
    return lowered.relocation.of_shapes(shapes_of(lowered.w, lowered.root, lowered.facts, STYLE))


def _lower(data: bytes, path: str) -> _Lowered:
    text = source_text(data)
    document = markup.scan(text, is_component=razor.suffix_of(path) == razor.COMPONENT)
    translation = Translation(text, document, path)
    w, root = plain.walk(translation.source().encode(), path)
    w.sites[:] = [site for site in w.sites if translation.role_of(site.line) is not Role.GLUE]
    if said := document.last("namespace"):
        w.declares[razor.SAYS_NAMESPACE + said.text] = None
    if not razor.is_folder_file(path):
        _add_uses(w, translation, document, razor.suffix_of(path))
    relocation, problem = translation.relocation(), ""
    if root.has_error:
        problem = f"syntax error at line {relocation.line(first_error_line(root))}"
    return _Lowered(w, root, w.finish("", problem), relocation)


def _add_uses(w: Walk, translation: Translation, document: Document, suffix: str) -> None:
    cls = next((term for term in w.terms if type(term) is t.InType), None)
    if not cls:  # the code is too broken
        return
    uses, renderer = _Uses(w, translation, cls), RENDERERS[suffix]
    uses.add_lifecycle([renderer, *(_LIFECYCLE if suffix == razor.COMPONENT else ())])
    methods = [key for key, each in w.definitions.items() if each.name == renderer]
    for tag in document.tags:
        uses.add_tag(tag, methods[-1] if methods else cls.key)
