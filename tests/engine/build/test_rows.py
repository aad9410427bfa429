"""What the views say about code: ids, places, and the kinds of edge and label."""

import json

import pytest


@pytest.mark.parametrize(
    ("files", "id"),
    [
        (["app.py"], "app://func/app.work"),
        (["src/shop/cart.py"], "shop://func/shop.cart.work"),
        (["tests/test_api.py"], "tests://func/tests.test_api.work"),
        (["shop/__init__.py"], "shop://func/shop.work"),
        (["shop/cart.test.py"], "shop://func/shop.cart~test.work"),
        (["my scripts/a~b.py"], "my%20scripts://func/my%20scripts.a%7Eb.work"),
        (
            ["services/billing/utils.py", "services/billing/pyproject.toml"],
            "utils@services/billing://func/utils.work",
        ),
    ],
)
def test_an_id_follows_from_its_place(project, files, id):
    repo = project(dict.fromkeys(files, "") | {files[0]: "def work(): ...\n"})
    repo.eat()
    assert repo.select("SELECT id, corpus FROM nodes WHERE kind = 'func'") == [
        (id, id.partition("://")[0])
    ]
    assert repo.open().explain(id).rows[0]["file"] == files[0]


def test_files_that_would_share_a_name_get_ids_of_their_own(project):
    paths = ["tool.py", "tool/__init__.py", "src/tool.py", "Tool.py", "a.b.py", "a/b.py", "a~b.py"]
    repo = project(dict.fromkeys(paths, "def work(): ...\n"))
    repo.eat()
    assert repo.select("SELECT count(DISTINCT id) FROM nodes WHERE kind = 'func'") == [
        (len(repo.files()),)
    ]


def test_adding_a_file_renames_nothing(project):
    repo = project({"a/pyproject.toml": "", "a/utils.py": "def work(): ...\n", "app.py": ""})
    repo.eat()
    before = set(repo.column("SELECT id FROM nodes"))
    for path in ("b/pyproject.toml", "b/utils.py", "utils.py"):
        repo.write(path, "")
    assert before < set(repo.column("SELECT id FROM nodes"))


def test_nodes_describe_their_definitions(project):
    source = '''\
        """The module."""
        LIMIT = 3
        type Pair = tuple[int, int]

        @decorated
        class Cart(Base):
            """A cart."""
            @property
            def size(self): ...
            @size.setter
            def size(self, value): ...
            async def fill(
                self,
                count: int = 1,
            ) -> None:
                def one(): ...
                local = lambda: 1
        '''
    repo = project({"app.py": source})
    repo.eat()
    assert repo.select("SELECT kind, dotted, line FROM nodes ORDER BY line") == [
        ("module", "app", 1),
        ("var", "app.LIMIT", 2),
        ("type", "app.Pair", 3),
        ("class", "app.Cart", 6),
        ("method", "app.Cart.size", 9),
        ("method", "app.Cart.fill", 12),
        ("func", "app.Cart.fill.one", 16),
    ]
    assert repo.column("SELECT doc FROM nodes WHERE doc IS NOT NULL ORDER BY line") == [
        "The module.",
        "A cart.",
    ]
    assert repo.select("SELECT signature, end_line FROM nodes WHERE name = 'fill'") == [
        ("async def fill(self, count: int = 1) -> None", 17)
    ]


def test_tests_are_marked(project):
    tests, product = (
        ["conftest.py", "pkg/a_test.py", "tests/tools.py"],
        ["pkg/__init__.py", "pkg/testing.py"],
    )
    repo = project(dict.fromkeys([*tests, *product], ""))
    repo.eat()
    assert repo.column("SELECT file FROM nodes WHERE is_test ORDER BY 1") == tests


def test_each_edge_type_points_from_the_dependent_to_its_dependency(project):
    source = """\
        def mark(f): return f
        class Base:
            def __init__(self): ...
            def run(self): ...
        class Job(Base):
            @mark
            def run(self): ...
        def start():
            return Job(), mark
        """
    repo = project({"lib.py": source, "app.py": "from lib import start\n"})
    repo.eat()
    query = "SELECT src_repr, edge_type, n.dotted, implicit FROM adj JOIN nodes n ON n.id = dst WHERE edge_type"
    assert set(repo.select(f"{query} <> 'contains'")) == {
        ("app", "imports", "lib", False),
        ("app", "imports", "lib.start", False),
        ("lib.Job", "inherits", "lib.Base", False),
        ("lib.Job.run", "overrides", "lib.Base.run", False),
        ("lib.Job.run", "decorates", "lib.mark", False),
        ("lib.start", "calls", "lib.Job", False),
        ("lib.start", "calls", "lib.Base.__init__", True),
        ("lib.start", "references", "lib.mark", False),
    }
    assert ("lib.Job", "contains", "lib.Job.run", False) in repo.select(f"{query} = 'contains'")


def test_each_site_is_a_row_placed_at_its_name(project):
    repo = project(
        {"lib.py": "def work(): ...\n", "app.py": "import lib as l\nl.work(); (l\n  .work())\n"}
    )
    repo.eat()
    sites = repo.select(
        "SELECT line, col, rule, certainty FROM adj WHERE edge_type = 'calls' ORDER BY 1"
    )
    assert sites == [(2, 3, "import", "sure"), (3, 4, "import", "sure")]
    assert repo.column("SELECT dst_repr FROM adj WHERE edge_type = 'calls' AND line = 2") == [
        "l.work"
    ]


def test_an_import_leaves_the_module_and_says_when_it_runs(project):
    source = "import typing\nif typing.TYPE_CHECKING:\n    import a\ndef later():\n    import b\n"
    repo = project({"app.py": source, "a.py": "", "b.py": ""})
    repo.eat()
    (_, for_types), (src, late) = repo.select(
        "SELECT src, attrs FROM adj WHERE edge_type = 'imports' ORDER BY line"
    )
    assert json.loads(for_types)["type_only"]
    assert (src, json.loads(late)["lazy"]) == ("app://module/app", True)


def test_one_arm_of_several_is_uncertain(project):
    repo = project({"app.py": "def a(): ...\ndef b(): ...\ndef main(x):\n    (a if x else b)()\n"})
    repo.eat()
    assert repo.column("SELECT certainty FROM adj WHERE edge_type = 'calls'") == ["may", "may"]


def test_a_label_says_why_it_is_not_an_edge(project):
    source = """\
        import subprocess as sp, absent
        class Plain: ...
        def main(thing):
            sp.run()
            len(thing)
            absent.call()
            thing.method()
            thing()
            nowhere()
            Plain().lacking()
        """
    repo = project({"app.py": source})
    repo.eat()
    assert repo.select(
        "SELECT name, literal, reason FROM labels WHERE edge_type = 'calls' ORDER BY line"
    ) == [
        ("run", "subprocess.run", "stdlib"),
        ("len", "builtins.len", "builtin"),
        ("call", "absent.call", "not-installed"),
        ("method", None, "unknown-receiver"),
        ("thing", None, "unknown-value"),
        ("nowhere", None, "undefined"),
        ("lacking", "app.Plain.lacking", "no-such-member"),
    ]
