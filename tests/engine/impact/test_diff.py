"""From a diff to the definitions that it changes, and what that breaks."""

import os
import re

import pytest

import graphy
import samples
from support import execute, names

PYTHON = '''\
import os
from json import dumps, loads

LIMIT = 3


@os.register
def hooked():
    """Its help."""


def plain(a, b='x'):
    """Its doc."""
    if a:
        print(dumps(a), b)
        return a, 0XFF
    def inner(): return 1
    return inner


class Box(Base):
    size = 1

    @property
    def label(self):
        return "it's"

    @label.setter
    def label(self, text):
        self.text = loads(text)
'''
TYPESCRIPT = """\
import { a } from './a'
export const twice = x => a(x, {'k': 'v'})
export class Box {
  open(lid: number): void { twice(lid) }
}
"""


def committed(project, files):
    repo = project(files)
    repo.commit()
    repo.eat()
    return repo


def edit(repo, file, old, new):
    text = (repo.root / file).read_text()
    assert old in text
    repo.write(file, text.replace(old, new).encode())


def changes(repo, revision="HEAD"):
    return {f"{row['change']} {row['dotted']}" for row in repo.open().blast(diff=revision).changes}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "import os\nfrom json import dumps, loads",
            "from json import (\n  loads,\n  dumps,\n)\nimport os  # why",
            [],
        ),
        ("plain(a, b='x')", 'plain(\n    a,  # first\n    b = "x",\n)', []),
        ("return a, 0XFF", "return \\\n (a, 0xff)", []),
        ("if a:", "# note\n    if (a):", []),
        ('"it\'s"', "'it\\'s'", []),
        ("Its doc.", "Another doc.", []),
        ("\n", "\r\n", []),
        ("Its help.", "Another help.", ["changed m.hooked"]),
        ("@os.register\n", "", ["changed m.hooked"]),
        ("        return a, 0XFF", "    return a, 0XFF", ["changed m.plain"]),
        ("b='x'", "b='y'", ["re-signed m.plain"]),
        ("def plain", "async def plain", ["re-signed m.plain"]),
        ("return 1", "return 2", ["changed m.plain.inner"]),
        ("LIMIT = 3", "LIMIT = 4", ["changed m.LIMIT"]),
        ("LIMIT = 3", "LIMIT = 3\nprint(LIMIT)", ["changed m"]),
        ("Box(Base)", "Box(Other)", ["re-signed m.Box"]),
        ("size = 1", "size = 1\n    def new(self): self.field = 1", ["added m.Box.new"]),
        ("loads(text)", "loads(text, 1)", ["changed m.Box.label"]),
        (
            "from json import dumps, loads",
            "from json import loads\nfrom pickle import dumps",
            ["changed m.plain"],
        ),
        ("import os\n", "import os\nimport readline\n", ["imports m"]),
        (
            "def inner(): return 1\n    return inner",
            "def nest(): return 1\n    return nest",
            ["renamed m.plain.inner", "changed m.plain"],
        ),
    ],
)
def test_what_counts_as_a_change_in_python(project, old, new, expected):
    repo = committed(project, {"m.py": PYTHON})
    edit(repo, "m.py", old, new)
    assert changes(repo) == set(expected)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("x => a(x, {'k': 'v'})", '(x) =>\n  /* why */ a(x, {\n    k: "v",\n  });', []),
        ("export class", "/** A doc. */\nexport class", []),
        ("'v'", "'w'", ["changed m.twice"]),
        ("export const", "const", ["re-signed m.twice"]),
        ("lid: number", "lid: string", ["re-signed m.Box.open"]),
        ("'./a'", "'./b'", ["changed m.twice"]),
    ],
)
def test_what_counts_as_a_change_in_typescript(project, old, new, expected):
    repo = committed(project, {"m.ts": TYPESCRIPT})
    edit(repo, "m.ts", old, new)
    assert changes(repo) == set(expected)


def test_a_changed_body_is_blasted_like_its_symbol(project):
    repo = committed(project, samples.SHOP)
    edit(repo, "src/shop/tax.py", "return RATE", "return RATE + 1")
    assert repo.json("blast", "--diff")["rows"] == repo.json("blast", "rate")["rows"] != []


def test_the_callers_of_what_is_gone_come_first_and_a_namesake_is_only_a_lead(project):
    repo = committed(
        project,
        samples.SHOP
        | {"a.py": "from shop.pay import authorize\ndef f(x): authorize(); x.rate()\n"},
    )
    edit(repo, "src/shop/tax.py", "def rate(", "def percent(")
    edit(repo, "src/shop/pay.py", "def authorize(): ...", "def authorize(): return 1")
    result = repo.open().blast(diff="HEAD")
    assert result.changes[0]["to"] == "shop://func/shop.tax.percent"
    assert names(result)[:2] == ["shop.cart", "shop.cart.Cart.total"] and "shop.web.buy" in names(
        result
    )
    assert [(row["file"], row["line"]) for row in result.broken] == [
        ("src/shop/cart.py", 5),
        ("src/shop/cart.py", 13),
    ]
    assert [row["text"] for row in result.leads] == ["x.rate"]
    assert re.search(
        r"renamed +shop.tax.rate -> shop.tax.percent.*Broken now",
        repo.run("blast", "--diff").stdout,
        re.S,
    )


