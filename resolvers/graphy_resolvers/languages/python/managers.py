"""The environment that uv, Poetry, PDM, pipenv, Hatch, conda, pixi or pyenv made for a project.

Each tool's rule is followed on the disk, and only where the project has that tool's files.
Whatever is looked at is watched, so making the environment later is a change.
"""

from __future__ import annotations

import base64
import hashlib
import ntpath
import posixpath
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graphy_resolvers.kits.documents import Unparsable, parse_yaml, string
from graphy_resolvers.languages.python.prefixes import newest_first, site_packages_of
from graphy_resolvers.plugins.environments import Machine

_system_paths = ntpath if sys.platform == "win32" else posixpath
_USUAL_NAMES = (".venv", "venv")
_OTHER_NAME = re.compile(r"(?:.*[-_.])?(?:v|virtual)?env(?:[-_.\d].*)?|\.conda")
_PROJECT_FILES = frozenset({"Pipfile", "pyproject.toml", "requirements.txt", "setup.py"})
_CONDA_FILES = ("environment.yml", "environment.yaml")
_CONDA_ROOTS = (
    ".conda",
    "miniforge3",
    "miniconda3",
    "anaconda3",
    "micromamba",
    ".local/share/mamba",
)


class Installation(NamedTuple):
    site_packages: list[str]
    description: str


