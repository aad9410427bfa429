"""Code files that are named without a plain import: by a URL, a path or a pattern.

    new Worker(new URL("./crunch.js", import.meta.url))
    import.meta.glob("./pages/*.js")
    require.context("./pages", true, /\\.js$/)

Each is an import by this file. It is no use at all if no file of the repo's matches.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.typescript import terms
from graphy_producers.typescript.walk import Walk

_CODE_FILE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)$")
_QUERIED = re.compile(r"(?P<path>[^?]+)\?(?:shared)?worker\b.*")
_OWN_FOLDER = ("__dirname", "import.meta.dirname")
_WILDCARD = re.compile(r"([*?\[\]{}])")
# The last names of the callees that `note_call` knows.
CALLEES = frozenset({"URL", "resolve", "join", "glob", "globEager", "context", "webpackContext"})


def note_call(w: Walk, site: f.Site, nodes: list[Node]) -> None:
    """Of a call or a `new`, whose site has its arguments. `nodes` are those arguments."""
    if not nodes or len(nodes) != len(site.arguments):
        return
    first, *others = site.arguments
    if site.text in ("import.meta.glob", "import.meta.globEager"):
        _note_glob(w, site, nodes[0])
    elif site.text == "require.context" and first.text:
        is_recursive = not others or others[0].constant != "false"
        _note_context(w, first.text, is_recursive, nodes[2] if len(nodes) > 2 else None, nodes[0])
    elif site.text == "import.meta.webpackContext" and first.text:
        _note_webpack_context(w, first.text, nodes)
    elif site.text in ("require.resolve", "import.meta.resolve") and first.text:
        _note(w, t.FILE + first.text, first.text, nodes[0])
    elif site.name == "URL" and others and w.text(nodes[1]) == "import.meta.url":
        _note_path(w, [first], nodes[0])
    elif site.name in ("join", "resolve") and others and w.text(nodes[0]) in _OWN_FOLDER:
        _note_path(w, others, nodes[-1])


def note_queried(w: Walk, source: Node) -> None:
    """Vite's `import Worker from "./crunch?worker"`."""
    if queried := _QUERIED.fullmatch(w.string_value(source) or ""):
        _note(w, t.FILE + queried["path"], queried["path"], source)


def note_components(w: Walk, module: int, at: Node) -> None:
    """`() => import("./Home.vue")` depends on the component, though it names only the file."""
    if module and not w.site_flags & f.TYPE_ONLY:
        text = w.brief(at).strip("\"'`")
        w.site(f.REFERENCES, w.term(terms.ComponentsOf(module)), "", text, at, f.OPTIONAL)


def computed_module(w: Walk, source: Node) -> int:
    """Of ``import(`./locales/${name}.js`)``: any file that fits, or something unknown."""
    shape = w.literals.read(source).string
    if not shape or not shape.parts[0].startswith(("./", "../")):
        return f.NO_TERM
    pattern = "*".join([_escaped(part) for part in shape.parts])
    if not _CODE_FILE.search(pattern):
        pattern += "{,.*,/index.*}"
    return w.join((w.module(t.GLOB + pattern), f.NO_TERM))


def _note_path(w: Walk, steps: list[f.Expression], at: Node) -> None:
    """The path of a folder or of data is none of our concern."""
    path = "/".join([step.text or "\0" for step in steps])
    if "\0" not in path and _CODE_FILE.search(path):
        _note(w, f"{t.FILE}./{path}", path, at)


def _note_glob(w: Walk, site: f.Site, at: Node) -> None:
    first, *others = site.arguments
    patterns = [each.text for each in first.items or (first,) if each.text]
    options = {item.keyword: item.constant for each in others for item in each.items or ()}
    is_eager = site.name == "globEager" or options.get("eager") == "true"
    if patterns:
        _note(w, t.GLOB + "\t".join(patterns), patterns[0], at, is_eager)


def _note_webpack_context(w: Walk, folder: str, nodes: list[Node]) -> None:
    options = {}
    for pair in [pair for node in nodes[1:2] for pair in node.named_children]:
        key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key and value:
            options[w.key_name(key)] = value
    is_recursive = "recursive" not in options or options["recursive"].type != "false"
    _note_context(w, folder, is_recursive, options.get("regExp"), nodes[0])


def _note_context(w: Walk, folder: str, is_recursive: bool, test: Node | None, at: Node) -> None:
    expression = ""
    if test:
        pattern, flags = test.child_by_field_name("pattern"), test.child_by_field_name("flags")
        if not pattern:
            return
        expression = f"(?i){w.text(pattern)}" if flags and "i" in w.text(flags) else w.text(pattern)
    glob = f"{folder.rstrip('/')}/{'**' if is_recursive else '*'}"
    _note(w, f"{t.CONTEXT}{glob}\t{expression}", folder, at, is_eager=True)


def _escaped(text: str) -> str:
    return _WILDCARD.sub(r"[\1]", text)


def _note(w: Walk, specifier: str, text: str, at: Node, is_eager: bool = False) -> None:
    is_lazy = not is_eager or w.body.outer is not None
    flags = f.OPTIONAL | f.LAZY if is_lazy else f.OPTIONAL
    with w.owned_by(f.TOP):
        w.site(f.IMPORTS, w.module(specifier), text.rpartition("/")[2], text, at, flags)
    if not specifier.startswith(t.FILE):
        note_components(w, w.module(specifier), at)
