"""`eat --provision`, with the real pip and a folder of wheels in place of an index."""

import io
import tarfile

import pytest

import graphy
from lock_samples import uv_lock
from support import make_environment
from wheels import build_wheel


def versions(repo):
    return dict(repo.select("SELECT corpus, version FROM shards WHERE origin = 'ring'"))


def test_declared_dependencies_are_installed_under_the_estate_and_used_from_then_on(
    project, wheels
):
    build_wheel(wheels, "alpha", "1.0", "import beta\n", requires=["beta"])
    for name, version in (("alpha", "2.0"), ("beta", "1.0"), ("undeclared", "1.0")):
        build_wheel(wheels, name, version)
    repo = project({
        "pyproject.toml": '[project]\nname = "app"\ndependencies = ["alpha<2"]\n',
        "app.py": "import alpha, undeclared\n",
    })  # fmt: skip
    repo.commit()
    assert repo.eat().not_installed == ["alpha", "undeclared"]
    summary = repo.run("eat", "--provision").stdout
    assert "the provisioned environment" in summary
    assert "Not installed: undeclared; they were not provisioned" in summary
    assert repo.eat().not_installed == ["undeclared"]
    assert versions(repo) == {"alpha": "1.0", "beta": "1.0"}
    assert repo.git("status", "--porcelain") == ""


def test_every_way_of_declaring_a_dependency_counts(project, wheels):
    declared = {
        "pyproject.toml": """
            [project]
            name = "app"
            optional-dependencies = {all = ["app[web]"], web = ["extra"]}
            [dependency-groups]
            dev = ["grouped", {include-group = "other"}]
            [tool.poetry.dependencies]
            python = "^3.11"
            poetic = "^1.0"
            [tool.poetry.dev-dependencies]
            older = "*"
            [tool.pdm.dev-dependencies]
            test = ["managed"]
            """,
        "requirements-dev.txt": "# tools\r\n-r requirements/base.txt\r\nlisted==1.0  # why\r\n".encode(
            "utf-16"
        ),
        "requirements/base.txt": "included==1.0 \\\n    --hash=sha256:00\nnever ; python_version < '3'\n",
        "one/setup.py": "from setuptools import setup\nNEEDS = ['scripted']\nsetup(install_requires=NEEDS)\n",
        "two/setup.cfg": "[options]\ninstall_requires =\n    configured  # why\n",
    }
    packages = [
        "configured",
        "extra",
        "grouped",
        "included",
        "listed",
        "managed",
        "older",
        "poetic",
        "scripted",
    ]
    for name in packages:
        build_wheel(wheels, name, "1.0")
    build_wheel(wheels, "poetic", "2.0")
    repo = project(declared | {"app.py": f"import {', '.join(packages)}\n"})
    assert repo.eat(provision=True).problems == []
    assert versions(repo) == dict.fromkeys(packages, "1.0")


def test_nothing_is_built_and_what_has_no_wheel_is_named(project, wheels, tmp_path):
    setup = f"import setuptools\nopen({str(tmp_path / 'ran')!r}, 'w')\n".encode()
    with tarfile.open(wheels / "source_only-1.0.tar.gz", "w:gz") as sdist:
        entry = tarfile.TarInfo("source_only-1.0/setup.py")
        entry.size = len(setup)
        sdist.addfile(entry, io.BytesIO(setup))
    build_wheel(wheels, "alpha", "1.0")
    repo = project({"local/setup.py": setup, "app.py": "import alpha, source_only\n"})
    repo.write(
        "requirements.txt",
        f"alpha\nsource_only\n./local\n-e ./local\nlocal @ {repo.root.as_uri()}/local\n",
    )
    problems = "\n".join(repo.eat(provision=True).problems)
    assert versions(repo) == {"alpha": "1.0"}
    assert "source_only was not installed" in problems
    assert "./local" in problems
    assert not (tmp_path / "ran").exists()


def test_provisioned_packages_fill_the_gaps_of_the_repo_s_environment(project, wheels):
    for name in ("alpha", "beta"):
        build_wheel(wheels, name, "2.0")
    repo = project({"requirements.txt": "alpha\nbeta\n", "app.py": "import alpha, beta\n"})
    make_environment(
        repo.root / ".venv", {"alpha/__init__.py": "", "alpha-1.0.dist-info/RECORD": ""}
    )
    repo.eat(provision=True)
    assert versions(repo) == {"alpha": "1.0", "beta": "2.0"}


def test_when_nothing_can_be_installed_the_estate_stays_as_it_was(project, wheels):
    repo = project({"requirements.txt": "alpha\n", "app.py": "import alpha\n"})
    repo.eat()
    with pytest.raises(graphy.GraphyError, match="alpha") as refusal:
        repo.eat(provision=True)
    assert refusal.value.code == "provision-failed"
    assert repo.open().check().ok


def test_a_repo_that_declares_nothing_is_told_so(project):
    (problem,) = project({"app.py": "import alpha\n"}).eat(provision=True).problems
    assert "no Python dependencies are declared" in problem


def test_without_a_terminal_each_step_is_a_line(project, wheels):
    build_wheel(wheels, "alpha", "1.0")
    repo = project({"requirements.txt": "alpha\n", "app.py": "import alpha\n"})
    steps = repo.run("eat", "--provision").stderr.splitlines()
    assert steps[-3:] == ["graphy: pip is installing alpha", "graphy: reading", "graphy: binding"]
    assert repo.run("eat").stderr == ""


def test_the_locked_versions_are_installed_and_the_exceptions_are_named(project, wheels):
    for version in ("1.0", "2.0"):
        build_wheel(wheels, "alpha", version, "import beta\n", requires=["beta"])
        for name in ("beta", "gone", "outgrown", "forked"):
            build_wheel(wheels, name, version)
    lock = uv_lock(alpha="1.0 beta", gone="0.5", beta="1.0", outgrown="1.0")
    lock += '[[package]]\nname = "forked"\nversion = "1.0"\n'
    lock += 'source = { git = "https://example.invalid/x" }\n'
    repo = project({
        "pyproject.toml": '[project]\ndependencies = ["alpha", "gone", "outgrown>1", "forked"]\n',
        "uv.lock": lock,
        "app.py": "import alpha\n",
    })  # fmt: skip
    assert repo.eat(provision=True).problems == [
        "not installed as uv.lock has it: forked 2.0 (locked: a path or a URL), "
        "gone 2.0 (locked: 0.5), outgrown 2.0 (locked: 1.0)"
    ]
    assert versions(repo) == {"alpha": "1.0", "beta": "1.0"}


def test_nothing_but_a_name_and_a_version_passes_from_a_lock_file_to_pip(project, wheels):
    build_wheel(wheels, "alpha", "1.0")
    build_wheel(wheels, "beta", "1.0")
    entries = {"alpha": "1.0", "beta": "1.0\\n--bad-option", "--bad-option": "1.0"}
    lock = "".join(f'[[packages]]\nname = "{n}"\nversion = "{v}"\n' for n, v in entries.items())
    repo = project({"pylock.toml": lock, "app.py": "import alpha, beta\n"})
    assert repo.eat(provision=True).not_installed == ["beta"]
