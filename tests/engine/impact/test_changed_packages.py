"""A changed lock file or requirement selects the users of those packages, or else every test."""

import json

import pytest

from lock_samples import npm_lock, uv_lock
from support import make_environment, write_files

PYPROJECT = '[project]\nname = "app"\ndependencies = ["web>=1", "sums", "plugin"]\n'
LOCKED = {"web": "1.0 wire", "wire": "1.0", "sums": "1.0", "plugin": "1.0 hooks", "hooks": "1.0"}
CODE = {
    "app/__init__.py": "",
    "app/compat.py": "from web import get\n",
    "app/net.py": "from app.compat import get\ndef fetch(): return get()\ndef idle(): ...\n",
    "app/money.py": "import sums\ndef total(): return sums.add()\n",
    "tests/test_net.py": "from app import net\ndef test_fetch(): net.fetch()\n"
    "def test_idle(): net.idle()\n",
    "tests/test_money.py": "from app.money import total\ndef test_total(): total()\n",
    "tests/test_plain.py": "def test_plain(): ...\n",
}
OF_WEB = {"test_fetch": "reached", "test_idle": "possible"}


@pytest.fixture
def locked(project):
    def make(files=None, installed=None):
        lock = {"pyproject.toml": PYPROJECT, "uv.lock": uv_lock(**LOCKED)}
        repo = project(CODE | lock | {".gitignore": ".venv\n"} | (files or {}))
        make_environment(repo.root / ".venv", installed)
        repo.commit()
        repo.eat()
        return repo

    return make


def selected(repo):
    """None if all must run."""
    result = repo.json("blast", "--diff", "HEAD", "--tests")
    return None if result["run_all"] else {row["name"]: row["tier"] for row in result["rows"]}


def after_bump(repo, **versions):
    repo.write("uv.lock", uv_lock(**LOCKED | versions))
    return selected(repo)


def distribution(name, source="", requires="", entry_points=""):
    info = f"{name}-1.0.dist-info"
    return {
        f"{name}/__init__.py": source,
        f"{info}/RECORD": f"{name}/__init__.py,,\n",
        f"{info}/METADATA": f"Requires-Dist: {requires}\n" if requires else "",
        f"{info}/entry_points.txt": entry_points,
    }


def test_a_package_s_users_are_found_through_the_lock_s_graph(locked):
    repo = locked()
    assert after_bump(repo, sums="2.0") == {"test_total": "reached"}
    assert after_bump(repo, wire="2.0") == OF_WEB
    text = repo.run("blast", "--diff", "HEAD").stdout
    assert "wire  1.0 -> 2.0  uv.lock" in text
    assert "net.fetch" in text
    assert "`1.0 -> 2.0`" in repo.run("blast", "--diff", "HEAD", "--format", "markdown").stdout
    repo.commit()
    assert repo.json("blast", "--diff", "HEAD~1..HEAD")["changed_packages"] == [
        {"package": "wire", "ecosystem": "pypi", "file": "uv.lock", "old": "1.0", "new": "2.0"}
    ]


def test_a_requirement_is_narrowed_and_any_other_setting_is_not(locked):
    repo = locked()
    repo.write("pyproject.toml", PYPROJECT.replace(">=1", "[fast]>=1"))
    assert selected(repo) == OF_WEB
    repo.write("pyproject.toml", PYPROJECT.replace(">=1", ">=2") + "[tool.pytest]\nstrict = true\n")
    assert selected(repo) is None


def test_what_nothing_imports_or_cannot_be_read_stays_unbounded(locked):
    repo = locked()
    assert after_bump(repo, plugin="2.0 hooks") is None
    assert after_bump(repo, hooks="2.0") is None
    assert after_bump(repo, stray="1.0") is None
    assert after_bump(repo, web="2.0 wire psycopg", psycopg="3") is None
    for text in ("[[package", uv_lock(**LOCKED).replace("version = 1\n", "version = 2\n")):
        repo.write("uv.lock", text)
        assert selected(repo) is None
    repo.remove("uv.lock")
    assert selected(repo) is None


def test_a_name_in_a_string_is_a_use_and_one_in_a_setting_cannot_be_bounded(locked):
    repo = locked({
        "tests/test_plain.py": 'def test_plain(load): load("sums.Backend")\n',
        "logging.yaml": "handler: web.Handler\n",
    })  # fmt: skip
    assert after_bump(repo, sums="2.0") == {"test_total": "reached", "test_plain": "reached"}
    assert after_bump(repo, web="2.0 wire") is None


@pytest.mark.parametrize(
    "installed",
    [
        distribution("web", requires='sums; extra == "fast"') | distribution("sums"),
        distribution("web", "def get():\n    import sums\n") | distribution("sums"),
        distribution("web") | distribution("sums", entry_points="[web.codecs]\nx = sums\n"),
    ],
    ids=["an extra", "an import", "a plugin"],
)
def test_an_installed_package_may_load_one_that_the_lock_does_not_give_it(locked, installed):
    assert after_bump(locked(installed=installed), sums="2.0") == OF_WEB | {"test_total": "reached"}


