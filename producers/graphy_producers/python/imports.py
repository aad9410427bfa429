"""Import statements and `__all__`."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import ALL, scopes
from graphy_producers.python.walk import Visit, Walk
from graphy_producers.syntax.trees import first_part, parts

_MODULE_NAME = re.compile(r"\.*[^\W\d]\w*(?:\.\w+)*")
_LISTINGS = frozenset({
    "list", "tuple", "set", "expression_list", "parenthesized_expression", "list_splat",
    "binary_operator",
})  # fmt: skip


class _Item(NamedTuple):
    """`path as alias`."""

    path: Node
    alias: str | None


def _dotted(w: Walk, node: Node) -> str:
    return "".join(w.text(node).replace("\\", "").split())


def _site(
    w: Walk, term: int, name: str, text: str, at: Node, flags: int = 0, alias: str = ""
) -> None:
    scope = w.scope
    is_in_function = scope is not w.top and scope.enclosing_function() is not w.top
    if scope.kind is scopes.FUNCTION or is_in_function:
        flags |= f.LAZY
    w.import_sites.append(len(w.sites))
    with w.owned_by(f.TOP):
        w.site(f.IMPORTS, term, name, text, at, flags, alias if scope is w.top else "")


def _imported(w: Walk, node: Node) -> list[_Item]:
    found: list[_Item] = []
    for item in node.children_by_field_name("name"):
        alias = item.child_by_field_name("alias")
        found.append(
            _Item(item.child_by_field_name("name") or item, w.text(alias) if alias else None)
        )
    return found


def _import(w: Walk, node: Node) -> None:
    for path, alias in _imported(w, node):
        dotted = _dotted(w, path)
        module, top = w.module(dotted), dotted.partition(".")[0]
        own_name = dotted if dotted == top else ""  # `import a.b` binds `a`, and no name for `b`
        _site(w, module, dotted.rpartition(".")[2], dotted, path, alias=alias or own_name)
        w.bind_definition(alias or top, module if alias else w.module(top))


def _import_from(w: Walk, node: Node) -> None:
    source = node.child_by_field_name("module_name")
    dotted = _dotted(w, source) if source else "__future__"
    module = w.module(dotted)
    is_star = any(child.type == "wildcard_import" for child in node.named_children)
    flags = f.EVERY_EXPORT if is_star else 0
    _site(w, module, dotted.rpartition(".")[2], dotted, source or node, flags)
    if is_star:
        w.stars.insert(0, module)
        # What the module exports replaces what was bound before.
        for name, term in w.top.env.items():
            if not name.endswith(".") and name != "__all__":
                w.top.env[name] = w.term(f.Star(name, module, w.top.unnarrowed(term)))
    for path, alias in _imported(w, node):
        name = _dotted(w, path)
        term = w.term(f.Member(name, module))
        _site(w, term, name, name, path, f.REEXPORT if alias == name else 0, alias or name)
        w.bind_definition(alias or name, term)


def imported_by_call(w: Walk, callee: int, site: f.Site, at: Node) -> int:
    """The module that `import_module("a.b")` or `__import__("a.b")` gives, if it is such a call."""
    if not site.arguments:
        return f.NO_TERM
    is_builtin = site.text == "__import__" and site.text not in w.top.env
    if not is_builtin and not _is_import_module(w, callee):
        return f.NO_TERM
    name, *others = site.arguments
    dotted = _module_name(w, name, others[0] if others and not is_builtin else None)
    if not _MODULE_NAME.fullmatch(dotted) or (is_builtin and len(others) > 3):  # it has a `level`
        return f.NO_TERM
    module = w.module(dotted)
    _site(w, module, dotted.rpartition(".")[2], dotted, at)
    gives_top = is_builtin and not any(each.items for each in others)
    return w.module(dotted.partition(".")[0]) if gives_top else module


def _is_import_module(w: Walk, callee: int) -> bool:
    member = _at_top(w, callee)
    if not isinstance(member, f.Member) or member.name != "import_module":
        return False
    return _at_top(w, member.base) == f.Import("importlib")


def _at_top(w: Walk, index: int) -> f.Term:
    """A function's globals are looked up at the end of the file, but imports come first."""
    term = w.terms[index]
    return w.terms[w.top.env.get(term.name, index)] if isinstance(term, f.Name) else term


def _module_name(w: Walk, name: f.Expression, package: f.Expression | None) -> str:
    """As an import statement would spell it. Empty if it is computed."""
    if name.string and len(name.string.holes) == 1:  # as in `f"{__package__}.pdf"`
        before, after = name.string.parts
        is_inside = not before and _is_own_package(w, name.string.holes[0])
        return after if is_inside and after.startswith(".") else ""
    text = name.text or ""
    if not text.startswith("."):
        return text
    if package and package.text:
        dots = len(text) - len(text.lstrip("."))
        return ".".join([package.text.rsplit(".", dots - 1)[0], text[dots:]]).rstrip(".")
    return text if package and _is_own_package(w, package.term) else ""


def _is_own_package(w: Walk, term: int) -> bool:
    names = ("__package__", "__name__") if w.is_package else ("__package__",)
    return any(w.scope.read(name).term == term for name in names)


def listed_names(w: Walk, node: Node | None) -> list[int]:
    """What an expression adds to `__all__`. An unknown term stands for names that are computed."""
    if not node:
        return []
    if (name := w.string_value(node)) is not None:
        return [w.term(f.Literal(name))]
    kind, inner = node.type, parts(node)
    if kind in _LISTINGS:
        return [term for child in inner for term in listed_names(w, child)]
    if kind == "call" and w.last_name(node) in ("list", "tuple", "sorted") and len(inner) == 2:
        return [term for child in parts(inner[1])[:1] for term in listed_names(w, child)]
    if kind == "attribute" and w.last_name(node) == "__all__":
        root, *path, _ = _dotted(w, node).lstrip("*").split(".")
        term = w.scope.read(root).term
        for part in (*path, ALL):
            term = w.term(f.Member(part, term))
        return [term]
    if kind == "identifier":
        term = w.scope.read(w.text(node)).term
        member = w.terms[term]
        if type(member) is f.Member and member.name == "__all__":
            return [w.term(f.Member(ALL, member.base))]
        if w.text(node) == "__all__":
            return list(w.exported or ())
    return [f.NO_TERM]


def note_all_call(w: Walk, call: Node) -> None:
    """`__all__.extend(...)`, `.append(...)` and `.remove(...)`."""
    arguments = call.child_by_field_name("arguments")
    names = listed_names(w, first_part(arguments) if arguments else None)
    if w.last_name(call) in ("extend", "append"):
        w.exported = [*(w.exported or ()), *names]
    elif w.last_name(call) == "remove" and w.exported:
        w.exported = [term for term in w.exported if term not in names]


HANDLERS: dict[str, Visit] = {
    "import_statement": _import,
    "import_from_statement": _import_from,
    "future_import_statement": _import_from,
}
