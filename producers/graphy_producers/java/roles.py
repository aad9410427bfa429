"""Which types of node spell what the rules of frameworks read."""

from graphy_producers.syntax.literals import Role
from graphy_producers.syntax.spellings import Fields, Spellings

ROLES = {
    "string_literal": Role.STRING,
    "binary_expression": Role.SUM,
    "true": Role.CONSTANT,
    "false": Role.CONSTANT,
    "null_literal": Role.CONSTANT,
    "decimal_integer_literal": Role.CONSTANT,
    "element_value_array_initializer": Role.COLLECTION,
    "element_value_pair": Role.PAIR,
    "parenthesized_expression": Role.WRAPPER,
}

SPELLINGS = Spellings(
    names=frozenset({"identifier", "this", "method_reference"}),
    members={"field_access": Fields("object", "field")},
    calls={
        "method_invocation": Fields("name", "object"),
        "object_creation_expression": Fields("type"),
    },
    functions=frozenset({"lambda_expression", "method_declaration", "constructor_declaration"}),
    declarations={"variable_declarator": Fields("name", "value")},
    assignments={"assignment_expression": Fields("left", "right")},
    choices=frozenset({"ternary_expression"}),
    wrappers=frozenset({"generic_type"}),
    last_names=frozenset({"scoped_type_identifier", "method_reference"}),
)
