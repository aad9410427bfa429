"""Each project's own Python environment, laid out as its tool does it, and what is said without one."""

import base64
import hashlib
import os
from pathlib import Path

import pytest

import agent
from support import make_environment, write_files

APP = "import dep\ndef main():\n    dep.work()\n"
PROJECT = '[project]\nname = "My_Shop"\ndependencies = ["dep"]\n'


def dep(version, source="def work(): ...\n"):
    return {"dep/__init__.py": source, f"dep-{version}.dist-info/RECORD": "dep/__init__.py,,\n"}


def versions(repo):
    """Of what each of the repo's files calls."""
    return dict(
        repo.select("""SELECT a.file, s.version FROM adj a JOIN nodes n ON n.id = a.dst
            JOIN shards s ON s.corpus = n.corpus WHERE a.origin = 'own' AND edge_type = 'calls'""")
    )


def calls(repo):
    return repo.column(
        "SELECT dst FROM adj WHERE origin = 'own' AND edge_type = 'calls' ORDER BY 1"
    )


@pytest.fixture
def nothing_activated(monkeypatch):
    for name in (
        "VIRTUAL_ENV",
        "PYENV_ROOT",
        "MAMBA_ROOT_PREFIX",
        "UV_PROJECT_ENVIRONMENT",
        "WORKON_HOME",
    ):
        monkeypatch.delenv(name, raising=False)


# The tool's files, its variables, and where it makes the environment.
LAYOUTS = {
    "uv": ({}, {}, "{project}/.venv"),
    "uv elsewhere": ({"uv.lock": ""}, {"UV_PROJECT_ENVIRONMENT": "{home}/e"}, "{home}/e"),
    "uv renamed": ({"uv.lock": ""}, {"UV_PROJECT_ENVIRONMENT": "py"}, "{project}/py"),
    "env": ({}, {}, "{project}/env"),
    "pixi": ({}, {}, "{project}/.pixi/envs/default"),
    "pdm": ({".pdm-python": "{home}/pdm/e/bin/python"}, {}, "{home}/pdm/e"),
    "poetry": ({}, {}, "{home}/.cache/pypoetry/virtualenvs/my-shop-{hash}-py3.12"),
    "poetry.toml": (
        {"poetry.toml": 'virtualenvs.path = "~/v"'},
        {},
        "{home}/v/my-shop-{hash}-py3.9",
    ),
    "hatch": ({}, {}, "{home}/.local/share/hatch/env/virtual/my-shop/{hash}/my-shop"),
    "pipenv": ({"{home}/w/any/.project": "{project}"}, {"WORKON_HOME": "{home}/w"}, "{home}/w/any"),
    "conda": (
        {
            "environment.yml": "name: 'lab' # ours\r\n",
            "{home}/.conda/environments.txt": "{home}/c/envs/lab",
        },
        {},
        "{home}/c/envs/lab",
    ),
    "pyenv": ({".python-version": "lab\n"}, {}, "{home}/.pyenv/versions/lab"),
}


@pytest.mark.parametrize("tool", LAYOUTS)
def test_an_environment_is_found_once_its_tool_has_made_it(
    project, monkeypatch, nothing_activated, tool
):
    files, variables, prefix = LAYOUTS[tool]
    repo = project({"backend/pyproject.toml": PROJECT, "backend/app.py": APP})
    folder = repo.root / "backend"
    digest = base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(folder)).digest())[:8].decode()
    places = {"home": Path.home(), "project": folder, "hash": digest}
    write_files(
        folder, {path.format(**places): text.format(**places) for path, text in files.items()}
    )
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(**places))
    assert repo.eat().not_installed == ["dep"]
    for name in variables:
        monkeypatch.delenv(name)
    make_environment(prefix.format(**places), dep("1.0"))
    assert versions(repo) == {"backend/app.py": "1.0"}
    assert repo.open().blast("main").blind_spots == []


def test_each_project_binds_to_its_own_environment_and_one_version_is_kept_once(project):
    wanted = {"api": "1.0", "jobs": "2.0", "web": "1.0"}
    repo = project({f"{name}/{name}_app.py": APP for name in wanted})
    for name, version in wanted.items():
        files = dep(version, "from .core import work\n")
        files["dep/core.py"] = "import deep\ndef work(): deep.run()\n"
        files |= {"deep.py": "def run(): ...\n", f"deep-{version}.dist-info/RECORD": ""}
        make_environment(repo.root / name / ".venv", files)
    assert repo.eat().dependencies == ["deep", "deep@2.0", "dep", "dep@2.0"]
    assert versions(repo) == {f"{name}/{name}_app.py": version for name, version in wanted.items()}
    assert "deep@2.0://func/deep.run" in [
        row["id"] for row in repo.open().descend("jobs_app.main").rows
    ]
    (repo.root / "jobs/.venv").rename(repo.root / "jobs/venv")
    repo.remove("api/api_app.py")
    repo.eat()
    assert repo.rows() == repo.rows_from_scratch()


def test_of_a_project_s_environments_the_activated_one_is_taken(project, monkeypatch):
    repo = project({"app.py": APP})
    for name, version in (("a", "0.1"), ("default", "1.0"), ("test", "2.0")):
        make_environment(repo.root / ".pixi/envs" / name, dep(version))
    repo.eat()
    assert versions(repo) == {"app.py": "1.0"}
    monkeypatch.setenv("VIRTUAL_ENV", str(repo.root / ".pixi/envs/test"))
    repo.eat()
    assert versions(repo) == {"app.py": "2.0"}


