"""Several repos as one estate."""

import json
import shutil

import pytest

import graphy
from graphy.build.members import remote_of
from support import Repo, ids, make_environment, write_files


def python_project(name, *needs):
    return f'[project]\nname = "{name}"\ndependencies = {json.dumps(needs)}\n'


def dependency(version):
    return {
        "dep/__init__.py": f"def fetch(): return {version!r}\n",
        f"dep-{version}.dist-info/METADATA": "",
    }


CORE = {
    "core/pyproject.toml": python_project("core", "dep"),
    "core/src/core/__init__.py": "import dep\nfrom utils import clean\ndef price(): return clean(dep.fetch())\n",
    "core/utils/__init__.py": "def clean(x): ...\n",
    "core/tests/test_it.py": "from core import price\ndef test_it(): price()\n",
}
APP = {
    "app/pyproject.toml": python_project("app", "core", "dep"),
    "app/app.py": "import core, dep, utils\ndef bill(): return utils.clean(core.price() + dep.fetch())\n",
    "app/utils/__init__.py": "def clean(x): ...\n",
    "app/tests/test_it.py": "from app import bill\ndef test_it(): bill()\n",
}
PRICE, BILL = "core@core://func/core.price", "app@app://func/app.bill"


@pytest.fixture
def tenant(project):
    tenant = project(CORE | APP | {"graphy.toml": 'repos = ["core", "app"]'})
    make_environment(tenant.root / "core/.venv", dependency("1.0"))
    make_environment(
        tenant.root / "app/.venv", dependency("2.0") | {"core/__init__.py": "def price(): ..."}
    )
    return tenant


def calls(tenant):
    return set(
        tenant.select("SELECT src, dst FROM adj WHERE edge_type = 'calls' AND origin = 'own'")
    )


def test_each_member_binds_to_its_own_and_to_the_source_of_the_others(tenant):
    tenant.eat()
    assert calls(tenant) == {
        (PRICE, "utils@core://func/utils.clean"),
        (PRICE, "dep@1.0://func/dep.fetch"),
        (BILL, "utils@app://func/utils.clean"),
        (BILL, "dep@2.0://func/dep.fetch"),
        (BILL, PRICE),
        ("tests@core://func/tests.test_it.test_it", PRICE),
        ("tests@app://func/tests.test_it.test_it", BILL),
    }
    assert tenant.select(f"SELECT repo, file FROM nodes WHERE id = '{PRICE}'") == [
        ("core", "src/core/__init__.py")
    ]
    assert ("app", "utils@app", "app") in tenant.select("SELECT repo, corpus, root FROM shards")
    estate = tenant.open()
    assert [row["test"] for row in estate.tests("core.price").rows] == [
        "core/tests/test_it.py::test_it",
        "app/tests/test_it.py::test_it",
    ]
    assert "def price()" in estate.explain("core.price").rows[0]["source"]
    assert estate.check().rows == []


def test_each_member_is_a_pillar(tenant):
    tenant.eat()
    assert tenant.select("SELECT DISTINCT pillar, layer FROM pillars ORDER BY layer") == [
        ("app", 0),
        ("core", 1),
    ]


def test_an_update_touches_only_the_member_that_changed(tenant):
    tenant.eat()
    manifest = tenant.root / ".graphy/manifest.json"
    before = json.loads(manifest.read_text())["parts"]
    tenant.write("app/more.py", "from core import price\nprice()\n")
    result = tenant.eat()
    assert result.parsed == result.rebound == {"app/more.py"}
    assert [member["repo"] for member in result.members if member["changed"]] == ["app"]
    assert [
        name
        for name, part in json.loads(manifest.read_text())["parts"].items()
        if part != before[name]
    ] == ["own app 1/1"]
    tenant.write("core/src/core/__init__.py", "def cost(): ...\n")
    assert "app/app.py" in tenant.eat().rebound
    assert tenant.rows() == tenant.rows_from_scratch()


def test_a_member_that_fails_keeps_its_shards_until_it_is_dropped_by_force(tenant, capsys):
    tenant.eat()
    before = calls(tenant)
    shutil.move(tenant.root / "core", tenant.root / "away")
    tenant.write("app/late.py", "import core\ndef late(): core.price()\n")
    done = tenant.run("eat")
    assert (done.returncode, "Failed: core: core is missing" in done.stdout) == (1, True)
    assert calls(tenant) == before | {("late@app://func/late.late", PRICE)}
    assert tenant.open().blast("core.price").stale
    assert "the repo core could not be read" in capsys.readouterr().err
    assert [row["file"] for row in tenant.open().check().rows] == ["core"]
    shutil.move(tenant.root / "away", tenant.root / "core")
    assert not tenant.open().blast("core.price").stale
    tenant.write("graphy.toml", 'repos = ["app"]')
    with pytest.raises(graphy.GraphyError, match=r"drop the shards of core.*--force"):
        tenant.eat()
    assert calls(tenant) > before
    tenant.eat(force=True)
    assert tenant.column("SELECT DISTINCT repo FROM files WHERE origin = 'own'") == ["app"]


