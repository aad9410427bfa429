"""Which types of node spell strings, collections and keywords in an argument."""

from graphy_producers.syntax.literals import Role

ROLES = {
    "string_literal": Role.STRING,
    "raw_string_literal": Role.STRING,
    "boolean_literal": Role.CONSTANT,
    "integer_literal": Role.CONSTANT,
    "array_expression": Role.COLLECTION,
    "tuple_expression": Role.COLLECTION,
    "parenthesized_expression": Role.WRAPPER,
}
