"""From what a user typed to exactly one node. Several matches, or none, are an error and never a guess."""

from __future__ import annotations

import posixpath
import re
from itertools import product

from graphy.build.languages import COMPILED, language_of
from graphy.errors import AmbiguousSymbol, UnknownSymbol
from graphy.query.results import interest
from graphy.query.steps import Steps
from graphy.store.index import Index, Node
from graphy_producers import ids

_MAX_CANDIDATES = 30
_RELATIONS = ("table", "view")
_DEFAULT_SCHEMA = "public"
_PLACE = re.compile(r"(?P<file>.+?)(?::(?P<line>\d+))?(?::\d+)?:?")
_QUALIFIED = re.compile(
    r"(?P<module>[^:]+):(?P<name>[^\W\d][\w.]*)(?:\(\))?"
)  # as an entry point is written
_OVERLOAD = re.compile(r"(?P<name>.*?[^.(])\((?P<types>[^()]*(?:\(.*\)[^()]*)?)\)")
_RECEIVER = re.compile(r"(?<![^.])\(\*?(\w+)\)(?=\.)")  # as Go prints a method: `(*Cart).Add`
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<[^<>]*>")
_MEMBER = re.compile(r"[\w.$]+#\w+")  # as Javadoc does


def resolve(index: Index, symbol: str) -> Node:
    found = matches(index, symbol)
    if len(found) == 1:
        return found[0]
    if not found:
        raise unknown(index, symbol)
    shown = sorted(found, key=interest)[:_MAX_CANDIDATES]
    some = f" ({len(shown)} shown; `graphy hunt` lists all)" if len(shown) < len(found) else ""
    message = f"{symbol} matches {len(found)} definitions{some}; give a longer name, an id or its FILE:LINE"
    raise AmbiguousSymbol(
        "ambiguous", message, [node.id for node in shown], [f"{n.file}:{n.line}" for n in shown]
    )


def unknown(index: Index, symbol: str) -> UnknownSymbol:
    place = _PLACE.fullmatch(symbol)
    if place and place["line"] and (close := _at_place(index, place["file"])):
        hint = f"the file has lines 1 to {max(node.end_line for node in close):,}"
    elif close := modules_below(index, symbol):
        hint = "it is a folder with no module of its own; name one of those in it"
    else:
        close = near(index, symbol)
        hint = "these names are near" if close else "`graphy hunt TEXT` searches by part of a name"
    named, places = [node.id for node in close], [f"{node.file}:{node.line}" for node in close]
    return UnknownSymbol(
        "unknown-symbol",
        f"no definition goes by {symbol or 'an empty name'}; {hint}",
        named,
        places,
    )


def matches(index: Index, symbol: str) -> list[Node]:
    symbol = symbol.strip().strip("`")
    if "://" in symbol:
        return [node] if (node := index.node(symbol)) else []
    if (qualified := _QUALIFIED.fullmatch(symbol)) and (
        modules := matches(index, qualified["module"])
    ):
        return _follow(
            index, [node for node in modules if node.kind == "module"], qualified["name"].split(".")
        )
    if "::" in symbol:
        file, *names = symbol.partition("[")[0].split("::")
        if modules := _at_place(index, file):  # as pytest prints a test
            return _follow(index, modules, names)
        symbol = ".".join([file, *names][file == "crate" :])
    symbol = _RECEIVER.sub(r"\1", symbol)
    overload = _OVERLOAD.fullmatch(symbol)
    if overload and (every := matches(index, path := _erased(overload["name"]).replace("#", "."))):
        return _overloads(index, every, path, overload["types"])
    names = (symbol.replace("#", ".") if _MEMBER.fullmatch(symbol) else symbol).split(".")
    by_name = (
        _by_name(index, names) or _in_schema(index, names)
        if all(names) and "/" not in symbol
        else []
    )
    if by_name and by_name[0].origin == "own":
        return by_name
    return (
        _at_place(index, symbol)
        or by_name
        or _of_folder(index, symbol)
        or _by_import_path(index, symbol)
    )


def _overloads(index: Index, every: list[Node], path: str, types: str) -> list[Node]:
    """Those with these parameters: as they are written, or else without type arguments, as Javadoc has them."""
    wanted = ids.overload("_", [types.replace("...", "[]")])[1:]
    owner, _, name = path.rpartition(".")
    inherited = _follow(index, matches(index, owner), [name]) if owner else []
    for erases, found in product((False, True), (every, inherited)):
        if exact := [
            node
            for node in found
            if (_erased(node.dotted) if erases else node.dotted).endswith(wanted)
        ]:
            return exact
    return [] if types else every


