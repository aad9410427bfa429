"""Which types of node spell what the rules of frameworks read."""

from graphy_producers.syntax.literals import Role
from graphy_producers.syntax.spellings import Fields, Spellings

ROLES = {
    "string_literal": Role.STRING,
    "raw_string_literal": Role.STRING,
    "boolean_literal": Role.CONSTANT,
    "integer_literal": Role.CONSTANT,
    "array_expression": Role.COLLECTION,
    "tuple_expression": Role.COLLECTION,
    "reference_expression": Role.LAST,
    "parenthesized_expression": Role.WRAPPER,
}

SPELLINGS = Spellings(
    names=frozenset({"identifier", "self", "scoped_identifier"}),
    members={"field_expression": Fields("value", "field")},
    calls={"call_expression": Fields("function")},
    functions=frozenset({"closure_expression", "function_item"}),
    declarations={"let_declaration": Fields("pattern", "value")},
    assignments={"assignment_expression": Fields("left", "right")},
    returns=frozenset({"return_expression"}),
    branches=frozenset({"if_expression"}),
    wrappers=frozenset({"await_expression", "try_expression", "generic_function"}),
    last_names=frozenset({"scoped_identifier"}),
    macros=frozenset({"macro_invocation"}),
    has_tail_value=True,
)
