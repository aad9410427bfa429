"""The findings of `health`, as a report and as views."""

import pytest

BODY = "    total = 0\n    for {0} in {1}:\n        if {0} > {2} and {0} % 2 == 1:\n            total += {0} * {0} + len({1})\n    return max(total, min({1}), {2})\n"


def eaten(project, files):
    repo = project(files)
    repo.eat()
    return repo


def test_what_nothing_uses_is_dead_though_it_uses_itself_or_has_a_used_namesake(project):
    files = {
        "a.py": "def loop(): loop()\nclass Gone:\n    def m(self): return Gone()\nclass Kept:\n    def _idle(self): ...\n",
        "b.py": "from a import Kept\ndef loop(): Kept()\nloop()\n",
        "c.ts": "export function unused() {}\n",
    }
    assert eaten(project, files).column("SELECT dotted FROM dead_code") == [
        "a.Kept._idle",
        "a.loop",
        "a.Gone",
        "c.unused",
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "def main(): ...\n"},
        {"a.py": "def run(): ...\n", "pyproject.toml": '[project.scripts]\nx = "a:run"\n'},
        {
            "p/__init__.py": "from p.a import A\n",
            "p/a.py": "class A:\n    def offered(self): ...\n",
        },
        {"a.py": "__all__ = ['f']\ndef f(): ...\n"},
        {"a.py": "class A:\n    def m(self): ...\nclass B(A):\n    def m(self): ...\nB()\n"},
        {"a.py": "import web\nclass A(web.View):\n    def on_get(self): ...\n"},
        {"a.py": "import web\n@web.route('/')\ndef index(): ...\n"},
        {"a.py": "class A:\n    def m(self): ...\ndef main(x): x.m(A)\n"},
        {"a.py": "class A:\n    def do_x(self): ...\ndef main(n): getattr(A(), f'do_{n}')\n"},
        {"a.py": "class A:\n    def title(self): ...\nA()\n", "page.html": "{{ a.title }}"},
        {
            "a.py": "import inspect\nclass A: ...\nclass B(A): ...\ndef main(m): [issubclass(c, A) for c in m]\n"
        },
        {"a.py": "def old():\n    raise DeprecationWarning\n"},
        {"index.ts": "export * from './a'", "a.ts": "export function f() {}"},
    ],
)
def test_what_may_be_used_from_elsewhere_is_spared(project, files):
    repo = eaten(project, files | {"z.py": "def control(): ...\n"})
    assert repo.column("SELECT dotted FROM dead_code") == ["z.control"]


def test_cycles_say_whether_they_close_on_import(project):
    repo = eaten(
        project,
        {
            "a.py": "import b\n",
            "b.py": "import a\n",
            "c.py": "import d\n",
            "d.py": "def f():\n  import c\n",
        },
    )
    assert repo.select(
        "SELECT chain, line, on_import FROM cycles WHERE dotted IN ('a', 'd') ORDER BY 1"
    ) == [
        ("a -> b -> a", 1, True),
        ("d -> c -> d", 2, False),
    ]
    assert repo.json("health", "cycles")["counts"] == {"cycles": 2}


def test_clones_have_the_same_structure_under_other_names(project):
    other = BODY.format("x", "xs", 1).replace("+=", "-=")
    files = {
        "a.py": f"def f(xs):\n{BODY.format('x', 'xs', 1)}def h(xs):\n{other}",
        "b.py": f"def g(rows):\n    # why\n{BODY.format('row', 'rows', 9)}",
    }
    repo = eaten(project, files)
    assert repo.select("SELECT dotted, copies FROM clones") == [("a.f", 2), ("b.g", 2)]
    repo.write("b.py", "")
    assert repo.select("FROM clones") == []


def test_hubs_and_oversized_modules(project):
    users = {f"u{number}.py": "from hub import f\nf()\n" for number in range(12)}
    repo = eaten(project, users | {"hub.py": "def f(): ...\n" + "print(1)\n" * 1000})
    assert repo.select("SELECT dotted, users FROM hubs") == [("hub.f", 12)]
    assert repo.select("SELECT dotted, lines FROM oversized") == [("hub", 1001)]
    assert "hub.py:1  hub.f  used by 12 modules" in repo.run("health").stdout