def _erased(text: str) -> str:
    """Without type arguments."""
    while (shorter := _TYPE_ARGUMENTS.sub("", text)) != text:
        text = shorter
    return text


def _by_import_path(index: Index, symbol: str) -> list[Node]:
    """As Go prints a name: `example.com/shop/cart.Total`."""
    named = index.named(symbol.rpartition(".")[2]) if "/" in symbol else []
    return [
        node for node in named if _import_path(node.corpus, node.dotted) == symbol.replace("/", ".")
    ]


def _import_path(corpus: str, dotted: str) -> str:
    """With dots for slashes. The first part of a dotted name stands for the whole of its package's name."""
    package = ids.split_corpus(corpus)[0].partition("+")[2]
    return ".".join([package.replace("/", "."), *map(ids.unsegment, dotted.split(".")[1:])])


def near(index: Index, symbol: str) -> list[Node]:
    from difflib import SequenceMatcher

    *outer, name = re.split(r"[./]", symbol.strip(" ./").removesuffix(".py").partition("(")[0])
    wanted = name.lower()
    pieces = {wanted[:3], wanted[-3:], wanted[:2] if len(wanted) < 6 else wanted[:3]} - {""}
    nodes = {node for piece in pieces for node in index.containing(piece)}
    matcher = SequenceMatcher(b=wanted)
    likeness: dict[str, float] = {}
    for other in {node.name.lower() for node in nodes}:
        matcher.set_seq1(other)
        if (
            matcher.real_quick_ratio() >= 0.7
            and matcher.quick_ratio() >= 0.7
            and (ratio := matcher.ratio()) >= 0.7
        ):
            likeness[other] = ratio
    close = [node for node in nodes if node.name.lower() in likeness]
    owner = f".{outer[-1]}." if outer else ""
    close.sort(
        key=lambda n: (
            n.origin != "own",
            owner not in f".{n.dotted}",
            -likeness[n.name.lower()],
            interest(n),
        )
    )
    return close[:5]


def modules_below(index: Index, symbol: str, most: int = 5) -> list[Node]:
    """The modules in a folder, which is given as a path or as a dotted name. The shallowest come first."""
    folder = (
        posixpath.normpath(symbol.replace("\\", "/"))
        if "/" in symbol or "\\" in symbol
        else symbol.replace(".", "/")
    )
    inside = [
        node
        for node in index.containing(folder.rpartition("/")[2] or "://module/")
        if node.kind == "module" and f"/{folder}/" in f"/{node.file}"
    ]
    return sorted(_own_first(inside), key=lambda node: (node.dotted.count("."), interest(node)))[
        : most or None
    ]


def package_files(index: Index, symbol: str) -> list[Node]:
    """The modules of the one package that goes by this name or path, where a package has no module of its own."""
    name = symbol.strip().rstrip("/").removeprefix("./")
    packages: dict[tuple[str, str], list[Node]] = {}
    named = (
        each
        for each in index.containing(re.split(r"[./]", name)[-1] or "://module/")
        if each.kind == "module"
    )
    for node in _own_first([each for each in named if language_of(each.file) in COMPILED]):
        above = node.dotted.rpartition(".")[0]
        is_path = f"/{posixpath.dirname(node.file)}".endswith(f"/{name}")
        if (
            is_path
            or f".{above}".endswith(f".{name}")
            or _import_path(node.corpus, above) == name.replace("/", ".")
        ):
            packages.setdefault((node.corpus, above), []).append(node)
    return next(iter(packages.values())) if len(packages) == 1 else []


def _of_folder(index: Index, symbol: str) -> list[Node]:
    """A package's folder means the module that carries its name."""
    if "/" not in symbol and "\\" not in symbol:
        return []
    folder = "/" + posixpath.normpath(symbol.replace("\\", "/"))
    return [
        node
        for node in modules_below(index, symbol, most=0)
        if f"/{posixpath.dirname(node.file)}".endswith(folder)
        and node.name == posixpath.basename(folder)
        and not posixpath.basename(node.file).startswith(f"{node.name}.")
    ]


def _own_first(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.origin == "own"] or nodes


