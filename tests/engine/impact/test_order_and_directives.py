"""Changes that leave the tokens of every definition as they were."""

import re

import pytest

from graphy.build.tasks import shapes

DATACLASS = "from dataclasses import dataclass\n@dataclass\nclass U:\n<    a: int\n|    b: int\n>"
ROUTES = "from web import app\n<@app.get('/me')\ndef me(): 1\n|@app.get('/{id}')\ndef one(): 2\n>"
GO = "package m\n"

# In `<a|b>`, the two parts change places.
SWAPS = {
    "dataclass.py": (DATACLASS, ["changed U"]),
    "tuple.py": ("from typing import NamedTuple\nclass U(NamedTuple):\n<  a: int\n|  b: int\n>", ["changed U"]),
    "members.py": ("import enum\nclass U(enum.Enum):\n<  A = enum.auto()\n|  B = enum.auto()\n>", ["changed U"]),
    "routes.py": (ROUTES, ["changed me", "changed one"]),
    "effects.py": ("<import patch_a\n|import patch_b\n>", ["imports"]),
    "patching.py": ("<import patch_a\n|import web\n>web.run()\n", ["imports"]),
    "path.py": ("import sys\n<sys.path.append('x')\n|import web\n>web.run()\n", ["imports"]),
    "circular.py": ("import web\n<app = web.App()\n|import views\n>", ["imports"]),
    "base.py": ("<class A: 1\n|class B(A): 2\n>", ["changed B"]),
    "statement.py": ("<def f(): 1\n|f()\n>", ["changed"]),
    "calls.py": ("import web\n<a = web.add(1)\n|b = web.add(2)\n>", ["changed a", "changed b"]),
    "functions.py": ("<def f(): g()\n|def g(): 2\n>", []),
    "constants.py": ("<A = 1\n|B = 2\n>class C:\n<  x = 1\n|  y = 2\n>", []),
    "methods.py": ("class C(Base):\n<  @property\n  def f(self): 1\n|  @staticmethod\n  def g(): 2\n>", []),
    "used.py": ("<import a\n|import b\n>a.x(b)\n", []),
    "member.ts": ("export enum U {<A,|B,>}", ["changed U"]),
    "polyfill.ts": ("<import './a';\n|import './b';\n>", ["imports"]),
    "controller.js": ("class C {\n<@Get('me') me() { 1 }\n|@Get(':id') one() { 2 }\n>}", ["changed me", "changed one"]),
    "shape.ts": ("interface I {<a: 1;|b: 2;>}\n<function f(i: J) {}\n|class J {}\n>", []),
    "fields/m.go": (GO + "type U struct {\n<A int\n|B int\n>}", ["changed U"]),
    "embedded/m.go": (GO + "type E struct{}\ntype U struct {\n<E\n|B int\n>}", ["changed U"]),
    "iota/m.go": (GO + "const (\nA = iota\n<B\n|C\n>)", ["changed B", "changed C"]),
    "plain/m.go": (GO + "const (\n<B = 1\n|C = 2\n>)\n<func f() {}\n|func g() {}\n>", []),
    "src/lib.rs": ("pub enum U {<A,|B,>}\npub struct S {<a: u8,|b: u8,>}\n<fn f() {}\n|fn g() {}\n>", ["changed U", "changed S"]),
    "E.java": ("enum E {<A,|B,>}", ["changed E"]),
    "R.java": ("record R(int z<, int a|, int b>) {}", ["changed R"]),
    "K.java": ("class K {<static final int A = 1;|static final int B = 2;> <void f() {}|void g() {}>}", []),
    "F.cs": ("enum F {<A,|B,>}\nstruct G {<int a;|int b;>}", ["changed F", "changed G"]),
}  # fmt: skip

