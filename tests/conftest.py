"""Every test has its own home folder, its own cache, and an empty active Python environment."""

import os

import pytest

import samples
from support import Repo, make_environment, write_files

_GIT_SETTINGS = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"


def isolate(patch, folder):
    for name in list(os.environ):
        if name.startswith(("GIT_", "GRAPHY_", "XDG_", "CONDA_", "PIP_")) or name in (
            "NO_COLOR",
            "FORCE_COLOR",
        ):
            patch.delenv(name)
    write_files(folder, {"home/.gitconfig": _GIT_SETTINGS})
    settings = {
        "HOME": folder / "home",
        "USERPROFILE": folder / "home",
        "GRAPHY_HOME": folder / "graphy-home",
        "VIRTUAL_ENV": folder / "active",
        "GIT_CONFIG_NOSYSTEM": 1,
        "GIT_CEILING_DIRECTORIES": folder.parent,
        "PIP_NO_INDEX": 1,
        "PIP_CONFIG_FILE": os.devnull,
    }
    for name, value in settings.items():
        patch.setenv(name, str(value))
    return make_environment(folder / "active")


@pytest.fixture(scope="session", autouse=True)
def _isolated_session(tmp_path_factory):
    """For fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, tmp_path_factory.mktemp("session"))
        yield


@pytest.fixture(autouse=True)
def active_site_packages(monkeypatch, tmp_path_factory):
    """The active environment's site-packages, which starts empty."""
    return isolate(monkeypatch, tmp_path_factory.mktemp("user"))


@pytest.fixture
def install(active_site_packages):
    """`install({path: text})` puts files in the active environment."""
    return lambda files: write_files(active_site_packages, files)


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """The folder that pip takes for its index."""
    folder = tmp_path / "wheels"
    folder.mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


@pytest.fixture
def project(tmp_path):
    """`project({path: text})` makes a repo, not yet eaten. A second one needs a `name`."""
    return lambda files=None, name="repo": Repo(tmp_path / name, files)


@pytest.fixture(scope="session")
def shop(tmp_path_factory, _isolated_session):
    """The sample shop, eaten with its dependencies. Tests share it, so none may change it."""
    folder = tmp_path_factory.mktemp("sample")
    repo = Repo(folder / "shop", samples.SHOP)
    repo.eat(site_packages=make_environment(folder / "env", samples.INSTALLED))
    return repo
