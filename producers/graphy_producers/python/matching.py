"""The `match` statement: what its patterns bind, and what they prove of its subject."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python.conditions import condition, path_of
from graphy_producers.python.walk import Walk, listed_in
from graphy_producers.syntax.flow import Env
from graphy_producers.syntax.trees import first_part, parts


def match_statement(w: Walk, node: Node) -> None:
    scope = w.scope
    subjects = node.children_by_field_name("subject")
    values = [w.expr(subject) for subject in subjects]
    subject = values[0] if len(values) == 1 else w.term(f.Tuple(tuple(values)))
    path = path_of(w, subjects[0]) if len(subjects) == 1 else ""
    before = scope.env
    ends: list[Env] = []
    for case in listed_in(node, "body"):
        scope.enter(before)
        patterns = [child for child in case.named_children if child.type == "case_pattern"]
        for position, pattern in enumerate(patterns):
            part = subject if len(patterns) == 1 else w.term(f.Element(subject, position))
            matched = _pattern(w, pattern, part)
            if path and len(patterns) == 1 and matched != subject:
                scope.env, _ = scope.narrow(path, subject, w.term(f.Guard(matched)))
        if guard := case.child_by_field_name("guard"):
            scope.env, _ = condition(w, first_part(guard))
        w.block(case.child_by_field_name("consequence"))
        scope.leave(ends)
    scope.meet([*ends, before])


def _pattern(w: Walk, node: Node, subject: int) -> int:
    """Binds a pattern's names, and returns what the subject is known to be if it matches."""
    kind, inner = node.type, parts(node)
    if kind == "identifier" or (kind == "dotted_name" and len(inner) == 1):
        w.bind_name(node, subject, node)
    elif kind == "dotted_name":
        _dotted_use(w, inner)
    elif kind == "class_pattern":
        tested = w.term(f.Typed(_dotted_use(w, parts(inner[0]))))
        subject = w.term(f.Narrow(True, subject, w.term(f.Guard(tested))))
        for argument in inner[1:]:
            first = first_part(argument)
            _pattern(
                w, argument, subject if first and first.type == "keyword_pattern" else f.NO_TERM
            )
    elif kind == "keyword_pattern":
        for value in inner[1:]:
            _pattern(w, value, w.term(f.Member(w.text(inner[0]), subject)))
    elif kind == "as_pattern" and len(inner) == 2:
        subject = _pattern(w, inner[0], subject)
        _pattern(w, inner[1], subject)
    elif kind in ("case_pattern", "union_pattern") and inner:
        return w.join([_pattern(w, child, subject) for child in inner])
    else:
        element = (
            w.term(f.Element(subject)) if kind in ("list_pattern", "tuple_pattern") else f.NO_TERM
        )
        for child in inner:
            _pattern(w, child, element)
    return subject


def _dotted_use(w: Walk, names: list[Node]) -> int:
    first, *rest = names
    term, text = w.expr(first), w.text(first)
    for name in rest:
        term, text = w.term(f.Member(w.text(name), term)), f"{text}.{w.text(name)}"
        w.site(f.REFERENCES, term, w.text(name), text, name, 0 if name is rest[-1] else f.QUALIFIER)
    return term
