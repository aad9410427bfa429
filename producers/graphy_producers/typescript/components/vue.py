"""Translates a Vue file: its scripts, its template, and the `v-bind()` of its styles."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from graphy_producers import typescript as t
from graphy_producers.syntax.rewriting import Role
from graphy_producers.typescript.casing import camel_case, pascal_case
from graphy_producers.typescript.components import elements
from graphy_producers.typescript.components.markup import (
    Attribute,
    Close,
    Hole,
    Holes,
    Open,
    Range,
    Scanner,
    value_of,
)
from graphy_producers.typescript.components.translation import Mention, Translation, is_name

# The glue calls these, so that the walk learns what a template says of slots and references.
GIVES_TO_SLOT = "__givesToSlot"  # takes the slot's name, the prop's name, and its value
TAKES_FROM_SLOT = "__takesFromSlot"  # takes the slot's name and the component
REFERS = "__refers"  # takes the name in `ref="name"`, and the component

_DIRECTIVE = re.compile(
    r"(?:v-(?P<name>[\w-]+):?|(?P<sign>[:.@#]))(?:\[(?P<computed>[^\]]*)\]|(?P<argument>[^.]*))"
)
_SIGNS = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_OF_STRUCTURE = frozenset({"if", "else-if", "else", "for", "slot"})
_BUILT_IN = frozenset({"bind", "cloak", "html", "is", "memo", "model", "once", "show", "text"})
_BUILT_IN_TAGS = frozenset(
    {"Component", "KeepAlive", "Suspense", "Teleport", "Transition", "TransitionGroup"}
)
_LOOP = re.compile(r"\s*\(?(?P<names>.*?)\)?\s(?:in|of)\s(?P<items>.*)", re.DOTALL)
_NO_STATEMENT = re.compile(r"\s*(?:\{|(?:async\s+)?function\b)")
_IN_STYLE = re.compile(r"""v-bind\(\s*(?:'([^'\n]*)'|"([^"\n]*)"|([\w$.]+))\s*\)""")


class _Directive(NamedTuple):
    name: str
    attribute: Attribute
    match: re.Match[str]  # in the text of the file


class _Element(NamedTuple):
    closers: list[str]  # for the blocks that it opened, the outermost first
    takes_else: bool
    is_verbatim: bool  # under `v-pre`
    component: str = ""


def translate(text: str) -> Translation:
    out = Translation(text)
    scanner = Scanner(text, Holes.DOUBLE_BRACES, has_blocks=True)
    template = _Template(out)
    for event in scanner.events():
        out.note(event)
        if isinstance(event, Open) and not event.depth:
            _block(out, event)
        if isinstance(event, Open):
            template.open(event)
        elif isinstance(event, Close):
            template.close()
        elif isinstance(event, Hole):
            template.interpolate(event)
    out.note_broken(scanner.broken_at)
    return out


def _block(out: Translation, tag: Open) -> None:
    language = value_of(out.text, tag.attribute("lang"))
    source = tag.attribute("src")
    if tag.name == "script" and source and source.value:
        out.mentions.append(Mention(t.SCRIPT, out.at(source.value), out.point(source.value.start)))
    elif tag.name == "script" and tag.raw:
        out.type_parameters += value_of(out.text, tag.attribute("generic"))
        out.add_script(tag.raw, language, is_for_instance=bool(tag.attribute("setup")))
    elif tag.name == "template" and source:
        out.problem = "its template is in another file, which is not read"
    elif tag.name == "template" and tag.raw:
        out.problem = f"its template is in {language}, which is not read"
    elif tag.name == "style" and tag.raw:
        for found in _IN_STYLE.finditer(out.text, *tag.raw):
            out.expression(Range(*found.span(found.lastindex or 0)))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


