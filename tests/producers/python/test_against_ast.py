"""Python's own parser as a second opinion, on real code: some of the standard library."""

import ast
import sysconfig
from collections import Counter
from pathlib import Path

import pytest

from support import Repo

MODULES = [
    "argparse",
    "asyncio/base_events",
    "dataclasses",
    "enum",
    "functools",
    "tarfile",
    "typing",
    "unittest/mock",
]
QUIRKS = """\
def quirks(a, x):
    first = [*a.b()]
    second = x, *a.c()
    type(x).y = a.d()
    print(f"{a.e():{a.f()}}", *a.g(), **a.h())
    with (a.i() as j, a.k()):
        del a.l().m
    match a.n():
        case [j] if a.o():
            assert a.p(), a.q()
    try:
        yield from a.r()
    except* a.s() as error:
        raise a.t() from a.u()
    return lambda v=a.v(): (w.x() for w in a.y() if a.z())
"""
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    library = Path(sysconfig.get_path("stdlib"))
    files = {f"copies/{name}.py": (library / f"{name}.py").read_bytes() for name in MODULES}
    repo = Repo(tmp_path_factory.mktemp("library"), files | {"copies/quirks.py": QUIRKS})
    assert repo.eat(ring="none").rows == []
    return repo


@pytest.fixture(params=[*MODULES, "quirks"])
def file(request):
    return f"copies/{request.param}.py"


def definitions(tree, path=()):
    for node in ast.iter_child_nodes(tree):
        inner = (*path, node.name) if isinstance(node, DEFINITIONS) else path
        if inner != path:
            yield ".".join(inner), node
        yield from definitions(node, inner)


def test_the_definitions_are_the_same(repo, file):
    expected = {}
    for path, node in definitions(ast.parse((repo.root / file).read_bytes())):
        expected.setdefault(path, []).append((node.lineno, node.end_lineno))
    rows = repo.select(
        "SELECT dotted, line, end_line FROM nodes "
        f"WHERE file = '{file}' AND kind IN ('class', 'func', 'method')"
    )
    found = {dotted.split(".", file.count("/") + 1)[-1]: (line, end) for dotted, line, end in rows}
    assert found.keys() == expected.keys()
    assert {path: span for path, span in found.items() if span[0] not in dict(expected[path])} == {}
    assert {path: span for path, span in found.items() if span[1] < expected[path][0][1]} == {}


def test_every_call_of_a_name_is_an_edge_or_a_label_at_that_name(repo, file):
    text = (repo.root / file).read_text("utf-8")
    lines, expected = text.split("\n"), {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Call) and isinstance(callee := node.func, ast.Name | ast.Attribute):
            name = callee.id if isinstance(callee, ast.Name) else callee.attr
            end = len(lines[callee.end_lineno - 1].encode()[: callee.end_col_offset].decode())
            expected[callee.end_lineno, end - len(name) + 1] = name
    sites = (
        f"SELECT line, col FROM {{}} WHERE file = '{file}' AND edge_type IN ('calls', 'decorates')"
    )
    found = set(repo.select(f"{sites.format('adj')} UNION {sites.format('labels')}"))
    assert expected
    assert Counter(name for place, name in expected.items() if place not in found) == {}


def test_every_import_is_an_edge_or_a_label(repo, file):
    tree = ast.parse((repo.root / file).read_bytes())
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    sites = f"SELECT line FROM {{}} WHERE file = '{file}' AND edge_type = 'imports'"
    found = set(repo.column(f"{sites.format('adj')} UNION {sites.format('labels')}"))
    assert {alias.lineno for node in statements for alias in node.names} <= found