def _by_name(index: Index, names: list[str]) -> list[Node]:
    dotted = ".".join(names)
    spellings = (
        (node, f".{node.dotted}", f".{ids.bare(node.dotted)}") for node in index.named(names[-1])
    )
    tails = [
        node for node, *spelled in spellings if any(each.endswith(f".{dotted}") for each in spelled)
    ]
    # A class's name means the class, though its constructors have it too.
    classes = {node.dotted for node in tails if node.kind not in ("module", "func", "method")}
    tails = [
        node
        for node in tails
        if node.kind != "method" or node.dotted.rpartition(".")[0] not in classes
    ]
    if len(names) == 1:
        # A table has no longer name to give, and its model or the module that queries it often shares this one.
        return [
            node for node in tails if node.dotted == dotted and node.kind in _RELATIONS
        ] or _own_first(tails)
    packages = [node for node in index.named(names[0]) if node.dotted == names[0]]
    packages = packages or [
        node for node in index.named("index") if node.dotted == f"{names[0]}.index"
    ]  # as in npm
    whole = [node for node in tails if dotted in (node.dotted, ids.bare(node.dotted))] or _follow(
        index, _own_first(packages), names[1:]
    )
    for found in (whole, tails):
        if own := [node for node in found if node.origin == "own"]:
            return own
    # A public path may leave the repo, as one of its re-exports does.
    inner = (
        [] if whole else _follow(index, _by_name(index, names[:-1])[:_MAX_CANDIDATES], names[-1:])
    )
    return whole or [node for node in inner if node.origin == "own"] or tails or inner


def _in_schema(index: Index, names: list[str]) -> list[Node]:
    """As SQL may spell it: in any case, and with the default schema."""
    names = names[1:] if len(names) == 2 and names[0].lower() == _DEFAULT_SCHEMA else names
    for spelled in (names, [name.lower() for name in names]):
        found = [node for node in index.named(spelled[-1]) if node.dotted == ".".join(spelled)]
        if found := [node for node in found if language_of(node.file) == "sql"]:
            return found
    return []


def _follow(index: Index, nodes: list[Node], names: list[str]) -> list[Node]:
    steps = Steps(index)
    for name in names:
        found = dict.fromkeys(id for node in nodes for id in _member(index, steps, node, name))
        nodes = [node for id in found if (node := index.node(id))]
    return nodes


def _member(index: Index, steps: Steps, node: Node, name: str) -> list[str]:
    """What `node.name` is: defined there, imported there, a module below it, or inherited."""

    def defined_in(id: str) -> list[str]:
        return [
            other
            for other in steps.linked(id, "contains", inward=False)
            if ids.bare(other).endswith(f".{name}")
        ]

    if (found := defined_in(node.id)) and not found[0].endswith(
        ")"
    ):  # overloads may be inherited too
        return found
    if node.kind == "module":
        imported = [
            edge.other for edge in index.edges(node.id, False, "imports") if edge.kind.binds == name
        ]
        below = [
            n.id
            for n in index.named(name)
            if (n.corpus, n.dotted) == (node.corpus, f"{node.dotted}.{name}")
        ]
        return imported or below
    inherited = found + [
        id for base in steps.closure(node.id, "inherits", inward=False) for id in defined_in(base)
    ]
    hidden = {id for each in inherited for id in steps.closure(each, "overrides", inward=False)}
    return [id for id in inherited if id not in hidden]


def _at_place(index: Index, symbol: str) -> list[Node]:
    place = _PLACE.fullmatch(symbol.replace("\\", "/"))
    if not place or "." not in place["file"]:
        return []
    path = posixpath.normpath(place["file"])
    nodes = _own_first(index.in_file(path))
    nodes = [node for node in nodes if node.file == path] or nodes
    if not place["line"]:
        return [node for node in nodes if node.kind == "module"]
    line, found = int(place["line"]), []
    for file in {(node.corpus, node.file) for node in nodes}:
        around = [n for n in nodes if (n.corpus, n.file) == file and n.line <= line <= n.end_line]
        # A line that sets a field is in a method, and that is what someone who points at it means.
        is_in_function = any(node.kind in ("func", "method") for node in around)
        around = [node for node in around if node.kind != "var" or not is_in_function]
        found += sorted(
            around, key=lambda n: (n.kind == "module", n.end_line - n.line, -len(n.dotted), n.id)
        )[:1]
    return found
