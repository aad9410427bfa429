"""The `dependencies` view: manifests and lock files, read without installing anything."""

import json

import pytest

import graphy
from lock_samples import PYPROJECT, SAMPLES, npm_lock, uv_lock
from support import make_environment, write_files

CODE = {"app.py": "x = 1\n"}


def side_by_side(change=lambda text: text):
    return CODE | {
        f"{tool}/{path}": change(text)
        for tool, files in SAMPLES.items()
        for path, text in files.items()
    }


def rows(repo, columns):
    repo.eat()
    return repo.select(f"SELECT {columns} FROM dependencies ORDER BY file, line")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_tool_gives_the_direct_and_the_indirect_version_with_their_lines(project, encoding):
    ending = "\n" if encoding == "utf-8" else "\r\n"
    repo, texts = project(CODE), side_by_side()
    for path, text in texts.items():
        repo.write(path, text.replace("\n", ending).encode(encoding))
    found = {tool: set() for tool in SAMPLES}
    for package, declared, locked, scope, file, line in rows(
        repo, "package, declared, locked, scope, file, line"
    ):
        name = package.removeprefix("co:")
        assert name in texts[file].split("\n")[line - 1].lower(), file
        found[file.partition("/")[0]].add((name, bool(declared), locked, scope))
    wanted = {("web", True, "1.2.0", "runtime"), ("wire", False, "3.0.0", "runtime")}
    assert found == dict.fromkeys(SAMPLES, wanted)


def test_a_file_that_is_cut_short_or_of_the_wrong_shape_costs_only_its_own_rows(project):
    for damage in (lambda text: text[: len(text) * 2 // 3], lambda text: "[1, {}]"):
        repo = project(side_by_side(damage) | {"requirements.txt": "sound==1\n"})
        repo.eat()
        done = repo.run("estate", "--sql", "SELECT package FROM dependencies ORDER BY 1")
        assert "sound" in done.stdout
        assert "`dependencies` lacks a file: pipenv/Pipfile" in done.stderr


def test_python_s_scopes_and_what_is_installed(project):
    groups = (
        '[project.optional-dependencies]\nx = ["extra==2"]\n[dependency-groups]\nt = ["lint"]\n'
    )
    lock = uv_lock(app="0 web", web="1.2.0", lint="4 rules", rules="5")
    repo = project(CODE | {"pyproject.toml": PYPROJECT + groups, "uv.lock": lock})
    make_environment(repo.root / ".venv", {"web-1.1.0.dist-info/METADATA": ""})
    assert rows(repo, "ecosystem, package, declared, locked, installed, scope") == [
        ("pypi", "web", "Web>=1", "1.2.0", "1.1.0", "runtime"),
        ("pypi", "extra", "extra==2", "2", None, "optional"),
        ("pypi", "lint", "lint", "4", None, "dev"),
        ("pypi", "rules", None, "5", None, "dev"),
    ]


def test_each_package_of_a_workspace_has_its_own_version(project):
    lock = json.loads(npm_lock(app="0 web", web="2.0.0"))
    lock["packages"]["old"] = {"devDependencies": {"web": "^1", "alias": "npm:web@^2"}}
    lock["packages"]["old/node_modules/web"] = {"version": "1.5.0"}
    lock["packages"]["node_modules/alias"] = {"name": "web", "version": "2.1.0"}
    repo = project(CODE | {
        "package.json": '{"dependencies": {"web": "^2"}}',
        "old/package.json": json.dumps(lock["packages"]["old"], indent=1),
        "apart/package.json": '{"dependencies": {"web": "^2"}}',
        "package-lock.json": json.dumps(lock),
        ".gitignore": "package-lock.json\n",
        "node_modules/web/package.json": '{"version": "2.0.1", "dependencies": {"no": "1"}}',
        "old/node_modules/web/package.json": '{"version": "1.5.0"}',
    })  # fmt: skip
    assert rows(repo, "file, package, locked, installed") == [
        ("apart/package.json", "web", None, "2.0.1"),
        ("old/package.json", "web", "1.5.0", "1.5.0"),
        ("old/package.json", "web", "2.1.0", None),
        ("package.json", "web", "2.0.0", "2.0.1"),
    ]


def test_go_maven_and_gradle_without_lock_files(project):
    def needs(name, rest=""):
        fields = f"<groupId>co</groupId><artifactId>{name}</artifactId>{rest}"
        return f"<dependency>{fields}</dependency>\n"

    parent = "<groupId>co</groupId><artifactId>top</artifactId><version>9</version>"
    managed = needs("web", "<version>${web}</version>")
    repo = project(CODE | {
        "go.mod": "module app\nrequire (\n  example.invalid/a v1.0.0\n"
        "  example.invalid/b v2.0.0 // indirect\n)\n"
        "replace example.invalid/a => example.invalid/fork v1.0.1\n",
        "pom.xml": f"<project>{parent}<properties><web>1.2</web></properties><dependencyManagement>"
        f"<dependencies>{managed}</dependencies></dependencyManagement></project>",
        "m/pom.xml": f"<project><parent>{parent}</parent><dependencies>\n{needs('web')}"
        f"{needs('check', '<version>[1,2)</version><scope>test</scope>')}</dependencies></project>",
        "g/build.gradle": 'def v = "4"\ndependencies {\n  testImplementation "co:a:$v",\n'
        "    'co:b:5'\n  api group: 'co', name: 'c', version: '6'\n}\nimage = 'host:port'\n",
    })  # fmt: skip
    assert rows(repo, "package, declared, locked, scope, line") == [
        ("co:a", "$v", "4", "dev", 3),
        ("co:b", "5", "5", "dev", 4),
        ("co:c", "6", "6", "runtime", 5),
        ("example.invalid/a", "v1.0.0", "v1.0.1", "runtime", 3),
        ("example.invalid/b", None, "v2.0.0", None, 4),
        ("co:top", "9", "9", "build", 1),
        ("co:web", "", "1.2", "runtime", 2),
        ("co:check", "[1,2)", None, "dev", 3),
    ]


def test_an_open_estate_follows_an_edit_of_a_lock_file(project):
    repo = project(CODE | SAMPLES["uv"])
    repo.eat()
    estate, query = repo.open(), "SELECT locked FROM dependencies WHERE package = 'web'"
    assert estate.sql(query).rows == [{"locked": "1.2.0"}]
    repo.write("uv.lock", uv_lock(web="1.3.0"))
    assert estate.sql(query).rows == [{"locked": "1.3.0"}]


def test_a_tenant_says_who_uses_which_version(tmp_path):
    for name, version in (("api", "1.0"), ("jobs", "2.0")):
        write_files(tmp_path / name, {f"{name}.py": "", "requirements.txt": f"web=={version}\n"})
    (tmp_path / "all").mkdir()
    graphy.eat(tmp_path / "all", repos=[str(tmp_path / "api"), str(tmp_path / "jobs")])
    found = graphy.open(tmp_path / "all").sql("SELECT repo, locked, file FROM dependencies")
    assert found.rows == [
        {"repo": "api", "locked": "1.0", "file": "requirements.txt"},
        {"repo": "jobs", "locked": "2.0", "file": "requirements.txt"},
    ]
