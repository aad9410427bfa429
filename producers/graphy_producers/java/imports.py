"""Import declarations, and the names that they bring into scope."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.java import types
from graphy_producers.java.walk import Walk
from graphy_producers.syntax.trees import parts


def declare(w: Walk, node: Node) -> None:
    written = next((part for part in parts(node) if part.type != "asterisk"), None)
    if not written:
        return
    tokens = {child.type for child in node.children}
    name_nodes = types.path_of(w, written)
    path = [w.text(name) for name in name_nodes]
    alias = path[-1]
    if "asterisk" in tokens:
        term, alias = _on_demand(w, path, is_static="static" in tokens), ""
    elif len(path) == 1:
        return
    elif "static" in tokens:
        term = _static_member(w, path)
    else:
        term = w.qualified(path)[-1]
        w.imported.setdefault(f.TYPE_SPACE + alias, []).append(term)
    w.site(f.IMPORTS, term, path[-1], w.brief(written), name_nodes[-1], alias=alias)


def _on_demand(w: Walk, path: list[str], is_static: bool) -> int:
    """`import shop.*;`, `import shop.Cart.*;` or `import static shop.Cart.*;`."""
    is_package = len(path) == 1 or not (is_static or path[-1][:1].isupper())
    holder = w.module(".".join(path)) if is_package else w.qualified(path)[-1]
    if is_static:
        w.static_on_demand.append(holder)
    else:
        w.on_demand.append(holder)
    return holder


def _static_member(w: Walk, path: list[str]) -> int:
    """`import static shop.Cart.empty;` brings any method, field and type of that name."""
    *holder_path, name = path
    holder = w.qualified(holder_path)[-1]
    places = []
    for entry in (f.METHOD_SPACE + name, name):
        places.append(w.term(f.Member(entry, holder)))
        w.imported.setdefault(entry, []).append(places[-1])
    # `empty` and `EMPTY` must not pass for a type that they only share a name with.
    if name[:1].isupper() and not name.isupper():
        places.append(w.term(f.Member(f.TYPE_SPACE + name, holder)))
        w.static_types.setdefault(f.TYPE_SPACE + name, []).append(places[-1])
    return w.first(places)