def test_members_come_from_paths_patterns_and_git_urls(project, tmp_path):
    write_files(tmp_path, CORE | {f"services/{path}": text for path, text in APP.items()})
    upstream = Repo(tmp_path / "core")
    upstream.commit()
    upstream.git("tag", "v1")
    upstream.write("src/core/__init__.py", "def cost(): ...\n")
    upstream.commit()
    tenant, url = project(name="tenant"), upstream.root.as_uri()
    assert tenant.run("eat", "../services/*", f"{url}#v1").returncode == 0
    assert BILL in ids(tenant.open().blast("core.price"))
    shutil.move(upstream.root, tmp_path / "gone")
    failed = tenant.eat()
    assert "cannot be fetched" in failed.members[1]["problem"]
    assert (BILL, PRICE) in calls(tenant)
    shutil.move(tmp_path / "gone", upstream.root)
    assert not tenant.eat(repos=[tmp_path / "services/app", f"{url}@main"]).stale
    assert ids(tenant.open().hunt("cost")) == ["core@core://func/core.cost"]
    both = tenant.eat(repos=[tmp_path / "services/app", f"{url}@main", f"{url}#v1"])
    assert [member["repo"] for member in both.members] == ["app", "core-main", "core-v1"]


def test_a_diff_in_one_member_reaches_the_others(tenant):
    tenant.write("core/.gitignore", ".venv")
    tenant.write("app/.gitignore", ".venv")
    for member in ("core", "app"):
        tenant.commit(member)
    tenant.eat()
    tenant.write(
        "core/src/core/__init__.py",
        CORE["core/src/core/__init__.py"].replace("return", "return 1 +"),
    )
    result = tenant.open().blast(diff="HEAD")
    assert [row["id"] for row in result.changes] == [PRICE]
    assert BILL in ids(result)


def test_every_ecosystem_crosses_members_and_shares_nothing_else(project):
    tenant = project(
        {
            "lib/pyproject.toml": python_project("acme-money"),
            "lib/acme/money/__init__.py": "def add(): ...",
            "lib/helpers.py": "def stray(): ...",
            "lib/package.json": '{"name": "@acme/money", "main": "dist/index.js"}',
            "lib/src/index.ts": "export function add() {}\ndeclare global { function stray(): void }",
            "lib/go.mod": "module acme.test/money",
            "lib/money.go": "package money\nfunc Add() {}",
            "lib/java/money/Money.java": "package money; public class Money { public static void add() {} }",
            "lib/Cargo.toml": '[package]\nname = "money"',
            "lib/src/lib.rs": "pub fn add() {}",
            "lib/Money.csproj": "<Project/>",
            "lib/Money.cs": "namespace Acme; public class Money { public static void Add() {} }",
            "use/Cargo.toml": '[package]\nname = "till"\n[dependencies]\nmoney = "1"',
            "use/src/main.rs": "fn main() { money::add(); }",
            "use/Use.csproj": '<Project><ItemGroup><PackageReference Include="Money"/></ItemGroup></Project>',
            "use/Main.cs": "Acme.Money.Add();",
            "lib/schema.sql": "CREATE TABLE ledger (id int);",
            "use/pyproject.toml": python_project("acme-use"),
            "use/acme/use.py": "from acme import money\nimport helpers\nmoney.add(); helpers.stray(); q = 'SELECT id FROM ledger'",
            "use/main.ts": "import { add } from '@acme/money'; add(); stray();",
            "use/go.mod": "module acme.test/use\nrequire acme.test/money v1.0.0",
            "use/main.go": 'package main\nimport "acme.test/money"\nfunc main() { money.Add() }',
            "use/Main.java": "class Main { void run() { money.Money.add(); } }",
        }
    )
    tenant.eat(repos=[tenant.root / "lib", tenant.root / "use"])
    assert set(
        tenant.column(
            "SELECT dst FROM adj WHERE repo = 'use' AND (edge_type = 'calls' OR rule = 'bridge')"
        )
    ) == {
        "acme@lib://func/acme.money.add",
        "npm+@acme/money@lib://func/money.index.add",
        "go+acme.test/money@lib://func/money.Add",
        "maven@lib://method/money.Money.add()",
        "cargo+money@lib://func/money.add",
        "nuget+Money@lib://method/Acme.Money.Add()",
        "sql@lib://table/ledger",
    }
    assert tenant.select("SELECT count(*) - count(DISTINCT id) FROM nodes") == [(0,)]


