"""Lists the shapes of code that a newcomer must read twice: `python tests/style.py PATH...`."""

import ast
import sys
from pathlib import Path

_COMPREHENSIONS = (ast.comprehension, ast.For)
_QUESTIONS = ("is_", "has_", "was_", "may_", "can_", "startswith", "endswith", "bool", "any", "all")


def faults_in(source):
    """Each fault's line, and what it is."""
    for node in ast.walk(ast.parse(source)):
        for is_fault, what in _CHECKS:
            if is_fault(node):
                yield getattr(node, "iter", node).lineno, what


def _is_sequence_times_bool(node):
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    for sequence, count in ((node.left, node.right), (node.right, node.left)):
        is_text = isinstance(sequence, ast.Constant) and isinstance(sequence.value, str | bytes)
        is_sequence = is_text or isinstance(sequence, ast.List | ast.Tuple | ast.JoinedStr)
        if is_sequence and _is_bool(count):
            return True
    return False


def _is_bool(node):
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not)
    node = node.func if isinstance(node, ast.Call) else node
    name = getattr(node, "id", None) or getattr(node, "attr", "")
    return isinstance(node, ast.Compare | ast.BoolOp) or name.lstrip("_").startswith(_QUESTIONS)


def _is_conditional_iterable(node):
    return isinstance(node, _COMPREHENSIONS) and isinstance(node.iter, ast.IfExp)


def _is_nested_conditional(node):
    if not isinstance(node, ast.IfExp):
        return False
    return any(isinstance(inner, ast.IfExp) and inner is not node for inner in ast.walk(node))


def _is_unpacked_by_position(node):
    """As in `_, _, name, _ = site`."""
    if not (isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store)):
        return False
    skipped = sum(isinstance(item, ast.Name) and item.id == "_" for item in node.elts)
    return skipped > 1 and len(node.elts) > 3


def _is_untyped_record(node):
    return isinstance(node, ast.Subscript) and ast.unparse(node) == "tuple[Any, ...]"


_CHECKS = (
    (_is_sequence_times_bool, "a sequence times a bool"),
    (_is_conditional_iterable, "a conditional iterable"),
    (_is_nested_conditional, "a nested conditional"),
    (_is_unpacked_by_position, "a record unpacked by position"),
    (_is_untyped_record, "an untyped record"),
)


def faults_below(*places):
    for place in map(Path, places):
        for path in sorted(place.rglob("*.py")) or [place]:
            for line, what in sorted(faults_in(path.read_bytes())):
                yield f"{path}:{line}: {what}"


if __name__ == "__main__":
    print(*faults_below(*sys.argv[1:]), sep="\n")
