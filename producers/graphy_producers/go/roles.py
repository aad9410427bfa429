"""Which types of node spell strings, collections and keywords in an argument."""

from graphy_producers.syntax.literals import Role

ROLES = {
    "interpreted_string_literal": Role.STRING,
    "raw_string_literal": Role.RAW_STRING,
    "binary_expression": Role.SUM,
    "true": Role.CONSTANT,
    "false": Role.CONSTANT,
    "nil": Role.CONSTANT,
    "int_literal": Role.CONSTANT,
    "parenthesized_expression": Role.WRAPPER,
    "variadic_argument": Role.SPREAD,
}
