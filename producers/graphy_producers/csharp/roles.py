"""Which types of node spell strings, collections and keywords in an argument."""

from graphy_producers.syntax.literals import Role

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
