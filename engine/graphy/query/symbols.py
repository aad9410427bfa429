"""From what a user typed to one node. Several matches, or none, are an error and never a guess."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphy.build import languages
from graphy.errors import AmbiguousSymbol
from graphy.query import routes
from graphy.query.layout import readable
from graphy.query.results import interest
from graphy.query.steps import Steps
from graphy.query.symbol_places import at_place, by_import_path, of_folder, own_first
from graphy.store.index import Index, Node
from graphy_producers import ids

_MAX_CANDIDATES = 30
_WITHOUT_QUALIFIERS = ("table", "view", "env")
# As an entry point is written: `shop.cli:main`.
_IN_MODULE = re.compile(r"(?P<module>[^:]+):(?P<name>[^\W\d][\w.]*)(?:\(\))?")
_OVERLOAD = re.compile(r"(?P<name>.*?[^.(])\((?P<types>[^()]*(?:\(.*\)[^()]*)?)\)")
_ESCAPED_IN_IDS = re.compile(r"(^|\.)\(|[\[+@ #]")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<[^<>]*>")


def resolve(index: Index, symbol: str) -> Node:
    found = matches(index, symbol)
    if len(found) == 1:
        return found[0]
    if not found:
        from graphy.query.suggestions import unknown

        raise unknown(index, symbol)
    shown = sorted(found, key=interest)[:_MAX_CANDIDATES]
    problem = f"{symbol} matches {len(found)} definitions"
    if len(shown) < len(found):
        problem += f" ({len(shown)} shown; `graphy hunt` lists all)"
    raise AmbiguousSymbol(
        "ambiguous",
        f"{problem}; give a longer name, an id or its FILE:LINE",
        [node.id for node in shown],
        [f"{node.file}:{node.line}" for node in shown],
    )


def matches(index: Index, symbol: str) -> list[Node]:
    symbol = symbol.strip().strip("`")
    if routes.is_spelled(symbol) and (served := routes.meant_by(index, symbol)):
        return served
    if "://" in symbol:
        return [node] if (node := index.node(symbol)) else []
    return _definitions(index, symbol) or routes.meant_by(index, symbol)


def _definitions(index: Index, symbol: str) -> list[Node]:
    in_module = _IN_MODULE.fullmatch(symbol)
    if in_module and (outer := matches(index, in_module["module"])):
        modules = [node for node in outer if node.kind == "module"]
        return _follow(index, modules, in_module["name"].split("."))
    if found := _as_shown(index, symbol):
        return found
    symbol = _respelled(symbol)
    if "::" in symbol:  # `FILE::Class::test[case]`, or a path of names
        first, *names = symbol.partition("[")[0].split("::")
        if modules := at_place(index, first):
            return _follow(index, modules, names)
        symbol = ".".join([first, *names])
    if overload := _OVERLOAD.fullmatch(symbol):
        path = _without_type_arguments(overload["name"])
        if namesakes := matches(index, path):
            return _overloads(index, namesakes, path, overload["types"])
    return _by_name_or_path(index, symbol)


def literals_for(name: str) -> list[str]:
    """What labels may call a name from outside the estate: itself, or some language's builtin."""
    scopes = (language.spelling.builtin_scope for language in languages.installed())
    return [name, *(f"{scope}.{name}" for scope in scopes if scope)]


def without_scheme(name: str) -> str:
    """A module of some standard library, as labels call it."""
    for language in languages.installed():
        name = name.removeprefix(language.spelling.standard_scheme)
    return name


def _as_shown(index: Index, symbol: str) -> list[Node]:
    """Text shows the name of a folder such as `[id]` without the escapes that an id has."""
    if "/" in symbol or not _ESCAPED_IN_IDS.search(symbol):
        return []
    last = ids.segment(symbol.rpartition(".")[2].replace("~", "."))
    escaped = [node for node in index.named(last) if "%" in node.dotted]
    return own_first([n for n in escaped if f".{readable(n.dotted)}".endswith(f".{symbol}")])


def _respelled(symbol: str) -> str:
    """As a dotted name, if it is as the tools of some language print one."""
    if symbol.replace(".", "_").isidentifier():
        return symbol
    for language in languages.installed():
        for pattern, replacement in language.spelling.rewrites.items():
            symbol = re.sub(pattern, replacement, symbol)
    return symbol


def _by_name_or_path(index: Index, symbol: str) -> list[Node]:
    """`cart.ts` may be either. The repo's own names come first, then paths."""
    names, by_name = symbol.split("."), []
    if all(names) and "/" not in symbol:
        by_name = _by_name(index, names) or _by_loose_spelling(index, names)
    if by_name and by_name[0].origin == "own":
        return by_name
    return (
        at_place(index, symbol)
        or by_name
        or of_folder(index, symbol)
        or by_import_path(index, symbol)
    )