class Managers:
    def __init__(self, disk: Machine, variables: Mapping[str, str], active: Sequence[str]) -> None:
        self._disk, self._variables, self._active = disk, variables, active
        self._home = variables.get("HOME", "")

    def installation(self, folder: str) -> Installation | None:
        """Of several that belong to the folder, the activated one, else the first."""
        first = None
        for each in self._installations(folder):
            if not self._active or self._disk.resolve(each.site_packages[0]) == self._active[0]:
                return each
            first = first or each
        return first

    def _installations(self, folder: str) -> Iterator[Installation]:
        for prefix in self._prefixes(folder):
            if site_packages := site_packages_of(self._disk, prefix, self._home):
                yield Installation(site_packages, _described(prefix, folder))
        local = posixpath.join(folder, "__pypackages__")  # PDM without a virtual environment
        if "__pypackages__" in self._disk.entries(folder):
            for version in newest_first(self._folders_in(local)):
                yield Installation([f"{local}/{version}/lib"], _described(local, folder))

    def _prefixes(self, folder: str) -> Iterator[str]:
        names = self._disk.entries(folder)
        is_uv_project = "uv.lock" in names or (not folder and "pyproject.toml" in names)
        if is_uv_project and (chosen := self._variables.get("UV_PROJECT_ENVIRONMENT")):
            yield self._path(folder, chosen)
        if ".pdm-python" in names:
            yield from self._of_pdm(folder)
        yield from (posixpath.join(folder, name) for name in _USUAL_NAMES if names.get(name))
        if names.get(".venv") is False:  # for pipenv, a file that holds a path or a name
            written = self._first_line(folder, ".venv")
            yield from (self._path(each, written) for each in (folder, *self._workon_homes()))
        if ".pixi" in names:
            environments = posixpath.join(folder, ".pixi/envs")
            for name in sorted(self._folders_in(environments), key=lambda name: name != "default"):
                yield f"{environments}/{name}"
        if "pyproject.toml" in names:
            yield from self._of_poetry(folder)
            yield from self._of_hatch(folder)
        if not _PROJECT_FILES.isdisjoint(names):
            yield from self._of_pipenv(folder)
        for file in _CONDA_FILES:
            if file in names:
                yield from self._of_conda(folder, file)
        if ".python-version" in names:
            yield from self._of_pyenv(folder)
        # `venv-docs` may be for one job only, so it never displaces what the user has activated.
        for name in sorted(filter(_OTHER_NAME.fullmatch, names)):
            prefix = posixpath.join(folder, name)
            may_choose = not self._active or self._active[0].startswith(f"{prefix}/")
            if names[name] and may_choose and self._is_environment(prefix):
                yield prefix

    def _of_pdm(self, folder: str) -> Iterator[str]:
        # The interpreter is a link out of its environment, so it is not followed.
        programs = posixpath.dirname(self._first_line(folder, ".pdm-python").replace("\\", "/"))
        for prefix in (posixpath.dirname(programs), programs):
            if prefix and self._is_environment(prefix := self._path(folder, prefix)):
                yield prefix

    def _of_poetry(self, folder: str) -> Iterator[str]:
        """Such as `~/.cache/pypoetry/virtualenvs/shop-Xk3_9aQz-py3.12`."""
        project = self._toml(posixpath.join(folder, "pyproject.toml"))
        name = _text(project, "project", "name") or _text(project, "tool", "poetry", "name")
        name = re.sub(r"[-_.]+", "-", name or "non-package-mode").lower()
        stem = f"{name[:42]}-{_short_hash(_system_paths.normcase(self._disk.real(folder)))}"
        for store in self._poetry_stores(folder):
            made = [each for each in self._folders_in(store) if each.startswith(f"{stem}-py")]
            if made and (minor := _text(self._toml(f"{store}/envs.toml"), stem, "minor")):
                yield f"{store}/{stem}-py{minor}"
            yield from (f"{store}/{each}" for each in newest_first(made))

    def _poetry_stores(self, folder: str) -> list[str]:
        homes = self._user_folders("POETRY_CONFIG_DIR", "XDG_CONFIG_HOME", ".config", "pypoetry")
        files = [posixpath.join(folder, "poetry.toml"), *(f"{each}/config.toml" for each in homes)]
        settings = [self._toml(file) for file in files]

        def setting(variable: str, *keys: str) -> str:
            values = [self._variables.get(variable, ""), *(_text(each, *keys) for each in settings)]
            return next(filter(None, values), "")

        if cache := setting("POETRY_CACHE_DIR", "cache-dir"):
            caches = [cache]
        else:
            caches = [f"{self._variables.get('XDG_CACHE_HOME', '~/.cache')}/pypoetry"]
            if sys.platform == "darwin":
                caches.append("~/Library/Caches/pypoetry")
            if windows := self._variables.get("LOCALAPPDATA"):
                caches.append(f"{windows}/pypoetry/Cache")
        store = setting("POETRY_VIRTUALENVS_PATH", "virtualenvs", "path")
        store = (store or "{cache-dir}/virtualenvs").replace(
            "{project-dir}", self._disk.real(folder)
        )
        return [self._path(folder, store.replace("{cache-dir}", cache)) for cache in caches]

    def _of_hatch(self, folder: str) -> Iterator[str]:
        """Such as `~/.local/share/hatch/env/virtual/shop/Xk3_9aQz/shop`."""
        name = _text(self._toml(posixpath.join(folder, "pyproject.toml")), "project", "name")
        name = re.sub(r"[-_.]+", "-", name).lower()
        if not name:
            return
        real = self._disk.real(folder)
        for data in self._user_folders("HATCH_DATA_DIR", "XDG_DATA_HOME", ".local/share", "hatch"):
            for path in dict.fromkeys((real, real.casefold())):  # the latter on macOS and Windows
                yield f"{data}/env/virtual/{name}/{_short_hash(path)}/{name}"

    def _of_pipenv(self, folder: str) -> Iterator[str]:
        """Like virtualenvwrapper, it writes the project's path into the environment."""
        for store in self._workon_homes():
            for name in self._folders_in(store):
                project = self._first_line(f"{store}/{name}", ".project")
                if _system_paths.isabs(project) and self._disk.resolve(project) == (folder or "."):
                    yield f"{store}/{name}"

    def _workon_homes(self) -> list[str]:
        data = self._variables.get("XDG_DATA_HOME", "~/.local/share")
        chosen = self._variables.get("WORKON_HOME")
        stores = [chosen] if chosen else [f"{data}/virtualenvs", "~/.virtualenvs"]
        return [self._path("", store) for store in stores]

    def _of_conda(self, folder: str, file: str) -> Iterator[str]:
        try:
            fields = parse_yaml(self._disk.text(posixpath.join(folder, file)) or "")
        except Unparsable:  # conda could not have made an environment from it
            return
        if name := string(fields, "name"):
            stores = self._variables.get("CONDA_ENVS_PATH", "").split(_system_paths.pathsep)
            if root := self._variables.get("MAMBA_ROOT_PREFIX"):
                stores.append(f"{root}/envs")
            yield from (self._path(store, name) for store in stores if store)
            registered = self._disk.text(f"{self._home}/.conda/environments.txt") or ""
            for prefix in registered.replace("\\", "/").splitlines():
                if posixpath.basename(prefix) == name:
                    yield self._path("", prefix)
            yield from (self._path("", f"~/{root}/envs/{name}") for root in _CONDA_ROOTS)
        if prefix := string(fields, "prefix"):
            yield self._path(folder, prefix)

    def _of_pyenv(self, folder: str) -> Iterator[str]:
        """A plain version is shared by many projects. Only a virtual environment is this one's."""
        root = self._variables.get("PYENV_ROOT", "~/.pyenv")
        prefix = self._path("", f"{root}/versions/{self._first_line(folder, '.python-version')}")
        if "pyvenv.cfg" in self._disk.entries(prefix):
            yield prefix

    def _user_folders(self, variable: str, xdg: str, usual: str, tool: str) -> list[str]:
        """Where a tool keeps its settings or its data, on any system."""
        if chosen := self._variables.get(variable):
            return [self._path("", chosen)]
        bases = [self._variables.get(xdg, f"~/{usual}")]
        if sys.platform == "darwin":
            bases.append("~/Library/Application Support")
        bases += filter(None, map(self._variables.get, ("APPDATA", "LOCALAPPDATA")))
        return [self._path("", f"{base}/{tool}") for base in bases]

    def _path(self, folder: str, written: str) -> str:
        written = written.replace("\\", "/")
        if written.startswith("~/"):
            written = self._home + written[1:]
        return self._disk.resolve(_system_paths.join(folder, written))

    def _is_environment(self, prefix: str) -> bool:
        return not {"pyvenv.cfg", "conda-meta"}.isdisjoint(self._disk.entries(prefix))

    def _folders_in(self, folder: str) -> list[str]:
        return [name for name, is_folder in self._disk.entries(folder).items() if is_folder]

    def _first_line(self, folder: str, name: str) -> str:
        text = self._disk.text(posixpath.join(folder, name)) or ""
        return text.strip().partition("\n")[0].strip()

    def _toml(self, path: str) -> dict[str, Any]:
        try:
            return tomllib.loads(self._disk.text(path) or "")
        except (ValueError, RecursionError):  # the locator reports a broken project file
            return {}


def _described(prefix: str, folder: str) -> str:
    if not _system_paths.isabs(prefix):
        return f"the repo's {prefix}"
    return f"the environment of {folder or 'the repo'} ({prefix})"


def _short_hash(path: str) -> str:
    return base64.urlsafe_b64encode(
        hashlib.sha256(path.encode(errors="surrogateescape")).digest()
    ).decode()[:8]


def _text(table: Any, *keys: str) -> str:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, str) else ""
