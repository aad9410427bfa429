"""Python's manifests and lock files, and what an environment says of the same packages."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.folders import below
from graphy_resolvers.languages.python import locks, requirements
from graphy_resolvers.languages.python.ecosystem import likely_packages
from graphy_resolvers.languages.python.installed import Environment
from graphy_resolvers.languages.python.projects import import_name
from graphy_resolvers.languages.python.requirements import is_for_developers, name_in, normalized
from graphy_resolvers.plugins.inventory import Dependency, Installation, Inventory
from graphy_resolvers.plugins.listings import Demand, Listing, Required

# Of the lock files in one folder, the first counts.
_READERS: dict[str, Callable[[str, str], Listing]] = {
    "uv.lock": locks.read_uv,
    "poetry.lock": locks.read_poetry,
    "pdm.lock": locks.read_pdm,
    "Pipfile.lock": locks.read_pipfile_lock,
    "pylock*.toml": locks.read_pylock,
    "pyproject.toml": requirements.read_pyproject,
    "Pipfile": requirements.read_pipfile,
    "setup.*": requirements.read_setup,
    "*": requirements.read_requirements,
}
_REQUIRES = re.compile(r"^Requires-Dist: (.*)", re.MULTILINE)
_EXTRA = re.compile(r"""extra\s*==\s*["']([^"']+)""")
_GROUP_OF_PLUGINS = re.compile(r"^\[(pytest(?=11)|[\w-]+)", re.MULTILINE)
# Runners and builders; then what libraries load if it is there, or when a setting names it.
_ACTING_UNASKED = """
    pytest pytest-* nose* coverage tox tox-* nox hypothesis pip setuptools* wheel hatch* cython
    psycopg* asyncpg pg8000 mysql* pymysql aiomysql asyncmy aiosqlite pyodbc oracledb cx-oracle
    redis hiredis pymemcache pylibmc amqp gevent eventlet greenlet uvloop httptools h2 websockets
    brotli* zstandard chardet charset-normalizer pysocks socksio simplejson ujson orjson msgpack
    lxml html5lib openpyxl xlrd xlsxwriter pyarrow numexpr bottleneck s3fs gcsfs tzdata pytz
    python-multipart email-validator python-dotenv itsdangerous jinja2 pillow bcrypt argon2-cffi
    cryptography pyopenssl
""".split()  # noqa: SIM905


class _Installation(Installation):
    def __init__(self, disk: Disk, site_packages: Sequence[str]) -> None:
        self._disk = disk
        self._sites = site_packages
        self._records: dict[str, str] = {}  # each distribution's folder of metadata
        for site in site_packages:
            for entry in disk.entries(site):
                if entry.endswith((".dist-info", ".egg-info")):
                    name = posixpath.splitext(entry)[0].partition("-")[0]
                    self._records.setdefault(normalized(name), f"{site}/{entry}")

    def version_of(self, package: str, locked: str) -> str:
        stem = posixpath.splitext(posixpath.basename(self._records.get(package, "")))[0]
        return stem.partition("-")[2].partition("-")[0]

    def needs(self) -> Mapping[str, set[str]]:
        needs = {
            name: set(self._required_by(folder))
            for name, folder in self._records.items()
            if folder.endswith(".dist-info")
        }
        for name, folder in self._records.items():
            entry_points = self._disk.text(f"{folder}/entry_points.txt") or ""
            for host in needs.keys() & map(normalized, _GROUP_OF_PLUGINS.findall(entry_points)):
                needs[host].add(name)
        return needs

    def _required_by(self, folder: str) -> Iterator[str]:
        for requirement in _REQUIRES.findall(self._disk.text(f"{folder}/METADATA") or ""):
            extra = _EXTRA.search(requirement)
            if not extra or not is_for_developers(extra[1]):
                yield name_in(requirement.strip())

    @cached_property
    def _environment(self) -> Environment:
        return Environment(self._disk, self._sites)

    def imported_as(self, package: str) -> set[str]:
        name = import_name(package)
        return set(self._environment.provided.get(name) or likely_packages(name))


class _PyPI(Inventory):
    ecosystem = "pypi"

    def read(self, path: str, text: str, disk: Disk) -> Listing:
        return _READERS[_pattern_of(path)](path, text)

    def in_order(self, locks: Sequence[Listing], manifest: Listing, disk: Disk) -> list[Listing]:
        def rank(lock: Listing) -> tuple[bool, int, int]:
            is_compiled_from_it = lock.file == manifest.file.removesuffix(".in") + ".txt"
            position = list(_READERS).index(_pattern_of(lock.file))
            return not is_compiled_from_it, position, len(lock.file)

        return sorted(locks, key=rank)

    def versions_in(self, lock: Listing, manifest: Listing, required: Required) -> Sequence[str]:
        if manifest.file.endswith(".txt") and required.pinned and lock is not manifest:
            return ()  # pip installs that list as it is
        member = below(lock.folder, manifest.folder)
        if member and member not in lock.members:
            return ()
        if lock is manifest and required.pinned:
            return [required.pinned]
        is_for_one_fork = member and len(lock.members) > 1
        pin = lock.chosen.get(Demand(member, required.package))
        if pin and pin.version and is_for_one_fork:
            return [pin.version]
        return lock.versions_of(required.package)

    def dependencies(self, disk: Disk, listings: Sequence[Listing]) -> list[Dependency]:
        """A compiled list repeats the requirements of what it was compiled from."""
        by_hand = {
            (listing.folder, each.package)
            for listing in listings
            if not listing.locked
            for each in listing.required
        }

        def without_repeats(lock: Listing) -> Listing:
            kept = [each for each in lock.required if (lock.folder, each.package) not in by_hand]
            return replace(lock, required=kept)

        distinct = [without_repeats(each) if each.locked else each for each in listings]
        return super().dependencies(disk, distinct)

    def installation(self, disk: Disk, folder: str, environment: Sequence[str]) -> Installation:
        return _Installation(disk, environment)

    def is_traceable(self, disk: Disk, folder: str) -> bool:
        return True

    def acts_unasked(self, package: str) -> bool:
        return any(fnmatchcase(package, pattern) for pattern in _ACTING_UNASKED)


def _pattern_of(path: str) -> str:
    return next(each for each in _READERS if fnmatchcase(posixpath.basename(path), each))


INVENTORY = _PyPI()
