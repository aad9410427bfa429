"""Imports: statements, `require` and `import()`."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import file_references, terms
from graphy_producers.typescript.walk import Visit, Walk, has_token

_REFERENCE = re.compile(r"""///\s*<reference\s+path\s*=\s*["']([^"']+)""")

# In place of a key in `Walk.hoisted`: the variable is an import, so nothing is left to walk.
HOISTED_IMPORT = "<import>"


class _Taken(NamedTuple):
    exported: Node
    local: Node


def import_site(
    w: Walk, term: int, name: str, text: str, at: Node, flags: int = 0, alias: str = ""
) -> None:
    """An import belongs to the file, wherever it is written. One inside a function is lazy."""
    if w.body.outer is not None:
        flags, alias = flags | f.LAZY, ""
    outer_flags, w.site_flags = w.site_flags, w.site_flags & f.TYPE_ONLY
    with w.owned_by(f.TOP):
        w.site(f.IMPORTS, term, name, text, at, flags, alias)
    w.site_flags = outer_flags


def module_at(w: Walk, source: Node, flags: int = 0, alias: str = "") -> int:
    """The module that a string names."""
    specifier = w.string_value(source)
    if not specifier:
        return f.NO_TERM
    module = w.module(specifier)
    import_site(w, module, specifier.rpartition("/")[2], specifier, source, flags, alias)
    return module


def repaired_import(w: Walk, name: Node) -> int:
    """The module of an `import("...")` in a type, which was parsed as one long name."""
    if not w.source.startswith(b"import(", name.start_byte):
        return f.NO_TERM
    specifier = w.text(name).removeprefix("import(")[1:-2]
    import_site(w, w.module(specifier), specifier.rpartition("/")[2], specifier, name)
    return w.module(specifier)


def named_import(
    w: Walk, module: int, name: str, at: Node, flags: int, alias: str
) -> dict[str, int]:
    """What one imported name means in each namespace."""
    by_space = {space: w.term(f.Member(space + name, module)) for space in t.SPACES}
    import_site(w, imported(w, by_space), name, w.text(at), at, flags, alias)
    return by_space


def imported(w: Walk, by_space: dict[str, int]) -> int:
    """One term for all that a name means."""
    return w.term(terms.Imported(tuple(by_space.values())))


def whole_module(module: int) -> dict[str, int]:
    return {t.VALUE_SPACE: module, f.QUALIFIER_SPACE: module}


def required(w: Walk, module: int) -> dict[str, int]:
    return {space: w.term(terms.Required(module, space)) for space in t.SPACES}


def declare(w: Walk, node: Node) -> None:
    flags = f.TYPE_ONLY if has_token(node, "type") or has_token(node, "typeof") else 0
    clause = first_part(node)
    if not clause:
        return
    source = node.child_by_field_name("source") or clause.child_by_field_name("source")
    if not source:
        return
    items = parts(clause) if clause.type == "import_clause" else []
    whole = next((first_part(item) for item in items if item.type == "namespace_import"), None)
    if clause.type == "import_require_clause":
        whole = first_part(clause)
    start = len(w.sites)
    module = module_at(w, source, flags, w.text(whole) if whole else "")
    if whole:
        _bind(w, w.text(whole), whole_module(module) if items else required(w, module))
    for item in items:
        if item.type == "identifier":
            _bind(w, w.text(item), named_import(w, module, "default", item, flags, w.text(item)))
        elif item.type == "named_imports":
            for specifier in parts(item):
                _declare_specifier(w, specifier, module, flags)
    if module and not whole:
        note_taken_names(w.sites[start:])
    file_references.note_queried(w, source)


def note_taken_names(statement: list[f.Site]) -> None:
    """A statement loads its module only for the names that are values. The first site is its."""
    of_module, *of_names = statement
    values = [site for site in of_names if not site.flags & f.TYPE_ONLY]
    if of_names and not values:
        of_module.flags |= f.TYPE_ONLY
    of_module.arguments = tuple(
        [f.Expression(each.term, each.line, each.column) for each in values]
    )


def _declare_specifier(w: Walk, specifier: Node, module: int, flags: int) -> None:
    """The `a as b` of `import { a as b } from "c"`."""
    name = specifier.child_by_field_name("name")
    if not name:
        return
    local = w.text(specifier.child_by_field_name("alias") or name)
    if has_token(specifier, "type"):
        flags |= f.TYPE_ONLY
    _bind(w, local, named_import(w, module, w.key_name(name), name, flags, local))


