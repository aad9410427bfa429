"""Each setting, with an answer that shows whether it is obeyed."""

import os
from unittest import mock

from support import Repo

_FILES = {
    "a/__init__.py": "import dep, os\n",
    "b/__init__.py": "",
    "tests/test_a.py": "def test_a(): ...\n",
    ".gitignore": "env/\n",
    "env/dep.py": "",
}
_RULE = 'rules = [{ name = "pure", forbid = { from = "a", to = "os" } }]'


def _has_file(repo, name):
    return any(file.endswith(name) for file in repo.column("SELECT file FROM files"))


def _writes_baseline(repo):
    repo.open().check(update_baseline=True)
    return (repo.root / "accepted.txt").exists()


def _ignores_data(repo):
    repo.write("a/prices.csv", "1\n")
    return not repo.open().tests(diff="HEAD").run_all


_IS_OBEYED = {
    'site-packages = ["env"]': lambda repo: _has_file(repo, "dep.py"),
    'site-packages = ["env"]\nring = "none"': lambda repo: not _has_file(repo, "dep.py"),
    'packages = ["a"]': lambda repo: not _has_file(repo, "b/__init__.py"),
    'repos = ["a", { path = "b" }]': lambda repo: len(repo.eat().members) == 2,
    _RULE: lambda repo: not repo.open().check().ok,
    f'baseline = "accepted.txt"\n{_RULE}': _writes_baseline,
    'untested = ["*.csv"]': _ignores_data,
    "history-depth = 1": lambda repo: repo.open().history().commits == 1,
}


def in_effect(folder):
    found = []
    for number, (setting, is_obeyed) in enumerate(_IS_OBEYED.items()):
        if is_obeyed(_eaten(folder / str(number), {"graphy.toml": setting})):
            found.append(setting)
    repo = _eaten(folder / "shared", {"pyproject.toml": '[tool.graphy]\npackages = ["a"]'})
    if not _has_file(repo, "b/__init__.py"):
        found.append("[tool.graphy] in pyproject.toml")
    if not _has_file(_eaten(folder / "ignoring", {".graphyignore": "b/"}), "b/__init__.py"):
        found.append(".graphyignore")
    with mock.patch.dict(os.environ, GRAPHY_HOME=str(folder / "elsewhere"), GRAPHY_CACHE_MB="7"):
        (cache,) = repo.json("cache")["rows"]
    if "elsewhere" in cache["path"]:
        found.append("GRAPHY_HOME")
    if cache["cap"] // 1_000_000 == 7:
        found.append("GRAPHY_CACHE_MB")
    return found


def _eaten(root, settings):
    repo = Repo(root, _FILES | settings)
    repo.commit()
    repo.commit()
    repo.eat()
    return repo
