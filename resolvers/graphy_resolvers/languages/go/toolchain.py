"""Where the go command keeps the modules that it has downloaded."""

from __future__ import annotations

import re
import sys

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.languages.go.manifests import Versioned

_PATH_SEPARATOR = re.compile(r";|(?<!^[A-Za-z]):")  # but not the colon of `C:\go`
_SETTING = re.compile(r"^(\w+)=(.*)", re.MULTILINE)


def module_cache(disk: Disk) -> str:
    """GOMODCACHE, else below the first GOPATH, else below `~/go`. Empty if there is no telling."""
    saved = _saved_settings(disk)

    def setting(name: str) -> str:
        return disk.variable(name) or saved.get(name, "")

    home = disk.variable("HOME")
    gopath = _PATH_SEPARATOR.split(setting("GOPATH"))[0] or (home and f"{home}/go")
    cache = setting("GOMODCACHE") or (gopath and f"{gopath}/pkg/mod")
    return cache.replace("\\", "/").rstrip("/")


def folder_in_cache(module: Versioned) -> str:
    """`github.com/Azure/x` is in `github.com/!azure/x@v1.0.0`: a file system may ignore case."""
    return re.sub(r"[A-Z]", lambda match: f"!{match[0].lower()}", f"{module.path}@{module.version}")


def _saved_settings(disk: Disk) -> dict[str, str]:
    """What `go env -w` has saved."""
    variable = disk.variable
    if variable("GOENV") == "off":
        return {}
    if sys.platform == "darwin":
        folder = f"{variable('HOME')}/Library/Application Support"
    elif sys.platform == "win32":
        folder = variable("APPDATA")
    else:
        folder = variable("XDG_CONFIG_HOME") or f"{variable('HOME')}/.config"
    return dict(_SETTING.findall(disk.text(variable("GOENV") or f"{folder}/go/env") or ""))