def _bind(w: Walk, name: str, by_space: dict[str, int]) -> None:
    for space, term in by_space.items():
        # A file may import a type and declare a value of that name.
        if space + name not in w.scope.names:
            w.bind(space + name, term, is_node=True).is_import = True


def required_source(w: Walk, node: Node) -> Node | None:
    """The string of `require("...")`."""
    if node.type != "call_expression" or not w.source.startswith(b"require", node.start_byte):
        return None
    callee, arguments = node.child(0), node.child_by_field_name("arguments")
    if not callee or not arguments or w.text(callee) != "require":
        return None
    shadow = w.scope.find("require")
    if shadow and shadow.is_node and shadow.key and w.definitions[shadow.key].sort == f.FUNCTION:
        return None
    source = first_part(arguments)
    return source if w.string_value(source) else None


def declare_required(w: Walk, pattern: Node, value: Node) -> bool:
    """Declares `const { a } = require("b")` and its like as imports. False for anything else."""
    member = value.child_by_field_name("property") if value.type == "member_expression" else None
    call = (value.child(0) or value) if member else value
    source = required_source(w, call)
    if not source:
        return False
    if pattern.type == "identifier" and not member:
        local = w.text(pattern)
        _bind(w, local, required(w, module_at(w, source, alias=local)))
    elif taken := _taken_names(pattern, member):
        module = module_at(w, source)
        for each in taken:
            name, local = w.key_name(each.exported), w.text(each.local)
            _bind(w, local, named_import(w, module, name, each.exported, 0, local))
    else:
        return False
    w.hoisted[pattern.start_byte] = HOISTED_IMPORT
    return True


def _taken_names(pattern: Node, member: Node | None) -> list[_Taken]:
    """Those of `{ a: b } = require(...)` or `b = require(...).a`. None of a deeper pattern."""
    if member:
        return [_Taken(member, pattern)] if pattern.type == "identifier" else []
    if pattern.type != "object_pattern":
        return []
    taken = []
    for item in parts(pattern):
        local = item.child_by_field_name("value") or item
        if local.type not in ("identifier", "shorthand_property_identifier_pattern"):
            return []
        taken.append(_Taken(item.child_by_field_name("key") or item, local))
    return taken


def meanings(w: Walk, node: Node) -> dict[str, int]:
    """What a name or a dotted path means in each namespace where it may exist."""
    if node.type == "identifier":
        name = w.text(node)
        found = {
            space: binding.term for space in t.SPACES if (binding := w.scope.find(space + name))
        }
        return found or {space: w.lookup(name, space) for space in t.SPACES}
    base, member = node.child_by_field_name("object"), node.child_by_field_name("property")
    if not base or not member:
        return {}
    above = meanings(w, base)
    bases = {space: above.get(t.qualifier_space(space)) for space in t.SPACES}
    return {
        space: w.term(f.Member(space + w.text(member), term))
        for space, term in bases.items()
        if term
    }


def _alias(w: Walk, node: Node) -> None:
    """`import A = B.C`."""
    name, *_, target = parts(node) if node.named_child_count > 1 else (node, node)
    by_space = meanings(w, target)
    for space, term in by_space.items():
        binding = w.scope.names.get(space + w.text(name))
        if binding and binding.is_import and w.form(binding.term) is f.Unknown:
            w.fill(binding.term, [term])
    if by_space:
        text = w.brief(target)
        w.site(
            f.REFERENCES,
            imported(w, by_space),
            text.rpartition(".")[2],
            text,
            target,
        )


def _comment(w: Walk, node: Node) -> None:
    if (
        w.scope is w.top
        and w.source.startswith(b"///", node.start_byte)
        and (found := _REFERENCE.match(w.text(node)))
    ):
        specifier = found[1] if found[1].startswith(".") else f"./{found[1]}"
        module = w.module(specifier)
        import_site(w, module, specifier.rpartition("/")[2], specifier, node, f.TYPE_ONLY)
        if w.top.is_ambient:  # the parts of one package's declarations
            w.stars.append(module)


HANDLERS: dict[str, Visit] = {
    "import_statement": lambda w, node: None,
    "import_alias": _alias,
    "comment": _comment,
}
