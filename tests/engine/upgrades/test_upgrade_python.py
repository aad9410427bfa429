"""`upgrade` of Python packages, with the real pip and a folder of wheels in place of an index."""

import io
import socket
import tarfile
import zipfile

import pytest

from agent import connected
from graphy.errors import GraphyError
from support import make_environment, write_files
from wheels import build_wheel


@pytest.fixture
def installed(tmp_path, active_site_packages):
    def install(name, version, source, requires=(), site=active_site_packages):
        with zipfile.ZipFile(build_wheel(tmp_path, name, version, source, requires)) as wheel:
            wheel.extractall(site)

    return install


@pytest.fixture
def upgraded(project, installed, tmp_path):
    """`upgraded(old, new, app)` gives the result of taking `lib` from one source to the other."""

    def upgrade(old, new, app, **options):
        installed("lib", "1.0", old)
        repo = project({"app.py": app} if isinstance(app, str) else app)
        repo.eat(**options)
        return repo.open().upgrade(str(build_wheel(tmp_path, "lib", "2.0", new)), limit=0)

    return upgrade


def found(result):
    rows = sorted(result.rows, key=lambda row: (row["file"], row["line"]))
    return [(row["line"], row["change"], row["target"], row["breaks"]) for row in rows]


@pytest.mark.parametrize("ring", ["all", "none"])
def test_removed_names_break_wherever_they_are_used_and_namesakes_do_not(upgraded, ring):
    old = {
        "lib/__init__.py": "def fetch(): ...\nclass Box(dict):\n  def open(s): ...\n  def get(s): ...",
        "lib/legacy.py": "def tool(): ...\n",
    }
    app = """\
        import lib
        from lib import Box, fetch
        from lib.legacy import tool
        from lib import never_there
        def use(box: Box, other):
            box.open()
            box.get("the dict still has it")
            other.open()
            return lib.fetch()
        """
    assert found(upgraded(old, "class Box(dict): ...\n", app, ring=ring)) == [
        (2, "removed", "lib.fetch", True),
        (3, "removed", "lib.legacy.tool", True),
        (6, "removed", "lib.Box.open", True),
        (9, "removed", "lib.fetch", True),
    ]


def test_calls_that_no_longer_fit(upgraded):
    old = """
        def get(url, proxies=None): ...
        def put(url, body): ...
        def post(url): ...
        class Client:
            def __init__(self, app=None): ...
        """
    new = """
        def get(url, proxy=None): ...
        def put(url, *, body): ...
        def post(url, body): ...
        class Client:
            def __init__(self): ...
        """
    app = """\
        from lib import Client, get, post, put
        get("u", proxies={})
        get("u")
        put("u", b"")
        post("u")
        post(*["u", b""])
        class Ours(Client): ...
        Ours(app=1)
        get()
        """
    result = upgraded(old, new, app)
    assert found(result) == [
        (2, "unknown-keyword", "lib.get", True),
        (4, "extra-argument", "lib.put", True),
        (5, "missing-argument", "lib.post", True),
        (8, "unknown-keyword", "lib.Client.__init__", True),
    ]
    assert {row["line"]: row["detail"] for row in result.rows}[2] == "proxies"


def test_better_types_alone_break_nothing(upgraded):
    old = "Model = make_base()\nclass Url:\n    def _replace(self): ...\n"
    new = "from typing import NamedTuple\nclass Model: ...\nclass Url(NamedTuple):\n    host: str\n"
    app = "import lib\nclass User(lib.Model): ...\nUser(id=1)\ndef f(u: lib.Url): u._replace()\n"
    assert upgraded(old, new, app).breaking == 0


def test_overrides_and_abstract_members(upgraded):
    old = """
        import abc
        class Base(abc.ABC):
            def save(self): ...
            def load(self): ...
            def hook(self): ...
        """
    new = """
        import abc
        class Base(abc.ABC):
            def save(self, force=False): ...
            def load(self, force=False): ...
            @abc.abstractmethod
            def close(self): ...
        """
    app = """\
        from lib import Base
        class Store(Base):
            def save(self): ...
            def load(self, **options): ...
            def hook(self): ...
        class Middle(Base): ...
        class Leaf(Middle):
            def close(self): ...
        """
    assert found(upgraded(old, new, app)) == [
        (2, "new-abstract", "lib.Base.close", True),
        (3, "base-changed", "lib.Base.save", True),
        (5, "base-removed", "lib.Base.hook", True),
    ]


