"""What git ignores, and every file that has a say in that, so that a change to one is noticed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphy.build.disk import Disk

_NAMES_A_FILE = r"^(core\.excludesfile|include\.path|includeif\..*\.path)$"
_IN_GIT_FOLDER = ("index", "info/exclude", "config", "config.worktree")


def users_files() -> list[str]:
    """Where git looks for the user's settings and ignore patterns. They need not exist."""
    home = os.path.expanduser("~")
    shared = os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
    named = os.environ.get("GIT_CONFIG_GLOBAL")
    settings = [named] if named else [f"{home}/.gitconfig", f"{shared}/git/config"]
    system = os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig"
    return [
        Path(path).absolute().as_posix() for path in (*settings, f"{shared}/git/ignore", system)
    ]


def watch_surroundings(disk: Disk) -> None:
    """The ignore files above the estate, up to the root of the git repo that it is or may be in."""
    above = ""
    for folder in (disk.root, *disk.root.parents):
        disk.digest(f"{above}.gitignore")
        if os.path.lexists(folder / ".git"):
            break
        disk.digest(f"{above}.git/HEAD")
        above += "../"


def ignored_by_git(disk: Disk, prefix: str, report: Callable[[str], None]) -> frozenset[str] | None:
    """The paths below the folder `prefix`.

    None where git has no say, as in a folder that an outer repo ignores.
    """
    from graphy import git

    try:
        for path in _files_with_a_say(disk.full(prefix)):
            absolute = os.path.abspath(os.path.join(disk.full(prefix), path))
            disk.digest(disk.shortest(Path(absolute)))
        flags = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        paths = os.fsdecode(git.run(disk.full(prefix), "ls-files", *flags)).split("\0")
    except git.Failed as error:
        if git.REFUSED_OWNER in str(error):
            report(f"only `.gitignore` files are followed, since {git.explained(error)}")
        return None
    return None if "./" in paths else frozenset(prefix + path for path in paths)


def _files_with_a_say(folder: str) -> Iterator[str]:
    """Each is absolute, or relative to the folder."""
    from graphy import git

    asked = [argument for name in _IN_GIT_FOLDER for argument in ("--git-path", name)]
    to_top, *places = os.fsdecode(git.run(folder, "rev-parse", "--show-cdup", *asked)).splitlines()
    yield from places
    # Git runs from the top of the working tree, and names the files of its settings from there.
    origins = os.fsdecode(git.run(folder, "config", "-z", "--list", "--name-only", "--show-origin"))
    files = {each.removeprefix("file:") for each in origins.split("\0") if each.startswith("file:")}
    yield from (os.path.join(to_top, file) for file in files)
    for name, path in git.settings(folder, _NAMES_A_FILE, "--path"):
        if name == "core.excludesfile":
            yield os.path.join(to_top, path)
        else:  # a relative path starts from the file that holds it
            yield from (os.path.join(to_top, os.path.dirname(file), path) for file in files)
