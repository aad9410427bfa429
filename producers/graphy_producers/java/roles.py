"""Which types of node spell strings, collections and keywords in an argument."""

from graphy_producers.syntax.literals import Role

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
