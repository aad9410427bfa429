"""Signs that a function, a class or a module is deprecated: its docstring, or a warning.

`warn("Use total()", Removed)` is only noted here. The binder knows what `warn` and `Removed` are.
"""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python.walk import Walk
from graphy_producers.syntax.trees import first_part, parts

# One that is indented belongs to a parameter. Its text is what is indented below it.
_DIRECTIVE = re.compile(r"^\.\. deprecated::[ \t]*\S*(.*(?:\n+[ \t]+.*)*)", re.MULTILINE)
_WITHOUT_SUBJECT = re.compile(
    r"$|(?:please )?(?:use|prefer|renamed|replaced|moved|superseded)\b"
    r"|(?:will be|to be) removed|(?:deprecated )?in favou?r of|deprecated(?:\.|$| since| in )",
    re.IGNORECASE,
)
_THIS = r"[Tt]his(?: (?:function|method|class|property|attribute|module|decorator|alias))?"
_NAMED = r"(?:The )?(?::\w+:)?[`'\"~]*(?P<name>[\w.]+)(?:\(\))?[`'\"]*(?: \w+)?"
_IS_GOING = (
    r"(?:is|was|has been|will be)(?: now| being| a| slated for)? "
    r"(?:deprecated|remov|renamed|replaced|superseded|relocated)"
)
_ABOUT_THIS = re.compile(rf"(?:^|[.,] ){_THIS} {_IS_GOING}")
_ABOUT_A_NAME = re.compile(rf"{_NAMED} {_IS_GOING}")
_LONGEST_OPENING = 600  # of a module's docstring. What follows is a manual of its parts
_DOTTED_NAME = re.compile(r"[\w.]+")
_WARNS = re.compile(rb"warn|deprecat")
_RETURN = re.compile(rb"(?:^|:)[ \t]*return\b", re.MULTILINE)
_NAME_OF_HELPER = re.compile(r"warn|deprecat", re.IGNORECASE)
_STRINGS = ("string", "concatenated_string")


def note_docstring(w: Walk, key: str, doc: str) -> None:
    if ".. deprecated::" not in doc:
        return
    name = w.definitions[key].name if key else ""
    explanations = _DIRECTIVE.findall(doc if key else doc[:_LONGEST_OPENING])
    if any(_is_about(name, " ".join(text.split())) for text in explanations):
        w.amend_deprecation(key, is_stated=True)


def _is_about(name: str, explanation: str) -> bool:
    """Many directives are about one way to call it, so this goes by the wordings that are not.

    "Use `total` instead" and "`sum` is deprecated" count, and "`sum` now needs an item" does not.
    """
    if _WITHOUT_SUBJECT.match(explanation) or _ABOUT_THIS.search(explanation):
        return True
    found = _ABOUT_A_NAME.match(explanation)
    return found is not None and found["name"].rpartition(".")[2] == name


def note_overload(w: Walk, key: str, decorators: tuple[int, ...]) -> None:
    earlier = w.deprecations.get(key, f.NO_DEPRECATION).overloads
    w.amend_deprecation(key, overloads=(*earlier, decorators))


def note_warnings(w: Walk, key: str, body: Node) -> None:
    """The calls that every run of the body makes. Call it in the body's scope, after the walk."""
    if w.source.find(b"warn", body.start_byte, body.end_byte) < 0:
        return
    found = []
    statements = parts(body)
    for statement in statements:
        call = first_part(statement) if statement.type == "expression_statement" else statement
        if call and call.type == "call":
            is_helper = statement == statements[-1] and _only_passes_on(w, key, call)
            if not is_helper and (warning := _warning(w, call)):
                found.append(warning)
        elif key and _may_return(w, statement):
            break
    if found:
        w.amend_deprecation(key, warnings=tuple(found))


def _may_return(w: Walk, statement: Node) -> bool:
    if statement.type == "string" or statement.type.endswith("_definition"):
        return False
    return bool(_RETURN.search(w.source[statement.start_byte : statement.end_byte]))


def _only_passes_on(w: Walk, key: str, call: Node) -> bool:
    """`def warn_of(name): warn(f"{name} is deprecated")` speaks of something else."""
    if not key:
        return False
    message = _argument(w, call, 0, "message")
    is_written_here = message is not None and message.type in _STRINGS
    return not is_written_here or bool(_NAME_OF_HELPER.search(w.definitions[key].name))


def _warning(w: Walk, call: Node) -> f.WarningCall | None:
    callee = call.child(0)
    if not callee or not _WARNS.search(w.source, callee.start_byte, callee.end_byte):
        return None
    category = _argument(w, call, 1, "category")
    message = _argument(w, call, 0, "message")
    if message and message.type == "call" and not category:  # `warn(Removed("..."))`
        category = message.child(0)
    says_deprecated = message is not None and "deprecated" in w.text(message).lower()
    return f.WarningCall(_named(w, callee), _named(w, category), says_deprecated)


def _argument(w: Walk, call: Node, position: int, keyword: str) -> Node | None:
    listed = call.child_by_field_name("arguments")
    for index, argument in enumerate(parts(listed) if listed else []):
        if argument.type != "keyword_argument":
            if index == position:
                return argument
        elif w.last_name(argument.child(0)) == keyword:
            return argument.child_by_field_name("value")
    return None


def _named(w: Walk, node: Node | None) -> int:
    """The term of a dotted name, whose sites the walk has made already."""
    if not node or not _DOTTED_NAME.fullmatch(w.text(node)):
        return f.NO_TERM
    start = len(w.sites)
    term = w.expr(node)
    del w.sites[start:]
    return term
