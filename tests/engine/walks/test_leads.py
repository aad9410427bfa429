"""A name in a string, a template or an unread file is a lead, and what is unseen is said."""

import pytest

import graphy
from support import names

SHOP = {
    "shop/__init__.py": "",
    "shop/orders.py": """
        class Order:
            def total(self): raise ValueError("total")
            def send_receipt(self): ...
        def audit(request): ...
    """,
}


def leads(repo, symbol, **options):
    found = repo.open().blast(symbol, limit=0, **options).leads
    return [(lead["file"], lead["line"], lead["reason"]) for lead in found]


def spots(result):
    return {spot["reason"]: (spot["count"], spot["example"]) for spot in result.blind_spots}


@pytest.mark.parametrize(
    ("symbol", "file", "text", "reason"),
    [
        ("total", "shop/templates/a.html", "<p>\n{{ order.total|money }}</p>", "template"),
        ("total", "shop/templates/mail.txt", "{% if x and\n order.total %}", "template"),
        ("audit", "a.html", '<p>\n<a onclick="audit()">', "template"),
        ("audit", "settings.py", 'MIDDLEWARE = [\n"shop.orders.audit"]', "string"),
        ("audit", "app.yaml", "jobs:\n  handler: audit\n", "string"),
        ("audit", "setup.cfg", "[options.entry_points]\nx = shop.orders:audit", "string"),
        ("audit", "Procfile", "\nweb: gunicorn shop.orders:audit", "string"),
        ("total", "use.py", "def f(x):\n    return getattr(x, 'total')", "string"),
        ("total", "use.py", 'PAGE = """\n{{ order.total }}"""', "string"),
        ("send_receipt", "use.py", 'def f():\n    """>>> o.send_receipt()"""', "string"),
        ("audit", "fast.pyx", "\nfrom shop.orders import audit", "unread-file"),
        ("audit", "bin/run", "#!/bin/sh\npython -c 'audit()'", "unread-file"),
        ("audit", "broken.py", "x = 1\n))) audit ]", "unread-file"),
        ("shop.orders", "settings.py", '\nURLS = "shop.orders"', "string"),
    ],
)
def test_a_name_that_no_edge_explains_is_a_lead(project, symbol, file, text, reason):
    repo = project(SHOP | {file: text})
    repo.eat()
    assert leads(repo, symbol) == [(file, 2, reason)]
    assert "No dependents" not in repo.run("blast", symbol).stdout


def test_words_that_use_nothing_are_no_leads(project):
    repo = project(
        SHOP
        | {
            "README.md": "Call `order.total()`.",
            "page.html": '<p class="sub-total">The total is due.</p> <th>total</th> {{ subtotal }}',
            "package-lock.json": '{"total": 1}',
            "static/vendor/grid.js": 'row.total(); get("total")',
            "other.py": '''
                def f(x):
                    """Not x.total()."""
                    # it's "total"
                    return "the total is due", "/total/", f"{x} and {len([total := 1])}"
            ''',
        }
    )
    repo.eat()
    assert repo.run("blast", "total").stdout == "No dependents of shop.orders.Order.total\n"


def test_a_member_of_an_unknown_value_is_no_lead_for_a_module(project):
    repo = project(SHOP | {"use.py": "def f(user): return user.orders"})
    repo.eat()
    assert leads(repo, "shop.orders") == []


def test_a_definition_whose_id_is_numbered_has_the_leads_of_its_name(project):
    repo = project(
        {
            "menu.js": "export function fill(add) { add({ onPick() {} }); add({ onPick() {} }) }",
            "use.js": "export function pick(item) { item.onPick() }",
            "Item.vue": '<template><a @click="item.onPick()" /></template>',
        }
    )
    repo.eat()
    assert len(leads(repo, "fill.onPick")) == 2
    assert leads(repo, "fill.onPick-2") == leads(repo, "fill.onPick")


def test_a_value_of_an_unread_class_may_stand_for_an_object_of_the_repo(project):
    use = "import proxies\norder = proxies.Lazy()\norder.send_receipt()\norder.total()"
    repo = project(SHOP | {"use.py": use})
    repo.eat()
    assert leads(repo, "send_receipt") == [("use.py", 3, "not-installed")]
    assert leads(repo, "total") == []


