"""Leads: places that spell a definition's name and have no edge to it. Any may be a use of it.

`x.charge()`, where nothing tells what `x` is, is a lead for `Card.charge`. So are
`{{ card.charge }}` in a template and `"shop.cards.Card.charge"` in a string.
"We charge a fee" is none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from graphy.build import languages
from graphy.store import mentions
from graphy.store.generation import Generation
from graphy.store.index import Index, Label, Node
from graphy.store.mentions import Hit
from graphy_producers.edges import REFERENCES
from graphy_producers.ids import bare, unsegment
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.roles import GENERATED, TEST, VENDORED

# The names of these labels are known to mean something else.
NO_LEADS = reasons.SETTLED | {reasons.UNKNOWN_VALUE}

_BYTES_BEFORE, _BYTES_AFTER = 400, 80
_OF_PATHS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.:/#@-"
_QUOTES = (b'"', b"'", b"`")
_TAGS = ((b"{{", b"}}"), (b"{%", b"%}"), (b"<%", b"%>"), (b"${", b"}"), (b"#{", b"}"))
_BETWEEN_NAMES = re.compile(r"[.:/#]+")
_TWO_WORDS = re.compile(r"[^\W_]_+[^\W_]|[a-z0-9][A-Z]")


class Strength(IntEnum):
    """The likeliest first."""

    QUALIFIED = 0  # with its module or its class
    NAMED = 1  # used as a name, or unlike any common word
    WORD = 2


class Lead(NamedTuple):
    label: Label  # outside code it has no `src`, and in a string that is found when it is shown
    strength: Strength
    is_own: bool
    is_test: bool


def leads(generation: Generation, nodes: Sequence[Node], is_used: bool) -> list[Lead]:
    found = list(_unresolved(generation.index, nodes, is_used))
    lines = {(lead.label.file, lead.label.line, lead.label.name) for lead in found}
    for lead in sorted(_spelled(generation, nodes), key=_rank):
        if (line := (lead.label.file, lead.label.line, lead.label.name)) not in lines:
            lines.add(line)
            found.append(lead)
    return sorted(found, key=_rank)


def _rank(lead: Lead) -> tuple[object, ...]:
    label = lead.label
    where = (label.file, label.line, label.src, label.reason, label.text)
    return not lead.is_own, lead.strength, lead.is_test, *where


def with_holder(index: Index, label: Label) -> Label:
    if label.src:
        return label
    holder = index.around("own", label.file, label.line)
    return label._replace(src=holder.id) if holder else label


def _unresolved(index: Index, nodes: Sequence[Node], is_used: bool) -> Iterator[Lead]:
    # A dependency calls the repo only by duck typing: worth a look if nothing else calls it.
    is_only_own = is_used and all(node.is_own for node in nodes)
    holders: dict[str, Node | None] = {}
    of_no_module = {index.written_name(node) for node in nodes if node.kind != "module"}
    of_methods = {node.name for node in nodes if node.kind == "method" and node.is_own}
    for name in dict.fromkeys(map(index.written_name, nodes)):
        for label in index.labels_named(name):
            if label.reason in NO_LEADS and not (name in of_methods and _may_be_passed_on(label)):
                continue
            if label.reason == reasons.UNKNOWN_RECEIVER and name not in of_no_module:
                continue  # `now().date` is not the module `lib/date`
            if label.src not in holders:
                holders[label.src] = index.node(label.src)
            holder = holders[label.src]
            if not holder or holder.role in (GENERATED, VENDORED):
                continue
            if holder.is_own or not is_only_own:
                shown = label._replace(text=label.text or label.literal)
                if holder.is_own and languages.is_template(label.file):
                    shown = shown._replace(reason=mentions.TEMPLATE)
                yield Lead(shown, Strength.NAMED, holder.is_own, holder.is_test)


def _may_be_passed_on(label: Label) -> bool:
    """In `self.project.team_emails()`, an unread `ForeignKey` may stand for the repo's object."""
    if label.reason not in (reasons.OUTSIDE_RING, reasons.NOT_INSTALLED):
        return False
    *_, owner, _ = ["", *label.literal.split(".")]
    if not owner[:1].isupper() or not _TWO_WORDS.search(label.name):
        return False
    from graphy.query import conventions

    return not conventions.of_file(label.file).is_statically_typed


def _spelled(generation: Generation, nodes: Sequence[Node]) -> Iterator[Lead]:
    stored = generation.mentions() if nodes else []
    for node in nodes:
        sought = _Sought(generation.index, node)
        for spelling in _spellings(sought.name):
            for each in stored:
                for hit in each.hits(spelling.encode(), _BYTES_BEFORE, _BYTES_AFTER):
                    if lead := sought.lead_at(hit, spelling):
                        yield lead


def _spellings(name: str) -> list[str]:
    """Markup may write the component `DatePicker` as `<date-picker>`."""
    if not name.replace("$", "_").replace("-", "_").isidentifier():
        return []
    hyphenated = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", name).lower()
    return [name, hyphenated] if name[0].isupper() and "-" in hyphenated != name else [name]


