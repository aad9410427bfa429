"""The signature and the body of anything that runs: a method, a property or a local function."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.csharp import calls, creation, names, signatures, types
from graphy_producers.csharp.nodes import child, listed
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.trees import parts


def define(
    w: Walk, node: Node, name: str, kind: str, parent: str, flags: int = 0, suffix: str = ""
) -> str:
    """`suffix` follows the name in its id, where that and the parameters do not make it unique."""
    id_name = name + "".join(suffix.split()).replace("(", "[").replace(")", "]")
    if flags & f.PROPERTY:
        spelled = ids.segment(id_name)
    else:
        parameters = signatures.parameters_of(w, node)
        spelled = ids.overload(id_name, signatures.spelled_types(w, parameters))
    return w.define(f.FUNCTION, kind, name, parent, flags, spelled=spelled)


def lower(w: Walk, node: Node, key: str, name: Node, extension_block: Node | None = None) -> None:
    body = node.child_by_field_name("body")
    accessors = node.child_by_field_name("accessors")
    value = node.child_by_field_name("value")  # a property's `=> ...` or `= ...`
    is_automatic = accessors and not any(
        each.child_by_field_name("body") for each in parts(accessors)
    )
    signatures.span(w, key, name, node, value if is_automatic else body or accessors or value)
    flags = w.definitions[key].flags | (signatures.flags_of(w, node) & c.ASYNC)
    with w.inside(key):
        result = _signature(w, node, key, extension_block)
        creation.decorate(w, node)
        w.result = w.term(f.Await(result)) if flags & c.ASYNC else result
        if flags & f.CONSTRUCTOR:
            _call_other_constructor(w, node, name)
        w.lower(body)
        for accessor in listed(accessors):
            with w:
                w.declare("value", result)
                _declare_backing_field(w, result)
                creation.decorate(w, accessor)
                w.field(accessor, "body")
        if value and value.type == "arrow_expression_clause":
            _declare_backing_field(w, result)
            w.lower(value)
        elif value:
            initial_value(w, value, result)


def _signature(w: Walk, node: Node, key: str, extension_block: Node | None) -> int:
    """Declares its parameters, after any that its block gives it. Gives its result."""
    type_parameters = types.declare_parameters(w, extension_block, key) if extension_block else ()
    inherits_bounds = bool(w.definitions[key].flags & (c.OVERRIDE | c.EXPLICIT))
    type_parameters += types.declare_parameters(w, node, key, inherits_bounds)
    parameters = signatures.parameters(w, extension_block) + signatures.parameters_of(w, node)
    values = [signatures.lower_parameter(w, parameter) for parameter in parameters]
    written = node.child_by_field_name("returns") or node.child_by_field_name("type")
    result = types.typed(w, written) if written else w.builtin(c.VOID)
    declared = signatures.declared(w, parameters, values)
    w.amend(key, signatures=(f.Signature(declared, result, type_parameters),))
    w.locals[-1].update(signatures.by_name(w, parameters, values))
    return result


def initial_value(w: Walk, value: Node | None, declared: int) -> None:
    """Of a field or a property. Here a primary constructor's parameters hide their namesakes."""
    w.locals[-1].update(w.types[-1].parameters)
    w.coerced(value, declared)


def _declare_backing_field(w: Walk, value: int) -> None:
    """`field` is a keyword, except in older code that has a member of that name."""
    if "field" not in w.types[-1].names:
        w.declare("field", value)


def _call_other_constructor(w: Walk, constructor: Node, name: Node) -> None:
    """`: this(...)`, `: base(...)`, or else the `base()` that is not written."""
    initialiser = child(constructor, "constructor_initializer")
    if initialiser and (keyword := child(initialiser, "this", "base")):
        arguments = listed(child(initialiser, "argument_list"))
        calls.construct(w, w.lower(keyword), keyword, arguments, flags=0)
    else:
        calls.construct(w, names.superclass(w), name, ())