def test_without_a_graph_any_package_may_need_the_changed_one(project):
    repo = project(CODE | {"requirements.txt": "web==1\nsums==1\n", ".gitignore": ".venv\n"})
    site = make_environment(repo.root / ".venv")
    repo.commit()
    repo.eat()
    repo.write("requirements.txt", "web==1\nsums==2\n")
    assert selected(repo) == OF_WEB | {"test_total": "reached"}
    for path, text in distribution("web").items():
        repo.write(site / path, text)
    assert selected(repo) == {"test_total": "reached"}


def test_npm(project):
    packages = {"app": "0 web sums tool", "web": "1.0.0 wire"}
    packages |= dict.fromkeys(("wire", "sums", "tool"), "1.0.0")
    manifest = {"dependencies": dict.fromkeys(("web", "sums", "tool"), "*")}
    repo = project({
        "package.json": json.dumps(manifest | {"scripts": {"test": "jest"}}),
        "package-lock.json": npm_lock(**packages),
        "net.ts": 'import "web/setup"; export const f = () => 1;',
        "net.test.ts": 'import { f } from "./net"; test("f", () => f());',
        "sums.test.ts": 'import { add } from "sums"; import "tool"; test("add", () => add());',
        "jest.config.js": 'module.exports = { preset: "tool" };',
    })  # fmt: skip
    repo.commit()
    repo.eat()

    def files_after(**versions):
        repo.write("package-lock.json", npm_lock(**packages | versions))
        result = repo.json("blast", "--diff", "HEAD", "--tests")
        return None if result["run_all"] else [row["file"] for row in result["rows"]]

    assert files_after(wire="1.1.0") == ["net.test.ts"]
    assert files_after(sums="1.1.0") == ["sums.test.ts"]
    assert files_after(tool="1.1.0") is None


def test_the_code_of_another_project_may_run_in_the_changed_environment(project):
    files = {"api/test_api.py": "import jobs_core\ndef test_api(): ...\n"}
    for name in ("api", "jobs"):
        files[f"{name}/pyproject.toml"] = f'[project]\nname = "{name}"\ndependencies = ["web"]\n'
        files[f"{name}/uv.lock"] = uv_lock(web="1.0")
        files[f"{name}/{name}_core.py"] = "import web\ndef get(): web.get()\n"
    repo = project(files)
    repo.commit()
    repo.eat()
    repo.write("api/uv.lock", uv_lock(web="2.0"))
    assert selected(repo) == {"test_api": "possible"}


def test_poetry_s_lock_says_what_a_package_may_load(locked):
    def lock(version):
        web = '[[package]]\nname = "web"\nversion = "1"\n[package.extras]\nfast = ["sums (>=1)"]\n'
        return f'{web}[[package]]\nname = "sums"\nversion = "{version}"\n'

    repo = locked({"poetry.lock": lock(1)})
    repo.write("poetry.lock", lock(2))
    assert selected(repo) == OF_WEB | {"test_total": "reached"}


@pytest.mark.parametrize("is_downloaded", [True, False])
def test_go(project, tmp_path, monkeypatch, is_downloaded):
    def module(name, needs=""):
        folder = f"example.invalid/{name}@v1.0.0"
        return {
            f"{folder}/go.mod": f"module example.invalid/{name}\n{needs}",
            f"{folder}/sub/a.go": "package sub\nfunc F() {}\n",
        }

    def user(name, imports, body):
        return {
            f"{name}/a.go": f"package {name}\n{imports}\nfunc Run() {{ {body} }}\n",
            f"{name}/a_test.go": f'package {name}\nimport "testing"\n'
            f"func Test{name.title()}(t *testing.T) {{}}\n",
        }

    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "cache"))
    if is_downloaded:
        needing = module("web", "require example.invalid/wire v1.0.0\n")
        write_files(tmp_path / "cache", needing | module("wire") | module("sums"))
    manifest = "module app\ngo 1.22\nrequire example.invalid/wire v1.0.0 // indirect\n"
    manifest += "require example.invalid/web v1.0.0\nrequire example.invalid/sums v1.0.0\n"
    repo = project(
        {"go.mod": manifest, "go.sum": "example.invalid/wire v1.0.0 h1:a\n"}
        | user("net", 'import _ "example.invalid/web/sub"', "")
        | user("money", 'import "example.invalid/sums/sub"', "sub.F()")
        | user("plain", "", "")
    )
    repo.commit()
    repo.eat()
    repo.write("go.mod", manifest.replace("wire v1.0.0", "wire v1.1.0"))
    repo.write("go.sum", "example.invalid/wire v1.1.0 h1:b\n")
    assert set(selected(repo)) == ({"TestNet"} if is_downloaded else {"TestNet", "TestMoney"})
    repo.write("go.mod", manifest.replace("1.22", "1.23"))
    assert selected(repo) is None
