"""Which types of node spell strings, collections and keywords in an argument."""

from graphy_producers.syntax.literals import Role

ROLES = {
    "string": Role.STRING,
    "interpolation": Role.INTERPOLATION,
    "binary_operator": Role.SUM,
    "concatenated_string": Role.ADJACENT,
    "true": Role.CONSTANT,
    "false": Role.CONSTANT,
    "none": Role.CONSTANT,
    "integer": Role.CONSTANT,
    "float": Role.CONSTANT,
    "list": Role.COLLECTION,
    "tuple": Role.COLLECTION,
    "set": Role.COLLECTION,
    "dictionary": Role.COLLECTION,
    "keyword_argument": Role.PAIR,
    "pair": Role.PAIR,
    "expression_list": Role.COLLECTION,
    "parenthesized_expression": Role.WRAPPER,
    "await": Role.WRAPPER,
    "list_splat": Role.SPREAD,
    "dictionary_splat": Role.SPREAD,
}
