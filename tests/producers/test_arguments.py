"""Sites carry their arguments as they are written, in every language."""

from importlib import import_module

import pytest

from graphy_producers import facts as f


def produced(path, text):
    language = {"py": "python", "ts": "typescript", "cs": "csharp", "rs": "rust"}
    suffix = path.rpartition(".")[2]
    module = import_module(f"graphy_producers.{language.get(suffix, suffix)}.produce")
    return module.produce(text.encode(), path)


def shown(expression):
    if expression.string:
        value = "{}".join(expression.string.parts)
    elif expression.items is not None:
        value = [shown(item) for item in expression.items]
    else:
        value = expression.constant or None
    return {expression.keyword: value} if expression.keyword else value


def arguments_of(made, name):
    _, positions = f.encode(made)
    sites = f.decode_positions(positions).sites
    return next(site.arguments for site in sites if site.name == name and site.arguments)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", 'run("orders", meta, schema="x")', ["orders", None, {"schema": "x"}]),
        ("a.py", 'run(f"/o/{id}/{{x}}", "a" "b" + c)', ["/o/{}/{x}", "ab{}"]),
        ("a.py", r'run(r"\n", "\d\"", a + b, *rest)', [r"\n", r'\d"', None, {"*": None}]),
        ("a.py", '@run(["a", 1], {"k": True})\ndef f(): ...', [["a", "1"], [{"k": "True"}]]),
        ("a.ts", "run(`/o/${id}`, {name: 'é', b})", ["/o/{}", [{"name": "é"}, {"b": None}]]),
        ("a.ts", "new run('a' + x, ['b'] as const)", ["a{}", ["b"]]),
        ("a.ts", "@run('a') class A {}", ["a"]),
        ("a.go", 'package a\nfunc f() { x.run("a" + b, `\\n`, 1) }', ["a{}", r"\n", "1"]),
        ("A.java", 'class A { void f() { run("/o/" + id); } }', ["/o/{}"]),
        ("A.java", '@run(name = "a", v = {"b"}) class A {}', [{"name": "a"}, {"v": ["b"]}]),
        ("A.cs", 'class A { void F() { run($"/o/{id}", k: @"\\n"); } }', ["/o/{}", {"k": r"\n"}]),
        ("A.cs", '[run("a", Schema = "b")] class A {}', ["a", {"Schema": "b"}]),
        ("a.rs", 'fn f() { run("a", r#"\\n"#, [1]); }', ["a", r"\n", ["1"]]),
        ("a.rs", '#[run("/a", table_name = b)] fn f() {}', ["/a", {"table_name": "b"}]),
    ],
)
def test_a_site_has_its_arguments(path, text, expected):
    assert [shown(each) for each in arguments_of(produced(path, text), "run")] == expected


def test_an_argument_has_its_position_and_a_hole_its_term():
    made = produced("a.py", 'import ids\nrun("é",\n   f"/o/{ids.FIRST}")')
    _, url = arguments_of(made, "run")
    assert (url.line, url.column) == (3, 4)
    (hole,) = url.string.holes
    assert made.summary.terms[hole].name == "FIRST"


def test_a_variable_has_the_literal_that_it_starts_with():
    _, _, table = produced("a.py", 'class A:\n    table = "all orders"').positions.spans
    assert table.value.text == "all orders"


def test_editing_a_string_leaves_the_summary_alone():
    before, after = (produced("a.py", f'x = run("/{path}/")').summary for path in ("a", "b"))
    assert before == after