class _Sought:
    """One definition, and what tells its uses from other words."""

    def __init__(self, index: Index, node: Node) -> None:
        self._index, self._node = index, node
        self.name = index.written_name(node)
        *self._qualifiers, _ = map(unsegment, bare(node.dotted).split("."))
        self._is_distinctive = bool(_TWO_WORDS.search(self.name)) and node.kind != "module"
        self._namesake_lines: dict[str, set[int]] = {}  # by the id of their holder
        self._bound_lines: set[tuple[str, int]] | None = None

    def lead_at(self, hit: Hit, spelling: str) -> Lead | None:
        source = hit.source
        if source.role in (GENERATED, VENDORED) or mentions.SPECIFIER in hit.marks:
            return None
        if mentions.HAS_HOLES in hit.marks and hit.before.rfind(b"{") > hit.before.rfind(b"}"):
            return None  # it is code, and so has an edge or a label
        before, after = hit.before.rstrip(_OF_PATHS), hit.after.lstrip(_OF_PATHS)
        start = hit.before[len(before) :].decode()
        end = hit.after[: len(hit.after) - len(after)].decode().rstrip(".:")
        if spelling == self.name:
            strength = self._strength(hit, before, start, end, after)
        else:
            strength = Strength.NAMED if hit.before.endswith(b"<") and not end else None
        if strength is None or self._is_explained(source.file, hit.line):
            return None
        text = f"{start}{spelling}{end}"
        label = Label("", self.name, "", source.kind, REFERENCES.value, text, source.file, hit.line)
        return Lead(label, strength, is_own=True, is_test=source.role == TEST)

    def _strength(
        self, hit: Hit, before: bytes, start: str, end: str, after: bytes
    ) -> Strength | None:
        """In `patch("shop.tax.rate")`, the start is `shop.tax.`, and before that is a quote."""
        if start.endswith("-") or end.startswith("-") or start.startswith(("http:", "https:")):
            return None
        *_, qualifier, _ = ["", *_BETWEEN_NAMES.split(start)]
        if qualifier and qualifier in self._qualifiers:
            return Strength.QUALIFIED
        is_quoted = before.endswith(_QUOTES) and after.startswith(_QUOTES)
        is_value = is_quoted or (mentions.WHOLE_FILE in hit.marks and _is_setting(before, after))
        if self._node.kind == "module":
            is_its_path = not start.strip("./") and (is_value or bool(end))
            return Strength.WORD if is_its_path else None
        is_member = start.endswith((".", "::")) and self._node.kind in ("method", "var")
        is_markup = hit.source.kind != mentions.STRING
        is_in_code = hit.source.kind == mentions.UNREAD_FILE or _is_in_tag(hit.before)
        if self._is_distinctive or (is_in_code and (is_member or hit.after.startswith(b"("))):
            return Strength.NAMED
        if is_in_code or hit.after.startswith(b"("):
            return Strength.WORD
        is_path = "/" in start or "/" in end
        is_tag = is_markup and hit.before.endswith(b"<") and self._node.name[0].isupper()
        is_name = (is_value or start.endswith((".", ":", "#", "@"))) and not is_path
        return Strength.WORD if is_name or is_tag else None

    def _is_explained(self, file: str, line: int) -> bool:
        """It has an edge there already, or only speaks of itself, as in an error's message."""
        node = self._node
        is_inside = file == node.file and node.line <= line <= node.end_line
        if is_inside and node.is_own and node.kind in ("func", "method", "var"):
            return True
        if self._bound_lines is None:
            edges = self._index.edges(node.id, inward=True)
            self._bound_lines = {(edge.file, edge.line) for edge in edges}
        return (file, line) in self._bound_lines or self._means_namesake(file, line)

    def _means_namesake(self, file: str, line: int) -> bool:
        """As `{{ project.name }}` does, for a check's `name`."""
        holder = self._index.around("own", file, line)
        if not holder:
            return False
        if holder.id not in self._namesake_lines:
            edges = self._index.edges(holder.id, inward=False)
            ending = f".{self._node.last_name}"
            self._namesake_lines[holder.id] = {e.line for e in edges if e.other.endswith(ending)}
        return line in self._namesake_lines[holder.id]


def _is_in_tag(before: bytes) -> bool:
    return any(before.rfind(opening) > before.rfind(closing) for opening, closing in _TAGS)


def _is_setting(before: bytes, after: bytes) -> bool:
    """As in `handler: main`, `handler = main`, `- main` and `<handler>main</handler>`."""
    opens = before.rstrip(b" \t").endswith((b":", b"=", b"-", b"[", b",", b">"))
    closes = after.lstrip(b" \t")[:1] in (b"", b"\n", b",", b"]", b"#")
    return opens and (closes or after.startswith(b"</")) and not _is_html_text(before)


def _is_html_text(before: bytes) -> bool:
    return bool(re.search(rb"<(a|b|p|td|th|li|h\d|span|div|label|button)\b[^<>]*>\s*$", before))
