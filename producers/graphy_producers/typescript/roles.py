"""Which types of node spell strings, collections and keywords in an argument."""

from graphy_producers.syntax.literals import Role

ROLES = {
    "string": Role.STRING,
    "template_string": Role.STRING,
    "template_substitution": Role.INTERPOLATION,
    "binary_expression": Role.SUM,
    "true": Role.CONSTANT,
    "false": Role.CONSTANT,
    "null": Role.CONSTANT,
    "number": Role.CONSTANT,
    "array": Role.COLLECTION,
    "object": Role.COLLECTION,
    "pair": Role.PAIR,
    "shorthand_property_identifier": Role.SHORTHAND,
    "parenthesized_expression": Role.WRAPPER,
    "as_expression": Role.WRAPPER,
    "satisfies_expression": Role.WRAPPER,
    "spread_element": Role.SPREAD,
}