def _overloads(index: Index, namesakes: list[Node], path: str, types: str) -> list[Node]:
    """Those with these parameters: as they are written, or else without type arguments."""
    wanted = ids.overload("_", [types.replace("...", "[]")]).removeprefix("_")
    owner, _, name = path.rpartition(".")
    inherited = _follow(index, matches(index, owner), [name]) if owner else []
    for spell in (str, _without_type_arguments):
        for candidates in (namesakes, inherited):
            if found := [node for node in candidates if spell(node.dotted).endswith(wanted)]:
                return found
    return [] if types else namesakes


def _without_type_arguments(text: str) -> str:
    while (shorter := _TYPE_ARGUMENTS.sub("", text)) != text:
        text = shorter
    return text


def _by_name(index: Index, names: list[str]) -> list[Node]:
    """The repo's own before others, and a whole name before the end of one."""
    dotted = ".".join(names)
    tails = _ending_in(index, names)
    if len(names) == 1:
        # A table or an environment variable has no longer name, and code often shares this one.
        unqualified = [
            node for node in tails if node.dotted == dotted and node.kind in _WITHOUT_QUALIFIERS
        ]
        return unqualified or _without_their_modules(own_first(tails))
    whole = [node for node in tails if dotted in (node.dotted, ids.bare(node.dotted))]
    whole = whole or _follow(index, own_first(_packages(index, names[0])), names[1:])
    if own := _own(whole) or _own(tails):
        return own
    if whole:  # a public path may leave the repo, as one of its re-exports does
        return whole
    members = _follow(index, _by_name(index, names[:-1])[:_MAX_CANDIDATES], names[-1:])
    return _own(members) or tails or members


def _without_their_modules(nodes: list[Node]) -> list[Node]:
    """`Button` means the component, and not `Button.tsx`, which is named after it."""
    homes = {node.file for node in nodes if node.kind not in ("module", "method")}
    return [node for node in nodes if node.kind != "module" or node.file not in homes]


def _own(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.origin == "own"]


def _ending_in(index: Index, names: list[str]) -> list[Node]:
    tail = f".{'.'.join(names)}"
    found = [
        node
        for node in index.named(names[-1])
        if f".{node.dotted}".endswith(tail) or f".{ids.bare(node.dotted)}".endswith(tail)
    ]
    # A column has its name from a field, and its table's name tells it apart.
    others = [node for node in found if node.kind != "column"]
    if _own(others) or (others and len(names) == 1):
        found = others
    # A class's name means the class, though its constructors have it too.
    types = {node.dotted for node in found if node.kind not in ("module", "func", "method")}
    return [n for n in found if n.kind != "method" or n.dotted.rpartition(".")[0] not in types]


def _packages(index: Index, name: str) -> list[Node]:
    """What an import of this top-level name leads to."""
    if found := _with_whole_name(index, [name]):
        return found
    stems = {language.spelling.index_file for language in languages.installed()} - {""}
    return [node for stem in sorted(stems) for node in _with_whole_name(index, [name, stem])]


def _with_whole_name(index: Index, names: list[str]) -> list[Node]:
    return [node for node in index.named(names[-1]) if node.dotted == ".".join(names)]


def _by_loose_spelling(index: Index, names: list[str]) -> list[Node]:
    """`PUBLIC.Users` for `users`, in a language that ignores case and has a default scope."""
    for language in languages.installed():
        spelling = language.spelling
        for spelled in _loosened(names, spelling.default_scope, spelling.ignores_case):
            nodes = _with_whole_name(index, spelled)
            if found := [node for node in nodes if languages.of_file(node.file) is language]:
                return found
    return []


def _loosened(names: list[str], default_scope: str, ignores_case: bool) -> Iterator[list[str]]:
    if len(names) > 1 and names[0].lower() == default_scope:
        names = names[1:]
        yield names
    if ignores_case:
        yield [name.lower() for name in names]


def _follow(index: Index, nodes: list[Node], names: list[str]) -> list[Node]:
    steps = Steps(index)
    for name in names:
        found = dict.fromkeys(id for node in nodes for id in _member(index, steps, node, name))
        nodes = [node for id in found if (node := index.node(id))]
    return nodes


def _member(index: Index, steps: Steps, node: Node, name: str) -> list[str]:
    """What `node.name` is: defined there, imported there, a module below it, or inherited."""

    def defined_in(owner: str) -> list[str]:
        members = steps.linked(owner, "contains", inward=False)
        return [member for member in members if ids.bare(member).endswith(f".{name}")]

    found = defined_in(node.id)
    if found and not found[0].endswith(")"):  # overloads may be inherited too
        return found
    if node.kind == "module":
        imports = index.edges(node.id, inward=False, edge_type="imports")
        imported = [edge.other for edge in imports if edge.kind.binds == name]
        below = _with_whole_name(index, [node.dotted, name])
        return imported or [each.id for each in below if each.corpus == node.corpus]
    for base in steps.closure(node.id, "inherits", inward=False):
        found += defined_in(base)
    hidden = {id for each in found for id in steps.closure(each, "overrides", inward=False)}
    return [id for id in found if id not in hidden]