def test_what_is_only_worth_a_look(upgraded):
    old = """
        def a(x, verify=False): ...
        def b(x): ...
        def c(name, request=None): ...
        def d(x, regex=None): ...
        def e(old=None): ...
        class Box:
            def to_bytes_now(self): ...
        """
    new = """
        from warnings import deprecated
        from shims import renamed
        def a(x, verify=True): ...
        @deprecated("use a")
        def b(x): ...
        def c(request, name=None): ...
        def d(x, **extra): ...
        @renamed("old", "new")
        def e(new=None): ...
        class Box: ...
        """
    app = """\
        import lib
        lib.a(1)
        lib.a(1, verify=False)
        lib.b(1)
        lib.c("page")
        lib.d(1, regex="x")
        lib.e(old=1)
        def use(box): box.to_bytes_now()
        """
    assert found(upgraded(old, new, app)) == [
        (2, "default-changed", "lib.a", False),
        (4, "deprecated", "lib.b", False),
        (5, "argument-moved", "lib.c", False),
        (6, "keyword-dropped", "lib.d", False),
        (7, "unknown-keyword", "lib.e", False),
        (8, "lead", "lib.Box.to_bytes_now", False),
    ]


@pytest.mark.parametrize(
    ("body", "breaks"),
    [
        ("if name == 'a':\n        return 1\n    raise AttributeError(name)", [False, True]),
        ("return _moved(name)", [False, False]),
    ],
)
def test_a_module_may_supply_a_name_at_run_time(upgraded, body, breaks):
    new = f"def __getattr__(name):\n    {body}\n"
    result = upgraded("a = b = 1\n", new, "from lib import a\nfrom lib import b\na()\nb()\n")
    assert [row[3] for row in found(result)] == breaks * 2


def test_code_that_allows_for_several_versions_does_not_break(upgraded):
    app = """\
        import lib
        try:
            from lib import old
        except ImportError:
            old = None
        if lib.VERSION < (2,):
            lib.old()
        try:
            lib.old()
        except Exception:
            pass
        """
    result = upgraded("VERSION = 1\ndef old(): ...\n", "VERSION = 2\n", app)
    assert [(row[0], row[3]) for row in found(result)] == [(3, False), (7, False), (9, True)]


def test_a_moved_definition_has_a_likely_replacement(upgraded, installed):
    installed("safe", "1.0", "class Markup: ...\n")
    tags = {"lib/tags.py": "def gone(): ...\n"}
    old = tags | {"lib/__init__.py": "from safe import Markup\ndef quote(): ...\ndef gone(): ..."}
    new = tags | {"lib/__init__.py": "", "lib/urls.py": "def quote(): ...\n"}
    rows = upgraded(old, new, "from lib import Markup, gone, quote\n").rows
    assert {row["text"]: row["replacement"] for row in rows} == {
        "Markup": "safe.Markup",
        "quote": "lib.urls.quote",
        "gone": None,
    }


def test_other_packages_that_would_break(upgraded, installed):
    installed("plugin", "3.0", "from lib import quote\n", requires=["lib<2"])
    result = upgraded("def quote(): ...\n", "", "import plugin\n")
    assert [(row["change"], row["detail"], row["breaks"]) for row in result.rows] == [
        ("breaks-package", "plugin", False),
        ("conflict", "plugin 3.0 requires <2", False),
    ]
    assert result.broken_packages == ["plugin"]


def test_stubs_of_the_old_version_hide_nothing(upgraded, install):
    install({"lib-stubs/__init__.pyi": "def fetch() -> None: ...\n"})
    assert upgraded("def fetch(): ...\n", "", "from lib import fetch\n").breaking == 1


def test_only_its_own_part_of_a_namespace_package_is_swapped(upgraded, installed):
    installed("other", "1.0", {"acme/other/__init__.py": "x = 1\n"})
    old = {"acme/lib/__init__.py": "", "acme/lib/a.py": "", "acme/more/__init__.py": ""}
    app = "from acme.other import x\nimport acme.lib.a\nimport acme.more\n"
    result = upgraded(old, {"acme/lib/__init__.py": ""}, app)
    assert [row["target"] for row in result.rows] == ["acme.lib.a", "acme.more"]


