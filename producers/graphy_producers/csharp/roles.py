"""Which types of node spell what the rules of frameworks read."""

from graphy_producers.syntax.literals import Role
from graphy_producers.syntax.spellings import Fields, Spellings

ROLES = {
    "string_literal": Role.STRING,
    "verbatim_string_literal": Role.STRING,
    "interpolated_string_expression": Role.STRING,
    "raw_string_literal": Role.RAW_STRING,
    "interpolation": Role.INTERPOLATION,
    "binary_expression": Role.SUM,
    "boolean_literal": Role.CONSTANT,
    "null_literal": Role.CONSTANT,
    "integer_literal": Role.CONSTANT,
    "collection_expression": Role.COLLECTION,
    "argument": Role.PAIR,
    "attribute_argument": Role.PAIR,
    "parenthesized_expression": Role.WRAPPER,
    "collection_element": Role.WRAPPER,
    "expression_element": Role.WRAPPER,
}

SPELLINGS = Spellings(
    names=frozenset({"identifier", "this"}),
    members={"member_access_expression": Fields("expression", "name")},
    calls={
        "invocation_expression": Fields("function"),
        "object_creation_expression": Fields("type"),
    },
    functions=frozenset(
        {
            "lambda_expression",
            "method_declaration",
            "constructor_declaration",
            "local_function_statement",
        }
    ),
    declarations={"variable_declarator": Fields("name")},
    assignments={"assignment_expression": Fields("left", "right")},
    loops={"foreach_statement": Fields("left", "right")},
    choices=frozenset({"conditional_expression"}),
    wrappers=frozenset({"await_expression", "generic_name"}),
    last_names=frozenset({"qualified_name"}),
)
