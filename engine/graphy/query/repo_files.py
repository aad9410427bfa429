"""Every file of a repo, whether or not a language reads it."""

from __future__ import annotations

import os
from pathlib import Path

from graphy import git
from graphy.query import conventions
from graphy_producers.syntax.text import decode


def listed(root: Path) -> list[str]:
    """Those that git sees, or outside git, those that are neither hidden nor built."""
    return _known_to_git(root) or _below(root)


def text_of(path: Path, most_bytes: int) -> str:
    """Empty for a file that is larger, or not text. A link may lead anywhere, so it is no text."""
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > most_bytes:
            return ""
        text = decode(path.read_bytes())
    except OSError:
        return ""
    return "" if "\0" in text else text


def _known_to_git(root: Path) -> list[str]:
    try:
        listing = git.run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except git.Failed:
        return []
    return [file for file in dict.fromkeys(os.fsdecode(listing).split("\0")) if file]


def _below(root: Path) -> list[str]:
    files = []
    for folder, below, names in os.walk(root):
        below[:] = [n for n in below if not n.startswith(".") and not conventions.is_artifact(n)]
        files += [Path(folder, name).relative_to(root).as_posix() for name in names]
    return files
