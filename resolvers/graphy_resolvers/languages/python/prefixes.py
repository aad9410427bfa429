"""Where a Python environment keeps its packages, given its top folder: its prefix."""

from __future__ import annotations

import posixpath
import re

from graphy_resolvers.plugins.environments import Machine

_VERSION = re.compile(r"(python|pypy)\d")
_SETTING = re.compile(r"^([\w-]+)[ \t]*=(.*)", re.MULTILINE)


def site_packages_of(disk: Machine, prefix: str, home: str) -> list[str]:
    """In the order of `sys.path`. Empty if this is no environment."""
    versions = [name for name in disk.entries(f"{prefix}/lib") if _VERSION.match(name)]
    libraries = [f"{prefix}/lib/{name}" for name in newest_first(versions)]
    if "Lib" in disk.entries(prefix):
        libraries.insert(0, f"{prefix}/Lib")
    library = next((each for each in libraries if disk.entries(each).get("site-packages")), None)
    if not library:
        return []
    # Python itself reads this file as UTF-8.
    lines = _SETTING.findall(disk.data(f"{prefix}/pyvenv.cfg").decode("utf-8-sig", "replace"))
    settings = {name.lower(): value.strip() for name, value in lines}
    found = [f"{library}/site-packages"]
    if settings.get("include-system-site-packages", "").lower() == "true" and settings.get("home"):
        inherited = _of_system(disk.resolve(settings["home"]), posixpath.basename(library), home)
        found += [folder for folder in inherited if disk.entries(folder)]
    return found


def newest_first(names: list[str]) -> list[str]:
    """`python3.12` comes before `python3.9`."""
    return sorted(names, key=lambda name: (len(name), name), reverse=True)


def _of_system(programs: str, version: str, home: str) -> list[str]:
    """`programs` is the folder of the base interpreter, and `version` is like `python3.12`."""
    if version == "Lib":  # Windows
        return [f"{programs}/Lib/site-packages"]
    base = posixpath.dirname(programs)
    return [
        f"{home}/.local/lib/{version}/site-packages",
        f"{base}/local/lib/{version}/dist-packages",  # Debian
        f"{base}/lib/python3/dist-packages",
        f"{base}/lib/{version}/dist-packages",
        f"{base}/local/lib64/{version}/site-packages",  # Fedora
        f"{base}/local/lib/{version}/site-packages",
        f"{base}/lib64/{version}/site-packages",
        f"{base}/lib/{version}/site-packages",
    ]
