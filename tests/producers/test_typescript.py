"""What must hold of any TypeScript or JavaScript file, whole or broken."""

import random

import pytest

import annotated
from graphy.build.languages import language_of, producer
from graphy_producers import facts
from mutations import damaged
from support import CHECKOUT

PROGRAMS = {
    f"{number}/{name}": text.decode()
    for path in sorted((CHECKOUT / "tests/cases").glob("typescript-*.txt"))
    for number, case in (
        (f"{path.stem}-{position}", case) for position, case in enumerate(annotated.read(path))
    )
    for name, text in case.files.items()
    if language_of(name) and "Pug" not in name  # that template is not read
}


def check(text, path):
    made = producer(language_of(path))(text.encode(), path)
    definitions = made.summary.definitions
    placed = [
        (definitions[span.key].kind, definitions[span.key].path)
        for span in made.positions.spans[1:]
    ]
    assert len(placed) == len(set(placed))
    assert set(placed) == {(each.kind, each.path) for each in definitions.values() if each.kind}
    assert made.summary.terms[:2] == facts.first_terms()
    return made


def test_the_cases_are_read_whole():
    assert [path for path, text in PROGRAMS.items() if check(text, path).problem] == []


@pytest.mark.parametrize("seed", range(3))
def test_damaged_files_are_read_and_bound(project, seed):
    chance = random.Random(seed)
    files = {path: damaged(text, chance) for path, text in PROGRAMS.items()}
    for path, text in files.items():
        check(text, path)
    repo = project({path: text.encode() for path, text in files.items()})
    repo.eat()
    assert repo.select("SELECT file, problem FROM files WHERE status = 'skipped'") == []
    assert repo.select("SELECT id FROM nodes GROUP BY id HAVING count(*) > 1") == []
    assert (
        repo.select(
            "SELECT src, dst FROM adj WHERE src NOT IN (SELECT id FROM nodes) "
            "OR dst NOT IN (SELECT id FROM nodes)"
        )
        == []
    )


def test_moving_lines_changes_no_summary():
    for path, text in PROGRAMS.items():
        shebang = text.partition("\n")[0] if text.startswith("#!") else ""  # it must stay first
        moved = f"{shebang}\n\n// →\n{text.removeprefix(shebang)}"
        if not path.endswith(".astro"):  # whose front matter must stay first
            assert check(moved, path).summary == check(text, path).summary


def test_nodes(project):
    source = """
        /** The cart. */

        /** Adds up. */
        export function total(a: string): 1;
        export function total(a: number, /* → */ b = 2) {
          return { next() {} } ?? { next: () => {} };
        }
        export interface Item { price: number }
        export const Item = class { static get free() { return 0; } static set free(x) {} };
    """
    repo = project({"cart.ts": source})
    repo.eat()
    assert repo.select("SELECT id, line, signature, doc FROM nodes ORDER BY line, id") == [
        ("npm://module/cart", 1, None, "The cart."),
        ("npm://func/cart.total", 6, "function total(a: number, /* → */ b = 2)", "Adds up."),
        ("npm://method/cart.total.next", 7, "next()", None),
        ("npm://method/cart.total.next-2", 7, "next: ()", None),
        ("npm://var/cart.Item.price", 9, "price: number", None),
        ("npm://class/cart.Item", 10, "Item = class", None),
        ("npm://method/cart.Item.free", 10, "static get free()", None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a" + ".b()" * 900,
        "x = " + "(" * 900 + "1" + ")" * 900,
        "x = " + " + ".join(["f()"] * 1500),
        "function f(x) {" + " else ".join(f"if (x.kind === {n}) x.go();" for n in range(900)) + "}",
        "function f(x) { switch (x.kind) {"
        + "".join(f"case 'k{n}': x.go(); break;\n" for n in range(3000))
        + "} }",
        "type T = " + "\n| ".join(f"'{n}'" for n in range(1500)),
        (
            "class A extends A {}; interface B extends B {}; type C = C; const d = d; new A().x(); "
            "d(); let e: C; e.x()"
        ),
        (
            "const f: typeof f & { a: 1 } = () => f(); f()(); type L<T> = L<T[]>['x']; "
            "let l: L<1>; l.y();"
        ),
    ],
    ids=[
        "chain",
        "parentheses",
        "sum",
        "else if",
        "switch",
        "union",
        "cycles",
        "types that need themselves",
    ],
)
def test_extreme_shapes(project, text):
    repo = project({"a.ts": text.replace("(", "(\n").encode()})
    repo.eat()
    assert repo.select("SELECT status, problem FROM files") == [("ok", None)]
