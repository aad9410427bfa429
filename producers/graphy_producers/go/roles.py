"""Which types of node spell what the rules of frameworks read."""

from graphy_producers.syntax.literals import Role
from graphy_producers.syntax.spellings import Fields, Spellings

ROLES = {
    "interpreted_string_literal": Role.STRING,
    "raw_string_literal": Role.RAW_STRING,
    "binary_expression": Role.SUM,
    "true": Role.CONSTANT,
    "false": Role.CONSTANT,
    "nil": Role.CONSTANT,
    "int_literal": Role.CONSTANT,
    "parenthesized_expression": Role.WRAPPER,
    "literal_value": Role.COLLECTION,
    "keyed_element": Role.PAIR,
    "composite_literal": Role.LAST,
    "variadic_argument": Role.SPREAD,
}

SPELLINGS = Spellings(
    names=frozenset({"identifier"}),
    members={"selector_expression": Fields("operand", "field")},
    calls={"call_expression": Fields("function")},
    functions=frozenset({"func_literal", "function_declaration", "method_declaration"}),
    declarations={
        "short_var_declaration": Fields("left", "right"),
        "var_spec": Fields("name", "value"),
        "const_spec": Fields("name", "value"),
    },
    assignments={"assignment_statement": Fields("left", "right")},
    wrappers=frozenset({"unary_expression", "literal_element"}),
)