APP = {
    "app.py": """\
        from flask import Flask
        import lib
        app = Flask(__name__)
        def helper(): return lib.fetch(retries=2)
        @app.get("/a")
        def a(): return helper()
        @app.get("/b")
        def b(): return lib.other()
        """,
    "test_app.py": "import app\ndef test_a(): app.helper()\ndef test_b(): app.b()\n",
}
OLD = "from core import fetch\ndef other(): ...\n"


@pytest.fixture
def repo(project, installed, wheels):
    """The new `lib` needs a new `core`, in which the function has changed."""
    installed("lib", "1.0", OLD, requires=["core"])
    installed("core", "1.0", "def fetch(retries=0): ...\n")
    build_wheel(wheels, "lib", "1.1", OLD, requires=["core"])
    build_wheel(wheels, "lib", "2.0", f"raise SystemExit\n{OLD}", requires=["core>=2"])
    build_wheel(wheels, "core", "2.0", "def fetch(): ...\n")
    repo = project(APP)
    repo.eat()
    return repo


def test_a_version_is_fetched_with_what_it_needs_and_nothing_is_changed(repo, active_site_packages):
    before = sorted(active_site_packages.rglob("*")), repo.rows()
    done = repo.run("upgrade", "lib==2.0")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "lib 1.0 -> 2.0, which brings core 1.0 -> 2.0",
        "1 break in the 3 lines known to use it",
        "",
        "Breaks (1):",
        "  core.fetch no longer takes a keyword: retries",
        "    app.py:4  lib.fetch  in app.helper",
        "",
        "Routes affected: GET /a",
        "Tests that reach these places: test_app.py::test_a",
    ]
    assert (sorted(active_site_packages.rglob("*")), repo.rows()) == before


def test_a_harmless_version_exits_0(repo):
    done = repo.run("upgrade", "lib==1.1", "--format", "markdown")
    assert done.returncode == 0 and "**No name or call breaks in the" in done.stdout


def test_it_is_a_tool(repo, tmp_path):
    wheel = build_wheel(tmp_path, "core", "3.0", "")
    with connected(repo.root) as agent:
        assert agent.ask("upgrade", packages=str(wheel)) == repo.run("upgrade", wheel).stdout


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("lib==9", "the index has no wheel of lib==9 for this Python (the newest is 2.0)"),
        ("coree==1", "did you mean core?"),
        ("absent==1", "absent is not installed for this repo"),
        ("lib==1 --pre", "is not the name and version of a Python package"),
        ("./missing.whl", "there is no file or folder ./missing.whl"),
        ("./app.py", "./app.py cannot be unpacked"),
        ("lib>=2", "give PACKAGE==VERSION"),
    ],
)
def test_what_cannot_be_had_is_one_clear_line(repo, spec, said):
    done = repo.run("upgrade", spec)
    assert done.returncode == 2 and said in done.stderr and done.stderr.count("\n") == 1


def test_no_network_is_one_clear_line(repo, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/")
        with pytest.raises(GraphyError, match=r"^pip could not reach its index to get lib==7;"):
            repo.open().upgrade("lib==7")


def test_an_sdist_or_a_checkout_is_read_and_never_built(repo, tmp_path):
    files = {"PKG-INFO": "Name: core\nVersion: 4.0\n", "src/core/__init__.py": ""}
    with tarfile.open(tmp_path / "core.tar.gz", "w:gz") as tar:
        for path, text in (files | {"../../../escaped.py": "", "setup.py": "1 / 0"}).items():
            info = tarfile.TarInfo(f"core-4.0/{path}")
            info.size = len(text)
            tar.addfile(info, io.BytesIO(text.encode()))
    write_files(tmp_path / "nameless", {"core/__init__.py": ""})
    for spec in (f"{tmp_path}/core.tar.gz", f"core@{tmp_path}/nameless"):
        assert repo.open().upgrade(spec).breaking == 1


def test_each_member_of_a_tenant_is_compared_with_its_own_version(project, installed, tmp_path):
    tenant = project({f"{name}/app.py": "import lib\nlib.fetch()\n" for name in ("api", "jobs")})
    for name, version in (("api", "1.0"), ("jobs", "1.5")):
        site = make_environment(tenant.root / name / ".venv")
        installed("lib", version, f"def fetch(): return {version}\n", site=site)
    assert tenant.run("eat", "api", "jobs").returncode == 0
    result = tenant.open().upgrade(str(build_wheel(tmp_path, "lib", "2.0", "")))
    assert [each["old"] for each in result.packages] == ["1.0", "1.5"]
    assert [row["file"] for row in result.rows] == ["api/app.py", "jobs/app.py"]
