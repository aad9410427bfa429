"""Blocks, and all that declares a local: variables, loops, `catch`, resources and patterns."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.java import members, types
from graphy_producers.java import terms as t
from graphy_producers.java.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts


def _block(w: Walk, node: Node, expected: int) -> int:
    with w:
        for child in node.named_children:
            w.lower(child)
    return f.NO_TERM


def _declared_type(w: Walk, node: Node, written: Node | None) -> int | None:
    """None for `var`."""
    for each in members.modifiers(node):
        w.lower(each)
    return None if not written or w.text(written) == "var" else w.lower(written)


def _variable(w: Walk, declared: int | None, declarator: Node, name: Node) -> int:
    if declared is None:
        value = w.term(f.Held(w.field(declarator, "value")))
        w.declare(w.text(name), value)
    else:
        w.declare(w.text(name), value := w.array(declared, types.dimensions(w, declarator)))
        w.field(declarator, "value", value)
    return value


def _locals(w: Walk, node: Node, expected: int) -> int:
    declared = _declared_type(w, node, node.child_by_field_name("type"))
    for declarator, name in members.declarators(node):
        _variable(w, declared, declarator, name)
    return f.NO_TERM


def _resource(w: Walk, node: Node, expected: int) -> int:
    name = node.child_by_field_name("name")
    if name:
        value = _variable(w, _declared_type(w, node, node.child_by_field_name("type")), node, name)
    else:
        value = w.lower(first_part(node))
    _implicit(w, "close", value, name or node)
    return f.NO_TERM


def _implicit(w: Walk, method: str, receiver: int, at: Node) -> None:
    callee = w.term(f.Chosen(w.term(f.Member(f.METHOD_SPACE + method, receiver))))
    w.site(f.CALLS, callee, method, w.brief(at), at, f.IMPLICIT)


def _for_each(w: Walk, node: Node, expected: int) -> int:
    name, written = node.child_by_field_name("name"), node.child_by_field_name("value")
    items = w.lower(written)
    declared = _declared_type(w, node, node.child_by_field_name("type"))
    with w:
        if name and written:
            _implicit(w, "iterator", items, written)
            value = w.term(f.Held(w.term(f.Element(items)))) if declared is None else declared
            w.declare(w.text(name), w.array(value, types.dimensions(w, node)))
        w.field(node, "body")
    return f.NO_TERM


def _caught(w: Walk, node: Node, expected: int) -> int:
    listed = [
        w.lower(each) for part in parts(node) if part.type == "catch_type" for each in parts(part)
    ]
    if name := node.child_by_field_name("name"):
        w.declare(
            w.text(name),
            listed[0] if len(listed) == 1 else w.term(t.Either(tuple(listed))),
        )
    return f.NO_TERM


def _if(w: Walk, node: Node, expected: int) -> int:
    """A pattern's variables hold in the branch where it matched. After `if (!(x instanceof A a))`, that is the rest."""
    condition = node.child_by_field_name("condition")
    with w:
        w.lower(condition)
        matched = dict(w.locals[-1])
        is_negated = bool(
            matched and condition and b"!(" in b"".join((condition.text or b"").split())
        )
        w.field(node, "consequence")
    if is_negated:
        w.locals[-1].update(matched)
    w.field(node, "alternative")
    return f.NO_TERM


def _instance_of(w: Walk, node: Node, expected: int) -> int:
    subject, tested = w.field(node, "left"), w.field(node, "right")
    if name := node.child_by_field_name("name"):
        w.declare(w.text(name), tested)
    w.field(node, "pattern", subject)
    return w.primitive("boolean")


def _type_pattern(w: Walk, node: Node, subject: int) -> int:
    written = [each for each in parts(node) if each.type != "modifiers"]
    if len(written) > 1:
        declared = _declared_type(w, node, written[0])
        w.declare(w.text(written[-1]), subject if declared is None else declared)
    return f.NO_TERM


def _record_pattern(w: Walk, node: Node, expected: int) -> int:
    written, *_, body = parts(node)
    record = types.typed(w, written)
    for position, each in enumerate(parts(body)):
        w.lower(each, w.term(f.Member(f"<{position}>", record)))
    return f.NO_TERM


def _switch(w: Walk, node: Node, expected: int) -> int:
    subject, body = w.field(node, "condition"), node.child_by_field_name("body")
    outer, w.subject, w.yielded = (w.subject, w.yielded), subject, []
    with w:
        for arm in parts(body) if body else ():
            if arm.type != "switch_rule":
                w.lower(arm)
                continue
            with w:
                for each in parts(arm):
                    if each.type == "expression_statement":
                        w.yielded.append(w.lower(first_part(each), expected))
                    else:
                        w.lower(each)
    value = w.term(t.Either(tuple(w.yielded)))
    w.subject, w.yielded = outer
    return value


def _label(w: Walk, node: Node, expected: int) -> int:
    for each in parts(node):
        if (
            each.type == "identifier"
            and w.variable(name := w.text(each)) is None
            and name != "default"
        ):
            places, _ = w.places(name)  # an enum's constants are in scope in its cases
            w.use(f.REFERENCES, w.first([w.term(f.Member(name, w.subject)), *places]), each)
        else:
            w.lower(each, w.subject)
    return f.NO_TERM


def _return(w: Walk, node: Node, expected: int) -> int:
    if value := first_part(node):
        w.returned.append(w.lower(value, w.result))
    return f.NO_TERM


def _yield(w: Walk, node: Node, expected: int) -> int:
    w.yielded.append(w.lower(first_part(node)))
    return f.NO_TERM


def _skip(w: Walk, node: Node, expected: int) -> int:
    return f.NO_TERM


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(
        (
            "block",
            "constructor_body",
            "for_statement",
            "while_statement",
            "catch_clause",
            "try_with_resources_statement",
        ),
        _block,
    ),
    **dict.fromkeys(
        ("break_statement", "continue_statement", "module_declaration", "scoped_identifier"), _skip
    ),
    **dict.fromkeys(("type_pattern", "record_pattern_component"), _type_pattern),
    "labeled_statement": lambda w, node, expected: w.lower(parts(node)[-1]),
    "local_variable_declaration": _locals,
    "resource": _resource,
    "enhanced_for_statement": _for_each,
    "catch_formal_parameter": _caught,
    "if_statement": _if,
    "instanceof_expression": _instance_of,
    "record_pattern": _record_pattern,
    "switch_expression": _switch,
    "switch_label": _label,
    "return_statement": _return,
    "yield_statement": _yield,
}
