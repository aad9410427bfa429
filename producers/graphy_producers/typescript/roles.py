"""Which types of node spell what the rules of frameworks read."""

from graphy_producers.syntax.literals import Role
from graphy_producers.syntax.spellings import Fields, Spellings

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

SPELLINGS = Spellings(
    names=frozenset({"identifier", "this", "shorthand_property_identifier"}),
    members={"member_expression": Fields("object", "property")},
    calls={"call_expression": Fields("function"), "new_expression": Fields("constructor")},
    functions=frozenset(
        {"arrow_function", "function_expression", "function_declaration", "method_definition"}
    ),
    declarations={"variable_declarator": Fields("name", "value")},
    assignments=dict.fromkeys(
        ("assignment_expression", "augmented_assignment_expression"), Fields("left", "right")
    ),
    loops={"for_in_statement": Fields("left", "right")},
    choices=frozenset({"ternary_expression"}),
    wrappers=frozenset({"await_expression", "non_null_expression"}),
)