class _Template:
    def __init__(self, out: Translation) -> None:
        self._out = out
        self._open: list[_Element] = []
        self._follows_if = False

    def interpolate(self, hole: Hole) -> None:
        if self._open and not self._open[-1].is_verbatim:
            self._out.expression(hole.range)
            self._follows_if = False

    def open(self, tag: Open) -> None:
        is_verbatim = bool(tag.attribute("v-pre") or (self._open and self._open[-1].is_verbatim))
        if is_verbatim or not tag.depth:
            self._open.append(_Element([], takes_else=False, is_verbatim=is_verbatim))
            return
        directives = [each for attribute in tag.attributes if (each := self._directive(attribute))]
        by_name = {directive.name: directive.attribute for directive in directives}
        closers: list[str] = []
        takes_else = self._open_blocks(by_name, closers)
        parent = self._open[-1].component if self._open else ""
        # Vue 2's covers the element itself.
        self._open_slot(tag.attribute("slot-scope"), parent, self._named(tag, "slot"), closers)
        component = self._use_tag(tag)
        for directive in directives:
            if not self._give_to_slot(tag, directive):
                self._use_directive(directive)
        for slot in [directive for directive in directives if directive.name == "slot"]:
            owner = "" if slot.match["computed"] else component or parent
            self._open_slot(slot.attribute, owner, slot.match["argument"] or "default", closers)
        self._open.append(_Element(closers, takes_else, is_verbatim=False, component=component))
        self._follows_if = False

    def close(self) -> None:
        element = self._open.pop()
        for closer in reversed(element.closers):
            self._out.glue(closer)
        self._follows_if = element.takes_else

    def _directive(self, attribute: Attribute) -> _Directive | None:
        end = attribute.start + len(attribute.name)
        found = _DIRECTIVE.match(self._out.text, attribute.start, end)
        return (
            _Directive(found["name"] or _SIGNS[found["sign"]], attribute, found) if found else None
        )

    def _open_blocks(self, directives: dict[str, Attribute], closers: list[str]) -> bool:
        """Says whether an `else` may follow. Beside a `v-for`, Vue 2's `v-if` sees the item."""
        out = self._out
        otherwise = "else " if self._follows_if else ""
        takes_else = False
        if "else-if" in directives:
            takes_else = self._open_if(directives["else-if"], otherwise, closers)
        elif "else" in directives:
            out.glue(otherwise + "{")
            closers.append("}")
        repeated = directives["for"].value if "for" in directives else None
        loop = _LOOP.match(out.text, *repeated) if repeated else None
        if loop:
            out.loop(Range(*loop.span("names")), Range(*loop.span("items")))
            closers.append("}")
        if "if" in directives:
            takes_else = self._open_if(directives["if"], "", closers) and len(closers) == 1
        return takes_else

    def _open_if(self, condition: Attribute, before: str, closers: list[str]) -> bool:
        if not condition.value or not self._out.at(condition.value).strip():
            return False
        self._out.around(before + "if (", condition.value, ") {")
        closers.append("}")
        return True

    def _named(self, tag: Open, attribute: str) -> str:
        """The slot that this attribute names."""
        return value_of(self._out.text, tag.attribute(attribute)) or "default"

    def _open_slot(
        self, props: Attribute | None, owner: str, slot: str, closers: list[str]
    ) -> None:
        if props and props.value and self._out.at(props.value).strip():
            given = f"{TAKES_FROM_SLOT}({_quoted(slot)}, {owner or 'undefined'})"
            self._out.around("{ const [", props.value, f"] = [{given}];")
            closers.append("}")

    def _give_to_slot(self, tag: Open, directive: _Directive) -> bool:
        """As `:item="order"` does on a `<slot>`."""
        prop, value = directive.match["argument"], directive.attribute.value
        if tag.name != "slot" or directive.name != "bind" or tag.attribute(":name"):
            return False
        if not prop or not value or not self._out.at(value).strip():
            return False
        names = f"{_quoted(self._named(tag, 'name'))}, {_quoted(camel_case(prop))}"
        self._out.around(f"{GIVES_TO_SLOT}({names},", value, ");")
        return True

    def _use_tag(self, tag: Open) -> str:
        """Gives its component's name, if it has one."""
        out, component = self._out, ""
        name = tag.name if "." in tag.name else pascal_case(tag.name)
        if tag.name not in elements.NATIVE and name not in _BUILT_IN_TAGS:
            out.tags.add(name)
            out.name(name, tag.start, Role.CALLED)
            component = name if is_name(name) else ""
        if (ref := tag.attribute("ref")) and ref.value:
            out.name(out.at(ref.value), ref.value.start, Role.OPTIONAL)
            if component:
                out.references.add(out.at(ref.value))
                out.glue(f"{REFERS}({_quoted(out.at(ref.value))}, {component});")
        if name == "NuxtLayout" and (layout := tag.attribute("name")) and layout.value:
            at = out.point(layout.value.start)
            out.mentions.append(Mention(t.LAYOUT, out.at(layout.value), at))
        return component

    def _use_directive(self, directive: _Directive) -> None:
        out, value, found = self._out, directive.attribute.value, directive.match
        if found["computed"]:
            out.expression(Range(*found.span("computed")))
        if directive.name in _OF_STRUCTURE:
            return
        if directive.name == "on" and value and not _NO_STATEMENT.match(out.text, *value):
            out.around("[($event) => {", value, "}];")
        elif value:
            out.expression(value)
        elif directive.name == "bind" and found["argument"]:  # `:title` is `:title="title"`
            out.name(camel_case(found["argument"]), found.start("argument"))
        if directive.name != "on" and directive.name not in _BUILT_IN:
            name = "v" + pascal_case(directive.name)
            out.directives.add(name)
            out.name(name, directive.attribute.start, Role.OPTIONAL)
