"""The work of an eat grows as its rows do, and the indexes that make it so change no answer."""

import pytest

from shapes import SHAPES, cost_of_eating

NOT_READ = "SELECT file FROM files WHERE status <> 'ok'"
LARGE = 40  # every index is in use, and reads are packed


@pytest.mark.parametrize("name", SHAPES)
def test_ten_times_the_rows_take_at_most_fifteen_times_the_work(project, name):
    shape = SHAPES[name]
    project(shape.files(1), "warm").eat(jobs=1)  # which imports the language
    sizes = (1, shape.size, shape.tenfold(shape.size))
    repos = [project(shape.files(size), f"size{size}") for size in sizes]
    fixed, small, large = map(cost_of_eating, repos)
    assert repos[-1].column(NOT_READ) == []
    growth_of_rows = (large.rows - fixed.rows) / (small.rows - fixed.rows)
    growth_of_work = (large.work - fixed.work) / (small.work - fixed.work)
    assert growth_of_rows > 9
    assert growth_of_rows / 2 < growth_of_work <= 1.5 * growth_of_rows


def targets(repo, caller):
    """What it surely calls, each as the end of its dotted name."""
    query = f"""
        SELECT DISTINCT replace(callee.dotted, '()', '') FROM adj
        JOIN nodes caller ON caller.id = src JOIN nodes callee ON callee.id = dst
        WHERE edge_type = 'calls' AND certainty = 'sure'
        AND replace(caller.dotted, '()', '') LIKE '%{caller}'
    """
    return sorted(".".join(dotted.split(".")[-2:]) for dotted in repo.column(query))


# A shape, a file of it, a text in that file and its replacement; then a caller that the edit does
# not touch, and what it calls before and after.
EDITS = {
    "rust-name": (
        ("rust-globs", "src/m9.rs", "pub fn make9", "pub fn missing3() {}\npub fn make9"),
        ("total3", ["Priced2.price2", "m2.make2"], ["Priced2.price2", "m2.make2", "m9.missing3"]),
    ),
    "rust-trait": (
        ("rust-globs", "src/m2.rs", "pub trait", "trait"),
        ("total3", ["Priced2.price2", "m2.make2"], ["m2.make2"]),
    ),
    "typescript-name": (
        ("typescript-index", "m1.ts", "export class", "export function make2() {}\nexport class"),
        ("total3", ["Item2.price", "m2.make2"], ["Item2.price", "m1.make2"]),
    ),
    "python-name": (
        ("python-stars", "shop/m9.py", "def make9", "def missing3(): ...\ndef make9"),
        ("total3", ["m2.make2"], ["m2.make2", "m9.missing3"]),
    ),
    "python-all": (
        ("python-stars", "shop/m2.py", "def make2", "__all__ = []\ndef make2"),
        ("total3", ["m2.make2"], []),
    ),
    "java-member": (
        ("java-inheritance", "Level9.java", "void own9", "void log() {} void own9"),
        (
            "Level30.run",
            ["Level0.log", "Level29.run", "Level30.own30"],
            ["Level29.run", "Level30.own30", "Level9.log"],
        ),
    ),
    "csharp-member": (
        ("csharp-inheritance", "Level9.cs", "void Own9", "void Log() {} void Own9"),
        (
            "Level30.Run",
            ["Level0.Log", "Level29.Run", "Level30.Own30"],
            ["Level29.Run", "Level30.Own30", "Level9.Log"],
        ),
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_behind_an_index_reaches_those_who_looked(project, name):
    (shape, path, old, new), (caller, before, after) = EDITS[name]
    files = SHAPES[shape].files(LARGE)
    repo = project(files)
    repo.eat()
    assert targets(repo, caller) == before
    repo.write(path, files[path].replace(old, new))
    repo.eat()
    assert targets(repo, caller) == after
    assert repo.rows() == repo.rows_from_scratch()


@pytest.mark.parametrize(
    ("shape", "path", "old", "new"),
    [
        ("java-overloads", "Visitor.java", "(Node9 ", "(Node "),
        ("java-overloads", "Node9.java", "extends Node", "extends Node3"),
        ("csharp-overloads", "IVisitor.cs", "(Node9 ", "(Node "),
        ("typescript-index", "m9.ts", "export class", 'export * from "./late";\nexport class'),
    ],
)
def test_an_edit_of_what_an_index_was_made_from_gives_a_cold_build(project, shape, path, old, new):
    files = SHAPES[shape].files(LARGE)
    repo = project(files | {"late.ts": "export function missing3() {}\n"})
    repo.eat()
    repo.write(path, files[path].replace(old, new))
    assert len(repo.eat().rebound) > 1
    assert repo.rows() == repo.rows_from_scratch()


def test_a_new_export_rebinds_only_those_who_import_that_name(project):
    files = SHAPES["typescript-index"].files(LARGE)
    repo = project(files)
    repo.eat()
    repo.write("m9.ts", files["m9.ts"] + "export function missing3() {}\n")
    assert repo.eat().rebound == {"index.ts", "m3.ts", "m9.ts"}


def test_star_imports_both_ways_each_bind_every_name(project):
    repo = project(SHAPES["python-stars"].files(8))
    repo.eat()
    lines = "SELECT line FROM adj WHERE file = 'shop/__init__.py' AND dst LIKE '%.make0' ORDER BY 1"
    assert repo.column(lines) == list(range(1, 9))


@pytest.mark.parametrize(
    ("shape", "caller", "callees"),
    [
        ("typescript-overloads", "use7", ["Node7.only7", "visit.make", "visit.visit"]),
        ("python-overloads", "use7", ["Node7.only7", "visit.make", "visit.visit"]),
    ],
)
def test_one_of_many_signatures_gives_the_result(project, shape, caller, callees):
    repo = project(SHAPES[shape].files(LARGE))
    repo.eat()
    assert targets(repo, caller) == callees


def test_a_chain_without_end_is_skipped(project):
    repo = project({"sum.py": "total = (\n" + "1 +\n" * 21_000 + "1)\n"})
    repo.eat()
    assert repo.column("SELECT problem FROM files") == ["a chain of more than 20,000 links"]