# Here the first part becomes the second.
EDITS = {
    "embed/m.go": (GO + "//go:embed <a|b>.txt\nvar Page string\nvar Other string", ["changed Page"]),
    "build/m.go": ("//go:build <linux|!windows>\n\n" + GO, ["changed"]),
    "cgo/m.go": (GO + '// #define N <1|2>\nimport "C"\n', ["changed"]),
    "example/m_test.go": (GO + "func ExampleF() {\n// Output:\n// <1|2>\n}", ["changed ExampleF"]),
    "insert/m.go": (GO + "const (\nA = iota\n<|N\n>B\n)", ["added N", "changed B"]),
    "prose/m.go": (GO + "// <Old|New> words.\n//go:noinline\nfunc f() {}", []),
    "dom.test.js": ("/** @jest-environment <node|jsdom> */\nfunction f() {}", ["changed"]),
    "dom.test.ts": ("<|// @vitest-environment jsdom\n>function f() {}", ["changed"]),
    "words.test.js": ("/**\n * <Old|New> words.\n * @jest-environment node\n */\nfunction f() {}", []),
    "expect.ts": ("function f() {\n<// @ts-expect-error\n|>g()\n}", ["changed f"]),
    "script.py": ("# /// script\n# dependencies = ['<a|b>']\n# ///\n", ["changed"]),
    "lint.py": ("def f(): 1<|  # noqa>\n", []),
    "field.py": ("class C(Base):\n<|  z: int\n>  a: int\n  b: int\n", ["added z"]),
    "src/lib.rs": ("/// ```\n/// assert!(<true|false>);\n/// ```\n#[inline]\npub fn f() {}\n/// <Old|New>.\npub fn g() {}", ["changed f"]),
    "query.sql": ("-- name: Users :<one|many>\nSELECT 1;", ["changed"]),
}  # fmt: skip


def versions(text, after):
    marked = re.compile(r"<([^<>|]*)\|([^<>|]*)>")
    return marked.sub(r"\1\2" if after == r"\2\1" else r"\1", text), marked.sub(after, text)


@pytest.mark.parametrize(
    ("cases", "after"), [(SWAPS, r"\2\1"), (EDITS, r"\2")], ids=["order", "comments"]
)
def test_what_is_behaviour_is_a_change_and_the_rest_is_not(project, cases, after):
    texts = {file: versions(text, after) for file, (text, _) in cases.items()}
    manifests = {"go.mod": "module m\n", "Cargo.toml": '[package]\nname = "m"\n'}
    repo = project(manifests | {file: old for file, (old, _) in texts.items()})
    repo.commit()
    repo.eat(ring="none")
    for file, (_, new) in texts.items():
        repo.write(file, new)
    found = {file: [] for file in cases}
    for row in repo.open().blast(diff="HEAD").changes:
        name = "" if row["kind"] == "module" else row["dotted"].rpartition(".")[2]
        found[row["file"]].append(f"{row['change']} {name}".strip())
    assert {file: sorted(rows) for file, rows in found.items()} == {
        file: sorted(expected) for file, (_, expected) in cases.items()
    }


def test_swapped_fields_select_the_test_that_builds_the_class(project):
    old, new = versions(DATACLASS, r"\2\1")
    repo = project({"m.py": old, "test_m.py": "from m import U\ndef test_u(): U(1, 2)\n"})
    repo.commit()
    repo.eat()
    repo.write("m.py", new)
    assert [row["tier"] for row in repo.json("blast", "--diff", "--tests")["rows"]] == ["reached"]


@pytest.mark.parametrize(
    ("language", "path", "text", "after"),
    [
        ("python", "m.py", DATACLASS, r"\2\1"),
        ("go", "m.go", EDITS["embed/m.go"][0], r"\2"),
    ],
)
def test_the_digests_that_users_have_stored_cover_neither(language, path, text, after):
    old, new = (shapes(language, each.encode(), path).shapes for each in versions(text, after))
    assert {key: (x.head, x.decorators, x.body) for key, x in old.items()} == {
        key: (x.head, x.decorators, x.body) for key, x in new.items()
    }
