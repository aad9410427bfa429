"""Blocks, and all that declares a local: variables, loops, `catch`, resources and patterns."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.java import generated, signatures, types
from graphy_producers.java import terms as t
from graphy_producers.java.walk import Walk, listed
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts


def _block(w: Walk, node: Node, expected: int) -> int:
    with w:
        for child in node.named_children:
            w.lower(child)
    return f.NO_TERM


def _declared_type(w: Walk, node: Node, written: Node | None) -> int | None:
    """None for `var`."""
    for each in signatures.modifiers(node):
        w.lower(each)
    return None if not written or w.text(written) == "var" else w.lower(written)


def _variable(w: Walk, declared: int | None, declarator: Node, name: Node) -> int:
    if declared is None:
        value = w.term(f.Held(w.field(declarator, "value")))
        w.declare(w.text(name), value)
    else:
        value = w.array(declared, types.dimensions(w, declarator))
        w.declare(w.text(name), value)
        w.field(declarator, "value", value)
    return value


def _locals(w: Walk, node: Node, expected: int) -> int:
    declared = _declared_type(w, node, node.child_by_field_name("type"))
    for declarator, name in signatures.declarators(node):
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
    clauses = [part for part in parts(node) if part.type == "catch_type"]
    caught = [w.lower(written) for clause in clauses for written in parts(clause)]
    if name := node.child_by_field_name("name"):
        value = caught[0] if len(caught) == 1 else w.term(t.Either(tuple(caught)))
        w.declare(w.text(name), value)
    return f.NO_TERM


def _if(w: Walk, node: Node, expected: int) -> int:
    """A pattern's variables hold where it matched.

    After `if (!(x instanceof Cart cart)) return;`, that is the rest of the block.
    """
    condition = node.child_by_field_name("condition")
    with w:
        w.lower(condition)
        matched = dict(w.locals[-1])
        w.field(node, "consequence")
    if matched and condition and "!(" in "".join(w.text(condition).split()):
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
        w.lower(each, w.term(f.Member(generated.component_entry(position), record)))
    return f.NO_TERM


def _switch(w: Walk, node: Node, expected: int) -> int:
    subject = w.field(node, "condition")
    outer_subject, outer_yielded = w.subject, w.yielded
    w.subject, w.yielded = subject, []
    with w:
        for arm in listed(node.child_by_field_name("body")):
            if arm.type == "switch_rule":
                _switch_rule(w, arm, expected)
            else:
                w.lower(arm)
    value = w.term(t.Either(tuple(w.yielded)))
    w.subject, w.yielded = outer_subject, outer_yielded
    return value


def _switch_rule(w: Walk, node: Node, expected: int) -> None:
    """`case A -> value;`."""
    with w:
        for part in parts(node):
            if part.type == "expression_statement":
                w.yielded.append(w.lower(first_part(part), expected))
            else:
                w.lower(part)


def _label(w: Walk, node: Node, expected: int) -> int:
    """An enum's constants are in scope in its cases."""
    for part in parts(node):
        name = w.text(part) if part.type == "identifier" else None
        if name is None or name == "default" or w.variable(name) is not None:
            w.lower(part, w.subject)
        else:
            constant = w.term(f.Member(name, w.subject))
            w.use(f.REFERENCES, w.first([constant, *w.places(name).terms]), part)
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