def test_a_tenant_of_nothing_readable_is_refused(project):
    with pytest.raises(graphy.GraphyError, match="none of the repos can be read"):
        project().eat(repos=["no/such", "nor/this"])


def test_installed_copies_are_one_only_if_they_are_alike_and_a_members_files_are_never_a_copy(
    project,
):
    use = "import dep, linked\ndep.f(); linked.f()"
    tenant = project(
        {
            "graphy.toml": 'repos = ["*"]',
            "a/use.py": use,
            "b/use.py": use,
            "b/use.ts": "import { f } from '../lib/index'; f();",
            "lib/src/linked/__init__.py": "def f(): ...",
            "lib/package.json": '{"name": "lib"}',
            "lib/index.ts": "export function f() {}",
        }
    )
    for member in "ab":
        installed = {
            "dep/__init__.py": f"from .{member} import f",
            f"dep/{member}.py": "def f(): ...",
        }
        installed |= {
            "dep/twice.py": "",
            "dep/twice/__init__.py": "",
            "dep-1.0.dist-info/METADATA": "",
        }
        make_environment(
            tenant.root / member / ".venv", installed | {"lib.pth": "../../../../../lib/src"}
        )
    assert tenant.eat().ring_files == 8
    assert calls(tenant) == {
        ("use@a://module/use", "dep@1.0://func/dep.a.f"),
        ("use@b://module/use", "dep@1.0-2://func/dep.b.f"),
        ("use@a://module/use", "linked@lib://func/linked.f"),
        ("use@b://module/use", "linked@lib://func/linked.f"),
        ("npm@b://module/use", "npm+lib@lib://func/lib.index.f"),
    }
    assert tenant.select("SELECT count(*) - count(DISTINCT id) FROM nodes") == [(0,)]
    tenant.write("lib/src/linked/__init__.py", "def g(): ...")
    assert "a/use.py" in tenant.eat().rebound


def test_the_first_copy_of_a_version_stands_for_all(project):
    tenant = project(
        {"graphy.toml": 'repos = ["*"]', "a/a.py": "import dep", "b/b.py": "import dep"}
    )
    for member in "ab":
        make_environment(
            tenant.root / member / ".venv", dependency("1.0") | {"dep/__init__.py": f"{member} = 1"}
        )
    tenant.eat()
    assert tenant.column("SELECT id FROM nodes WHERE origin = 'ring' AND kind = 'var'") == [
        "dep@1.0://var/dep.a"
    ]


def test_namesakes_keep_their_names_while_one_is_missing(project):
    folders = ("x/api", "y/api", "y/x-api", "y/x-api-3")
    tenant = project(
        {f"{folder}/a.py": "" for folder in folders} | {"graphy.toml": 'repos = ["*/*"]'}
    )
    before = [member["repo"] for member in tenant.eat().members]
    assert before == ["x-api", "x-api-2", "x-api-3", "y-api"]
    shutil.rmtree(tenant.root / "y/api")
    assert [member["repo"] for member in tenant.eat().members] == before


def test_the_list_of_members_changes_only_as_the_user_means(project):
    tenant = project(
        {"in/a/a.py": "def f(): ...", "in/a/.git/HEAD": "", "in/b/b.py": "", "in/c/c.py": ""}
    )
    tenant.write("graphy.toml", 'repos = ["in/*"]')
    tenant.eat()
    assert ids(graphy.open(tenant.root / "in/a").hunt("f")) == ["a@a://func/a.f"]
    for settings, cause in (
        ('repos = ["in/*"', "cannot be parsed"),
        ('repos = [1, "file://me:s/e@/x"]', "'file:///x'"),
    ):
        tenant.write("graphy.toml", settings)
        with pytest.raises(graphy.GraphyError, match=cause):
            tenant.eat(force=True)
    tenant.write("graphy.toml", 'repos = ["in/a", "in/b"]')
    with pytest.raises(graphy.GraphyError, match="drop the shards of c;"):
        tenant.eat()
    alone = tenant.json("eat", "in/a", "--force")
    assert [member["repo"] for member in alone["members"]] == ["a"]
    assert "`repos` is not in use" in alone["problems"][0]
    assert [member["repo"] for member in tenant.eat(reset=True).members] == ["a", "b"]


@pytest.mark.parametrize("login", ["token", "me:p@ss", "me:p/ss", "me:p#ss"])
def test_a_url_is_shown_without_its_password(login):
    assert (
        str(remote_of(f"https://{login}@example.invalid:1/a.git?key=k#v1"))
        == "https://example.invalid:1/a.git#v1"
    )