def test_a_loose_script_borrows_the_only_environment_and_another_project_does_not(
    project, nothing_activated
):
    repo = project({"backend/app.py": APP, "scripts/seed.py": APP})
    make_environment(repo.root / "backend/.venv", dep("1.0"))
    assert repo.eat().blind_spots == []
    assert versions(repo) == {"backend/app.py": "1.0", "scripts/seed.py": "1.0"}
    repo.write("scripts/requirements.txt", "dep==2\n")
    assert [spot["example"] for spot in repo.eat().blind_spots] == ["dep in scripts/seed.py"]


def test_a_venv_that_sees_debian_s_system_packages(project, tmp_path):
    write_files(tmp_path / "usr/lib/python3/dist-packages", dep("1.0"))
    repo = project({"app.py": APP})
    make_environment(repo.root / ".venv")
    repo.write(
        ".venv/pyvenv.cfg", f"home = {tmp_path}/usr/bin\ninclude-system-site-packages = true\n"
    )
    repo.eat()
    assert versions(repo) == {"app.py": "1.0"}


def test_every_answer_says_that_graphy_s_own_environment_stands_in(project, nothing_activated):
    repo = project({
        "app.py": "import absent, iniconfig, os\ndef main():\n    helper()\ndef helper(): ...\n",
        "web/page.ts": "export function render() {}\n",
        "graphy.toml": '[[rules]]\nname = "low"\nforbid = {from = "app", to = "socket"}\n',
    })  # fmt: skip
    spot = {"reason": "fallback-environment", "count": 2, "example": "absent in app.py"}
    for command in (
        "eat", "eat", "blast helper", "blast helper --tests", "descend app.main", "walk app.main helper",
        "walk helper app.main", "explain helper", "health", "check",
    ):  # fmt: skip
        assert repo.json(*command.split())["blind_spots"] == [spot], command
        assert repo.run(*command.split()).stdout.count("Blind spot: ") == 1, command
    assert "Blind spot: " in repo.run("blast", "helper", "--format", "args").stderr
    assert "Blind spot: " in repo.run("blast", "helper", "--format", "markdown").stdout
    assert repo.json("blast", "render")["blind_spots"] == []
    with agent.connected(repo.root) as client:
        assert "Blind spot: " in client.ask("blast", symbol="helper")

    repo.write("app.py", "import os\ndef helper(): ...\n")
    assert repo.json("blast", "helper")["blind_spots"] == []


def test_a_member_of_a_tenant_that_has_no_environment_is_a_blind_spot(project, nothing_activated):
    repo = project({"api/api_app.py": APP, "jobs/jobs_app.py": APP})
    make_environment(repo.root / "api/.venv", dep("1.0"))
    result = repo.eat(repos=[repo.root / "api", repo.root / "jobs"])
    assert [spot["example"] for spot in result.blind_spots] == ["dep in jobs/jobs_app.py"]


@pytest.mark.parametrize(
    ("file", "text", "folder"),
    [
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {shop = "lib"}\n', "lib"),
        ("setup.cfg", "[options]\npackage_dir =\n    shop = src\n", "src"),
        ("setup.py", "import setuptools\nsetuptools.setup(package_dir={'shop': 'a/b'})\n", "a/b"),
    ],
)
def test_a_package_has_the_name_that_its_project_gives_its_folder(project, file, text, folder):
    repo = project({
        file: text,
        f"{folder}/__init__.py": "",
        f"{folder}/cart.py": "def total(): ...\n",
        "tests/test_cart.py": "from shop.cart import total\ntotal()\n",
    })  # fmt: skip
    repo.eat()
    assert calls(repo) == ["shop://func/shop.cart.total"]


def test_a_subpackage_may_be_mapped_to_a_folder_too(project):
    repo = project({
        "pyproject.toml": '[tool.setuptools]\npackage-dir = {"shop.extra" = "plugins"}\n',
        "shop/__init__.py": "",
        "plugins/__init__.py": "def hook(): ...\n",
        "app.py": "from shop import extra\nextra.hook()\n",
    })  # fmt: skip
    repo.eat()
    assert calls(repo) == ["shop://func/shop.extra.hook"]


def test_an_editable_finder_may_give_a_folder_of_the_repo_another_name(project, install):
    repo = project(
        {"lib/__init__.py": "def total(): ...\n", "app.py": "import shop\nshop.total()\n"}
    )
    install({"__editable___shop_1_0_finder.py": f"MAPPING = {{'shop': '{repo.root}/lib'}}\n"})
    assert repo.eat().dependencies == []
    assert calls(repo) == ["lib://func/lib.total"]


def test_a_package_that_extends_its_path_has_portions_elsewhere(project, install, tmp_path):
    extended = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)\n"
    write_files(
        tmp_path / "other", {"acme/__init__.py": extended, "acme/mail.py": "def send(): ...\n"}
    )
    install({"acme/__init__.py": extended, "acme/auth.py": "def login(): ...\n"})
    install({"other.pth": str(tmp_path / "other")})
    repo = project({
        "acme/__init__.py": "",
        "acme/web.py": "def view(): ...\n",
        "pay/src/acme/__init__.py": extended,
        "pay/src/acme/pay.py": "def charge(): ...\n",
        "pay/pyproject.toml": "",
        "app.py": "from acme import auth, mail, pay, web\nauth.login(), mail.send(), pay.charge(), web.view()\n",
    })  # fmt: skip
    repo.eat()
    assert len(calls(repo)) == 1
    repo.write("acme/__init__.py", extended)
    assert {id.rpartition(".")[2] for id in calls(repo)} == {"login", "send", "charge", "view"}
