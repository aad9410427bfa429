"""The members that Lombok's annotations ask for, such as `getName()` for `@Getter String name`."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.java import generated, members, signatures
from graphy_producers.java.walk import Walk

_WITH_GETTERS = frozenset({"Getter", "Data", "Value"})
_WITH_SETTERS = frozenset({"Setter", "Data"})
_WITH_BUILDER = frozenset({"Builder", "SuperBuilder"})
_WITH_LOGGER = frozenset({"Slf4j", "Log", "Log4j", "Log4j2", "CommonsLog"})
_WITH_CONSTRUCTOR = frozenset(
    {"Data", "Value", "Builder", "AllArgsConstructor", "RequiredArgsConstructor"}
)


def is_imported(w: Walk) -> bool:
    return any(specifier.partition(".")[0] == "lombok" for specifier in w.imports)


def complete(w: Walk, owner: str, declaration: Node, fields: list[Node]) -> None:
    on_class = _annotation_names(w, declaration)
    builder = _add_builder(w, owner) if on_class & _WITH_BUILDER else None
    if on_class & _WITH_LOGGER:
        w.enter(owner, "log", w.define(f.VARIABLE, "", "log", owner, f.GENERATED | f.PRIVATE))
    if on_class & _WITH_CONSTRUCTOR:
        _add_constructor(w, owner)
    for node in fields:
        is_static = signatures.flags_of(node) & f.STATIC
        asked = _annotation_names(w, node)
        if not is_static:
            asked |= on_class
        for declarator in signatures.declarators(node):
            name = w.text(declarator.name)
            value = _value_of_field(w, owner, name)
            _add_accessors(w, owner, name, value, asked)
            if builder and not is_static:
                generated.add_method(w, builder, name, [value], w.instance(builder), field=name)


def _annotation_names(w: Walk, node: Node) -> set[str]:
    written = [
        annotation.child_by_field_name("name") for annotation in signatures.annotations_of(node)
    ]
    return {w.text(name).rpartition(".")[2] for name in written if name}


def _add_builder(w: Walk, owner: str) -> str:
    builder = w.define(f.CLASS, "", "<builder>", owner, f.GENERATED)
    generated.add_method(w, owner, "builder", [], w.instance(builder), flags=f.STATIC)
    generated.add_method(w, owner, "toBuilder", [], w.instance(builder))
    generated.add_method(w, builder, "build", [], members.built_by(w, owner))
    return builder


def _add_constructor(w: Walk, owner: str) -> None:
    """One that takes any arguments."""
    key = w.define(f.FUNCTION, "", "<constructor>", owner, f.CONSTRUCTOR | f.GENERATED)
    rest = f.Parameter("rest", f.REST, f.NO_TERM)
    w.amend(key, signatures=(f.Signature((rest,), members.built_by(w, owner)),))
    w.enter(owner, f.CONSTRUCTORS, key)


def _value_of_field(w: Walk, owner: str, name: str) -> int:
    field = w.definitions.get(f"{w.definitions[owner].path}.{ids.segment(name)}")
    return field.value if field and field.sort == f.VARIABLE else f.NO_TERM


def _add_accessors(w: Walk, owner: str, field: str, value: int, asked: set[str]) -> None:
    """A `boolean isPaid` gets `isPaid()` and `setPaid()`, just as a `boolean paid` does."""
    this = members.built_by(w, owner)
    is_boolean = value == w.primitive("boolean")
    if is_boolean and field.startswith("is") and field[2:3].isupper():
        stem = field.removeprefix("is")
    else:
        stem = field[:1].upper() + field[1:]
    if asked & _WITH_GETTERS:
        getter = f"is{stem}" if is_boolean else f"get{stem}"
        generated.add_method(w, owner, getter, [], value, field=field)
    if asked & _WITH_SETTERS:
        # It gives `this`, in case setters are set to chain.
        generated.add_method(w, owner, f"set{stem}", [value], this, field=field)
    if "With" in asked:
        generated.add_method(w, owner, f"with{stem}", [value], this, field=field)