def test_imports_and_declarations_are_matched_by_what_is_installed(project, install):
    install(
        {
            "yaml/__init__.py": "import below\n",
            "PyYAML-6.dist-info/top_level.txt": "yaml\n",
            "below.py": "",
            "stray.py": "",
        }
    )
    repo = eaten(project, {
        "pyproject.toml": '[project]\ndependencies = [\n"PyYAML",\n"left-over>=1",\n]\n[dependency-groups]\ndev = ["ruff"]\n',
        "a.py": "import os, yaml, b\nimport stray\n",
        "b.py": "",
        "package.json": '{"dependencies": {"@s/used": "1", "idle": "1"}}',
        "c.ts": "import '@s/used/deep'; import 'node:fs'; import './d'; import x from 'missing'",
    })  # fmt: skip
    assert repo.select("SELECT problem, package, file, line FROM dependency_gaps ORDER BY ALL") == [
        ("undeclared", "missing", "c.ts", 1),
        ("undeclared", "stray", "a.py", 2),
        ("unused", "idle", "package.json", 1),
        ("unused", "left_over", "pyproject.toml", 4),
    ]


def test_an_empty_repo_is_healthy_and_an_unknown_kind_is_named(project):
    repo = eaten(project, {})
    assert repo.json("health")["total"] == 0
    assert "there are cycles, dead_code" in repo.run("health", "dead").stderr


@pytest.mark.parametrize(
    ("statement", "is_cycle"),
    [
        ('import { type Cart } from "./cart";', False),
        ('import {\n  Shape,\n  type Cart,\n} from "./cart";', False),
        ('export { Shape } from "./cart";', False),
        ('import {\n  Shape,\n  Cart,\n} from "./cart"; new Cart();', True),
        ('import "./cart";', True),
    ],
)
def test_an_import_that_takes_only_types_closes_no_cycle(project, statement, is_cycle):
    cart = 'import { rate } from "./tax"; export interface Shape {} export class Cart {} rate();'
    repo = eaten(project, {"cart.ts": cart, "tax.ts": f"{statement} export function rate() {{}}"})
    assert bool(repo.select("SELECT * FROM cycles")) == is_cycle


def test_well_known_names_and_a_scripts_own_block_declare_packages(project):
    block = '# /// script\n# dependencies = [\n#   "rich>=13",\n#   "Pillow",\n# ]\n# ///\n'
    repo = project({
        "pyproject.toml": '[project]\ndependencies = ["beautifulsoup4", "scikit-learn"]\n',
        "app.py": "import bs4, sklearn\n",
        "chart.py": f"{block}import rich, PIL, stray\n",
        "other.py": "import PIL\n",
    })  # fmt: skip
    repo.eat(ring="none")
    assert repo.select("SELECT problem, package, file FROM dependency_gaps ORDER BY ALL") == [
        ("undeclared", "PIL", "other.py"),
        ("undeclared", "stray", "chart.py"),
    ]


def test_what_a_linker_or_a_server_looks_up_is_not_dead(project):
    repo = eaten(project, {
        "go.mod": "module ex.test/m\n",
        "a/a.go": "package a\n//export forC\nfunc forC() {}\n//go:linkname pushed\nfunc pushed() {}\nfunc pulled() {}\nfunc idle() {}\n",
        "b/b.go": "package b\n//go:linkname near ex.test/m/a.pulled\nfunc near()\n//go:wasmexport go\nfunc forHost() {}\n",
        "gunicorn.conf.py": "def post_fork(server, worker): ...\ndef leftover(): ...\n",
        "jobs.py": "def when_ready(): ...\n",
        "web/package.json": '{"dependencies": {"next": "15"}}',
        "web/src/middleware.ts": "export function middleware() {}",
        "web/src/app/cart/loading.tsx": "export default function Spinner() {}",
        "api/middleware.ts": "export function unguarded() {}",
    })  # fmt: skip
    dead = repo.column("SELECT name FROM dead_code JOIN nodes USING (id) ORDER BY name")
    assert dead == ["idle", "leftover", "unguarded", "when_ready"]
