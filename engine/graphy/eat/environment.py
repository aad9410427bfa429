"""Where the ring comes from. It is found by its folders: no interpreter or toolchain is run."""

from __future__ import annotations

import os
import posixpath
import re
import site
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from graphy.eat.disk import Disk
from graphy.eat.options import Options

PROVISIONED = ".graphy/env/site-packages"
_TOOLCHAIN_VARIABLES = ("CARGO_HOME", "GOMODCACHE", "GOPATH", "GRADLE_USER_HOME")


class Environment(NamedTuple):
    site_packages: tuple[str, ...]
    description: str


def site_packages_of(disk: Disk, prefix: str) -> list[str]:
    found = [f"{prefix}/Lib/site-packages"] if "Lib" in disk.entries(prefix) else []
    versions = sorted(disk.entries(f"{prefix}/lib"), key=lambda name: (len(name), name), reverse=True)
    found += [f"{prefix}/lib/{name}/site-packages" for name in versions if re.match(r"(python|pypy)\d", name)]
    found = [path for path in found if os.path.isdir(disk.full(path))][:1]
    settings = disk.text(f"{prefix}/pyvenv.cfg") or ""
    base = re.search(r"^home\s*=\s*(.+)", settings, re.MULTILINE)
    if found and base and re.search(r"^include-system-site-packages\s*=\s*true", settings, re.MULTILINE):
        version = posixpath.basename(posixpath.dirname(found[0]))
        found.append(f"{posixpath.dirname(base[1].strip())}/lib/{version}/site-packages")
    return found


def active(disk: Disk, remembered: list[str]) -> list[str]:
    """The activated environment, else the one remembered from an earlier eat, else the one that runs graphy."""
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if (prefix := os.environ.get(variable)) and (found := site_packages_of(disk, disk.resolve(prefix))):
            return found
    if remembered and os.path.isdir(disk.full(remembered[0])):
        return remembered
    own = [*([site.getusersitepackages()] if site.ENABLE_USER_SITE else []), *site.getsitepackages()]
    return [disk.resolve(path) for path in own if path.endswith("-packages") and Path(path).is_dir()]


def variables(remembered: list[str]) -> list[str]:
    """They are remembered, so that a hook or a server which lacks them sees the same ring."""
    known = dict(each.partition("=")[::2] for each in remembered) | {"HOME": Path(os.path.expanduser("~")).as_posix()}
    known |= {name: value for name in _TOOLCHAIN_VARIABLES if (value := os.environ.get(name))}
    return [f"{name}={value}" for name, value in sorted(known.items())]


def choose(disk: Disk, options: Options, report: Callable[[str], None]) -> Environment:
    """What was provisioned comes after the repo's own environment, and fills its gaps."""
    provisioned = (PROVISIONED,) if disk.entries(PROVISIONED) else ()
    also = ", then the provisioned packages" if provisioned else ""
    if options.site_packages:
        given = [each for path in options.site_packages for each in site_packages_of(disk, path) or [path]]
        for path in given:
            if not os.path.isdir(disk.full(path)):
                report(f"the site-packages folder {path} is gone; name another with `graphy eat --site-packages`")
        return Environment((*given, *provisioned), f"{', '.join(given)} (--site-packages){also}")
    for name in (".venv", "venv"):
        if found := site_packages_of(disk, name):
            return Environment((*found, *provisioned), f"the repo's {name}{also}")
    if provisioned:
        return Environment(provisioned, f"the provisioned environment, {PROVISIONED}")
    return Environment(options.active, f"the active environment, {', '.join(options.active) or 'which is empty'}")
