"""The members that no one writes: those of records and enums, and those that Lombok's annotations ask for.

An accessor is one node with its field, so a call of it is a use of that field.
"""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers import java as j
from graphy_producers.java import members, types
from graphy_producers.java.walk import Walk

OF_ENUMS = ("values", "valueOf")
_GETS = frozenset({"Getter", "Data", "Value"})
_SETS = frozenset({"Setter", "Data"})
_LOGS = frozenset({"Slf4j", "Log", "Log4j", "Log4j2", "CommonsLog"})
_CONSTRUCTS = frozenset(
    {"Data", "Value", "Builder", "AllArgsConstructor", "RequiredArgsConstructor"}
)


def complete(
    w: Walk, whole: Node, nodes: list[Node], components: list[members.Declared] | None
) -> None:
    owner = w.classes[-1].key
    this = members.built_by(w, owner)
    if whole.type == "enum_declaration":
        _method(w, owner, "values", (), w.array(this), flags=f.STATIC)
        _method(w, owner, "valueOf", (w.term(f.Builtin(j.STRING)),), this, flags=f.STATIC)
    if components is not None:
        for each in components:
            _method(w, owner, w.text(each.name), (), each.whole(w), field=w.text(each.name))
        name, cls = w.definitions[owner].name, w.definitions[owner].path
        spelled = ids.overload(name, [each.written for each in components])
        if f"{cls}.{spelled}" not in w.definitions:
            key = w.define(
                f.FUNCTION, "", name, owner, f.CONSTRUCTOR | f.GENERATED, spelled=spelled
            )
            w.amend(key, signatures=members.signature(w, components, this))
            w.enter(owner, f.CONSTRUCTORS, key)
        for position, each in enumerate(components):
            w.scopes[owner][f"<{position}>"] = each.whole(w)
    if any(specifier.partition(".")[0] == "lombok" for specifier in w.imports):
        _of_lombok(
            w,
            owner,
            _annotations(w, whole),
            [node for node in nodes if node.type in members.FIELDS],
        )


def _of_lombok(w: Walk, owner: str, asked: set[str], fields: list[Node]) -> None:
    this = members.built_by(w, owner)
    builder = (
        w.define(f.CLASS, "", "<builder>", owner, f.GENERATED)
        if asked & {"Builder", "SuperBuilder"}
        else ""
    )
    building = w.term(f.Instance(w.term(f.Defined(builder)))) if builder else f.NO_TERM
    if builder:
        _method(w, owner, "builder", (), building, flags=f.STATIC)
        _method(w, owner, "toBuilder", (), building)
        _method(w, builder, "build", (), this)
    if asked & _LOGS:
        w.enter(owner, "log", w.define(f.VARIABLE, "", "log", owner, f.GENERATED | f.PRIVATE))
    if asked & _CONSTRUCTS:
        key = w.define(f.FUNCTION, "", "<constructor>", owner, f.CONSTRUCTOR | f.GENERATED)
        w.amend(key, signatures=(f.Signature((f.Parameter("rest", f.REST, f.NO_TERM),), this),))
        w.enter(owner, f.CONSTRUCTORS, key)
    for node in fields:
        is_static = members.flags_of(node) & f.STATIC
        wanted = _annotations(w, node) | (set() if is_static else asked)
        for _, declared in members.declarators(node):
            name = w.text(declared)
            field = w.definitions.get(f"{w.definitions[owner].path}.{ids.segment(name)}")
            value = field.value if field and field.sort == f.VARIABLE else f.NO_TERM
            is_flag = value == w.primitive("boolean")
            stem = (
                name[2:]
                if is_flag and name[:2] == "is" and name[2:3].isupper()
                else name[:1].upper() + name[1:]
            )
            if wanted & _GETS:
                _method(w, owner, ("is" if is_flag else "get") + stem, (), value, field=name)
            if wanted & _SETS:
                _method(
                    w, owner, f"set{stem}", (value,), this, field=name
                )  # `this`, in case they are chained
            if "With" in wanted:
                _method(w, owner, f"with{stem}", (value,), this, field=name)
            if builder and not is_static:
                _method(w, builder, name, (value,), building, field=name)


def _annotations(w: Walk, node: Node) -> set[str]:
    listed = (
        each.child_by_field_name("name")
        for each in members.modifiers(node)
        if each.type in types.ANNOTATIONS
    )
    return {w.text(name).rpartition(".")[2] for name in listed if name}


def _method(
    w: Walk,
    scope: str,
    name: str,
    parameters: Sequence[int],
    result: int,
    field: str = "",
    flags: int = 0,
) -> None:
    """Unless one with as many parameters is written."""
    entry = w.scopes.get(scope, {}).get(f.METHOD_SPACE + name, f.NOTHING)
    found = w.terms[entry]
    overloads = found.arms if type(found) is f.Join else (entry,)
    written = [w.definitions[key].signatures for arm in overloads if (key := w.key_of(arm))]
    if any(len(each.parameters) == len(parameters) for listed in written for each in listed):
        return
    key = w.define(
        f.FUNCTION, "var" if field else "", field or name, w.classes[-1].key, flags | f.GENERATED
    )
    declared = tuple(
        [f.Parameter(str(at), f.POSITIONAL, each) for at, each in enumerate(parameters)]
    )
    w.amend(key, signatures=(f.Signature(declared, result),))
    w.enter(scope, f.METHOD_SPACE + name, key)