def test_a_qualified_name_comes_before_an_unbound_use_and_that_before_a_word(project):
    repo = project(
        SHOP
        | {
            "a.py": 'FIELDS = ["total"]',
            "b.py": "def f(x): x.total()",
            "tests/test_c.py": 'def test_c():\n    patch("shop.orders.Order.total")',
        }
    )
    repo.eat()
    found = repo.open().blast("total").leads
    assert [lead["file"] for lead in found] == ["tests/test_c.py", "b.py", "a.py"]
    assert found[0]["id"].endswith("test_c.test_c")
    assert found[0]["text"] == "shop.orders.Order.total"
    assert [file for file, _, _ in leads(repo, "total", no_tests=True)] == ["b.py", "a.py"]


def test_a_line_with_an_edge_is_no_lead(project):
    repo = project(SHOP | {"a.py": 'from shop.orders import Order\ndef f(x: "Order"): ...'})
    repo.eat()
    assert leads(repo, "Order") == []


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.ts", "// don't\nconst a = `x ${1}`, b = 'do_it';"),
        ("a.go", "package a\nvar q, b = '\"', `do_it`"),
        ("A.java", 'class A { /* " */\n@Source("do_it") char q = \'"\'; }'),
        ("A.cs", 'class A {\nstring b = @"do_it"; }'),
        ("a.rs", "fn f<'a>(x: &'a u8) -> char { '\"' }\nconst B: &'static str = \"do_it\";"),
    ],
)
def test_each_language_has_its_strings_told_from_its_comments(project, file, text):
    repo = project({"job.py": "def do_it(): ...", file: text + '\n// "do_it"\n'})
    repo.eat()
    assert leads(repo, "do_it") == [(file, 2, "string")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_template_is_read_as_it_was_saved(project, encoding):
    page = "<p>Café, crème brûlée</p>\r\n\r\n{{ order.total }}\r\n".encode(encoding)
    repo = project(SHOP | {"page.html": page})
    repo.eat()
    assert leads(repo, "total") == [("page.html", 3, "template")]


def test_leads_follow_edits(project):
    repo = project(SHOP | {"a.html": "{{ x.total }}", "b.py": "A = 1"})
    repo.eat()
    repo.write("a.html", "\n{{ y.total }}")
    with pytest.raises(graphy.GraphyError, match=r"a\.html changed"):
        repo.open(on_stale="refuse").blast("total")
    assert leads(repo, "total") == [("a.html", 2, "template")]
    repo.write("b.py", 'A = "Order.total"')
    repo.remove("a.html")
    assert leads(repo, "total") == [("b.py", 1, "string")]
    repo.write("shop/more.py", "")
    assert leads(repo, "total") == [("b.py", 1, "string")]


def test_a_report_that_is_written_after_an_eat_does_not_fail_check(project):
    repo = project(SHOP | {"junit.xml": "<a/>"})
    repo.eat()
    repo.write("junit.xml", "<b/>")
    assert repo.run("check").returncode == 0


def test_a_component_is_found_as_markup_writes_it(project):
    files = {"pick.ts": "export class DatePicker {}", "App.mdx": "# Pick\n<date-picker />"}
    repo = project(files)
    repo.eat()
    assert leads(repo, "DatePicker") == [("App.mdx", 2, "unread-file")]


def test_an_unread_language_is_a_blind_spot_only_for_what_it_could_use(project):
    repo = project(SHOP | {"web/a.ts": "export function f() {}", "web/A.mdx": "", "go.sh": "ls"})
    assert repo.eat().unread == {"MDX": 1, "shell": 1}
    estate = repo.open()
    assert spots(estate.blast("f")) == {"unread-file": (1, "web/A.mdx")}
    assert spots(estate.explain("f")) == spots(estate.health()) == spots(estate.blast("f"))
    assert spots(estate.blast("audit")) == spots(estate.descend("f")) == {}
    assert repo.run("blast", "f").stdout.splitlines()[:2] == [
        "No known dependents of web.a.f",
        "Blind spot: 1 file of code that graphy cannot read (web/A.mdx)",
    ]


def test_rules_and_health_say_when_the_code_is_not_read(project):
    rule = '[[rules]]\nname = "none"\nsql = "SELECT file FROM files"\n'
    repo = project({"src/Main.kt": "fun main() {}", "graphy.toml": rule})
    repo.eat()
    for verb in ("check", "health"):
        assert "graphy cannot read (src/Main.kt)" in repo.run(verb).stdout


def test_schemas_and_scripts_are_counted(project):
    files = dict.fromkeys(["a.lua", "a.zig", "a.rb", "a.graphql", "a.mdx", "a.vb"], "")
    repo = project(files | {"run": "#!/usr/bin/env -S ruby -w\n", "LICENSE": "Free"})
    assert sum(repo.eat().unread.values()) == 7


def test_an_import_that_may_mean_a_file_of_the_repo_is_a_blind_spot_for_that_file(project):
    repo = project(
        {
            "src/lib/tide.js": "export function height() {}",
            "src/moon.js": "export function phase() {}",
            "src/main.js": 'import * as all from "~sea/lib/tide";\nimport "left-pad";',
        }
    )
    repo.eat()
    expected = {"unresolved-import": (1, "~sea/lib/tide in src/main.js")}
    assert (spots(repo.open().blast("height")), spots(repo.open().blast("phase"))) == (expected, {})


def test_descend_says_what_it_could_not_follow(project):
    repo = project({"a.py": "import absent\ndef f(): absent.go()\ndef g(): len([])"})
    repo.eat()
    assert spots(repo.open().descend("f")) == {"unresolved-import": (1, "absent.go in a.py")}
    assert spots(repo.open().descend("g")) == {}


def test_a_walk_says_where_the_trail_was_lost(project):
    code = """
        def store(): ...
        def apart(): ...
        class Card:
            def charge(self): store()
        def pay(method): method.charge()
        def buy(method): pay(method)
        def elsewhere(method): method.charge()
    """
    repo = project({"a.py": code})
    repo.eat()
    result = repo.open().walk("buy", "store")
    assert (result.rows, [lead["line"] for lead in result.leads]) == ([], [6])
    done = repo.run("walk", "buy", "store")
    assert (done.returncode, "a.py:6  method.charge" in done.stdout) == (1, True)
    assert repo.open().walk("buy", "apart").leads == []


def test_lightning_searches_all_text_that_git_sees(project):
    others = {"a.html": "audit", "docs/b.md": "\naudit", "out.log": "audit", "c.bin": b"\0audit"}
    repo = project(SHOP | others | {".gitignore": "*.log\n"})
    repo.commit()
    repo.eat()
    rows = repo.open().lightning("audit").rows
    places = [(row["file"], row["line"]) for row in rows]
    assert places == [("shop/orders.py", 5), ("a.html", 1), ("docs/b.md", 2)]


def test_a_package_stands_for_all_its_modules(project):
    repo = project(SHOP | {"app.py": "from shop.orders import audit\ndef main(): audit(1)"})
    repo.eat()
    for symbol in ("shop", "shop/"):
        assert "app.main" in names(repo.open().blast(symbol))
    assert "app.main" not in names(repo.open().blast("shop/__init__.py"))


def test_a_component_and_its_file_are_told_from_their_siblings(project):
    repo = project(
        {
            "ui/Button.tsx": "export function Button() {}",
            "ui/Card.tsx": "export function Card() {}",
            "ui/index.ts": 'export * from "./Button";\nexport * from "./Card";',
            "form.tsx": 'import { Button } from "./ui";\nexport const form = () => <Button />;',
            "list.tsx": 'import { Card } from "./ui";\nexport const list = () => <Card />;',
        }
    )
    repo.eat()
    (seed,) = repo.open().blast("Button").seeds
    assert "://func/" in seed
    files = {row["file"] for row in repo.open().blast("ui/Button.tsx").rows}
    assert files == {"ui/index.ts", "form.tsx"}


def test_names_are_shown_and_taken_as_a_person_writes_them(project):
    page = 'import { load } from "../../../db";\nexport function Page() { load(); }'
    repo = project({"db.ts": "export function load() {}", "app/(main)/[id]/page.tsx": page})
    repo.eat()
    text = repo.run("blast", "load").stdout
    assert "app.(main).[id].page.Page" in text
    assert "%" not in text
    assert "%28main%29" in repo.open().explain("app.(main).[id].page.Page").rows[0]["id"]


def test_explain_shows_decorators(project):
    repo = project({"a.py": "import functools\n@functools.cache\ndef f(): ..."})
    repo.eat()
    assert "    2  @functools.cache\n    3  def f(): ..." in repo.run("explain", "f").stdout
