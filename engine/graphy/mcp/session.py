"""What one server keeps between calls. Nothing is loaded before the first of them."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from graphy import worktrees
from graphy.build import options
from graphy.errors import GraphyError
from graphy.features.eat.verbs import eat
from graphy.mcp.sql_process import SqlProcess
from graphy.query.estate import OpenEstate
from graphy.query.table import TextTable
from graphy.store import finding, generation

_MOST_KEPT_OPEN = 4  # agents make many short-lived worktrees, and each open estate holds memory

Progress = Callable[[str, int, int], None]


class Checkout(NamedTuple):
    """What one call is answered from. A tool gets it as its `server`."""

    estate: OpenEstate
    heading: str  # says which checkout this is, where the repo has several
    ranks_by_meaning: bool
    sql: SqlProcess

    def select(self, query: str, limit: int) -> TextTable:
        view = self.estate.view()  # its lease lasts until the child has taken one of its own
        table = self.sql.select(self.estate.root, query, limit)
        return replace(table, stale=view.is_stale)


class Session:
    def __init__(
        self, repo: str | None, tenant_id: str | None, semantic: bool, sql: SqlProcess
    ) -> None:
        self._start = Path(repo or os.environ.get("CLAUDE_PROJECT_DIR") or ".").resolve()
        self._is_named = bool(repo)
        self._tenant_id = tenant_id
        self._semantic = semantic
        self._sql = sql
        self._own_root: Path | None = None
        self._estates: dict[Path, OpenEstate] = {}  # the one that was used last comes last
        self._guard = threading.Lock()
        if repo and not self._start.exists():
            raise GraphyError("no-such-path", f"{repo} does not exist")

    def checkout(self, repo: str, progress: Progress) -> Checkout:
        """The one that holds the path `repo`, else the server's own."""
        with self._guard:
            own_root = self._own_root = self._own_root or self._find_own_root()
            roots = _in_each_worktree(own_root)
            root = _holding(own_root / repo, roots) if repo else own_root
            estate = self._opened(root, own_root, progress)
        if len(roots) == 1:
            heading = ""
        elif repo:
            heading = f"In the checkout {root}."
        else:
            heading = f"In the checkout {root}; `repo` names another worktree."
        return Checkout(estate, heading, self._semantic, self._sql)

    def _opened(self, root: Path, own_root: Path, progress: Progress) -> OpenEstate:
        """It is built first if there is none."""
        estate = self._estates.pop(root, None)
        home = finding.home_of(root)
        is_built = home.manifest.exists() if estate else generation.current(home) is not None
        if not is_built:
            is_new_worktree = root != own_root and not home.holds_estate()
            inherited = _options_of(own_root) if is_new_worktree else {}
            eat(root, progress=progress, **inherited)
        if not estate:
            estate = OpenEstate(root, tenant_id=self._tenant_id if root == own_root else None)
        self._estates[root] = estate
        self._estates = dict(list(self._estates.items())[-_MOST_KEPT_OPEN:])
        return estate

    def _find_own_root(self) -> Path:
        try:
            return finding.find(self._start).root
        except GraphyError as error:
            if error.code != "no-estate":
                raise
        if self._is_named:
            return self._start
        for root in (worktrees.top_of(self._start), self._start):
            # Some clients start servers in the user's home or above it, and that is no project.
            if root and not Path.home().resolve().is_relative_to(root):
                return root
        raise GraphyError(
            "no-estate",
            f"the server was started in {self._start}; start it as `graphy mcp --repo PATH`",
        )


def _in_each_worktree(root: Path) -> dict[Path, Path]:
    """The folder that stands for this one in each checkout of its repo, by the checkout's top."""
    top = worktrees.top_of(root)
    if not top:
        return {root: root}
    return {each: each / root.relative_to(top) for each in worktrees.of_same_repo(top)}


def _holding(path: Path, roots: dict[Path, Path]) -> Path:
    """A call may not have graphy read and write just anywhere."""
    if os.path.exists(path):
        for folder in (path.resolve(), *path.resolve().parents):
            if folder in roots:
                return roots[folder]
    known = ", ".join(map(str, roots))
    raise GraphyError("no-such-path", f"`repo` must be a path in a checkout of this repo: {known}")


def _options_of(root: Path) -> dict[str, Any]:
    """A new worktree is eaten as the server's own checkout was."""
    chosen = options.tenant_of(finding.home_of(root), None)["options"]
    folders = [
        root / folder for folder in chosen.get("site_packages", ()) if (root / folder).is_dir()
    ]
    return {
        "ring": chosen.get("ring"),
        "packages": chosen.get("packages"),
        "site_packages": folders or None,
    }