@pytest.mark.parametrize(
    ("files", "after"),
    [
        ({"a.py": "class A:\n  def m(self): ...\nclass B(A): ...\n", "u.py": "from a import B\ndef user(): B().m()\n"}, {"a.py": "class A: ...\nclass B(A): ...\n"}),
        ({"a.py": "class A:\n  def __init__(self): self.x = 1\n", "u.py": "from a import A\ndef user(): A().x\n"}, {"a.py": "class A:\n  def __init__(self): ...\n"}),
        ({"u.py": "def f(): ...\ndef user(): f()\n"}, {"u.py": "def user(): f()\n"}),
        ({"a.py": "def f(): ...\n", "u.py": "from a import *\ndef user(): f()\n"}, {"a.py": ""}),
        ({"src/p/__init__.py": "", "src/p/a.py": "def f(): ...\n", "u.py": "from p.a import f\ndef user(): f()\n"}, {"src/p/a.py": None}),
        ({"a.py": "def f(): ...\n", "u.py": "import a\ndef user(): a.f()\n"}, {"a.py": None}),
        ({"p/__init__.py": "from p.a import f\n", "p/a.py": "def f(): ...\n", "u.py": "import p\ndef user(): p.f()\n"}, {"p/__init__.py": ""}),
        ({"a.ts": "export function f() {}", "u.ts": "import {f} from './a'\nfunction user() { f() }"}, {"a.ts": "export {}"}),
        ({"a/index.ts": "export function f() {}", "u.ts": "import {f} from './a'\nfunction user() { f() }"}, {"a/index.ts": None}),
    ],
    ids=["method", "field", "same file", "star", "module", "top module", "re-export", "export", "ts module"],
)  # fmt: skip
def test_each_way_of_being_gone_breaks_its_user(project, files, after):
    repo = committed(project, files)
    for file, text in after.items():
        repo.remove(file) if text is None else repo.write(file, text)
    assert any(row["id"].endswith("u.user") for row in repo.open().blast(diff="HEAD").broken)


def test_the_users_of_a_removed_override_are_dependents_and_not_broken(project):
    repo = committed(project, samples.SHOP)
    edit(
        repo,
        "src/shop/pay.py",
        "class Cash(Method):\n    def charge(self, amount): ...",
        "class Cash(Method):\n    pass",
    )
    result = repo.open().blast(diff="HEAD")
    assert "shop.pay.at_the_till" in names(result) and result.broken == []


def test_refs_ranges_and_new_files_in_a_repo_below_gits_root(project):
    repo = project({"app é/a.py": "def f(): ...\n", "other.py": ""})
    repo.commit()
    repo.git("switch", "-qc", "topic")
    repo.write("app é/a.py", "def f(): 1\n")
    repo.write("other.py", "x = 1\n")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write("app é/b.py", "def g(): ...\n")
    repo.commit()
    repo.git("switch", "-q", "topic")
    repo.write("app é/new file.py", "")
    graphy.eat(repo.root / "app é")
    repo.root /= "app é"
    assert changes(repo) == {"added new%20file"}
    assert changes(repo, "main...topic") == changes(repo, "main...") == {"changed a.f"}
    assert changes(repo, "main..topic") == {"changed a.f", "removed b", "removed b.g"}


@pytest.mark.parametrize(
    ("file", "is_bounded"),
    [("data.json", False), ("pyproject.toml", False), ("tests/golden.md", False), ("x.rb", False), ("README.md", True),
     (".coverage", True), ("art/logo.svg", True)],
)  # fmt: skip
def test_a_change_that_is_not_code_cannot_be_bounded(project, file, is_bounded):
    repo = committed(project, samples.SHOP | {"graphy.toml": 'untested = ["art/"]\n'})
    repo.write(file, "\n")
    result = repo.json("blast", "--diff", "--tests")
    assert (result["run_all"], result["total"]) == (not is_bounded, int(not is_bounded))
    assert ("run all tests" in repo.run("blast", "--diff").stdout) != is_bounded


def test_markdown_keeps_the_repos_text_as_text(project):
    repo = committed(
        project, {"a.py": "def f(): ...\n", "`@x|<b>.py": "from a import f\ndef g(): f()\n"}
    )
    repo.write("a.py", "def f(): 1\n")
    text = repo.run("blast", "--diff", "--format", "markdown").stdout
    assert text.startswith("### Impact of `HEAD`") and "| `` `@x\\|<b>.py:2 `` |" in text


def test_no_git_a_bad_ref_and_a_shallow_clone_each_get_one_line(project, tmp_path):
    def refusal(*arguments, **options):
        done = repo.run("blast", *arguments, **options)
        assert done.returncode == 2 and done.stdout == "" and done.stderr.count("\n") == 1
        return done.stderr

    repo = project({"a.py": ""})
    repo.eat()
    assert "name the symbols instead" in refusal("--diff")
    repo.git("init", "-q")
    assert "commit first" in refusal("--diff", "--on-stale", "warn")
    repo.commit()
    repo.commit()
    repo.eat()
    assert "knows no commit nope" in refusal("--diff", "nope")
    with pytest.raises(graphy.GraphyError, match="knows no commit"):
        repo.open().blast(diff=f"--output={tmp_path / 'out'}")
    assert "git is not installed" in refusal("--diff", env=os.environ | {"PATH": ""})
    execute("git", "clone", "-q", "--depth", "1", repo.root.as_uri(), "shallow", cwd=tmp_path)
    repo = project(name="shallow")
    repo.eat()
    assert "git fetch --unshallow" in refusal("--diff", "HEAD~1")
