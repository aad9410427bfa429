"""What one server keeps between calls. Nothing is loaded before the first of them."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from graphy import api, worktrees
from graphy.build import options
from graphy.errors import GraphyError
from graphy.mcp.sql_process import SqlProcess
from graphy.store import finding, generation

_MOST_KEPT_OPEN = 4  # agents make many short-lived worktrees, and each open estate holds memory


class Checkout(NamedTuple):
    """What one call is answered from."""

    estate: api.Estate
    heading: str  # says which checkout this is, where the repo has several
    semantic: bool
    sql: SqlProcess

    def table(self, query: str, limit: int) -> dict[str, Any]:
        view = self.estate._view()  # its lease lasts until the child has taken one of its own
        return self.sql.table(self.estate.root, query, limit) | {"stale": view.is_stale}


class Session:
    def __init__(
        self, repo: str | None, tenant_id: str | None, semantic: bool, sql: SqlProcess
    ) -> None:
        self._start = Path(repo or os.environ.get("CLAUDE_PROJECT_DIR") or ".").resolve()
        self._is_named, self._tenant_id = bool(repo), tenant_id
        self._semantic, self._sql = semantic, sql
        self._first_root: Path | None = None
        self._estates: dict[Path, api.Estate] = {}  # the one that was used last comes last
        self._guard = threading.Lock()
        if repo and not self._start.exists():
            raise GraphyError("no-such-path", f"{repo} does not exist")

    def checkout(self, repo: str, progress: Callable[[str, int, int], None]) -> Checkout:
        """The one that holds the path `repo`, else the server's own. Its estate is built if there is none."""
        with self._guard:
            first = self._first_root = self._first_root or self._root()
            roots = _in_each_worktree(first)
            root = _holding(first / repo, roots) if repo else first
            estate = self._estates.pop(root, None)
            home = finding.home_of(root)
            if not (home.manifest.exists() if estate else generation.current(home)):
                inherited = {} if root == first or home.holds_estate() else _options_of(first)
                api.eat(root, progress=progress, **inherited)
            tenant_id = self._tenant_id if root == first else None
            self._estates[root] = estate = estate or api.open(root, tenant_id=tenant_id)
            self._estates = dict(list(self._estates.items())[-_MOST_KEPT_OPEN:])
        heading = ""
        if len(roots) > 1:
            heading = f"In the checkout {root}" + (
                "." if repo else "; `repo` names another worktree."
            )
        return Checkout(estate, heading, self._semantic, self._sql)

    def _root(self) -> Path:
        try:
            return finding.find(self._start).root
        except GraphyError as error:
            if error.code != "no-estate":
                raise
        if self._is_named:
            return self._start
        root = worktrees.top_of(self._start) or self._start
        if (
            Path.home().resolve().is_relative_to(root)
        ):  # some clients start servers there, and it is no project
            root = self._start
        if Path.home().resolve().is_relative_to(root):
            raise GraphyError(
                "no-estate",
                f"the server was started in {root}; start it as `graphy mcp --repo PATH`",
            )
        return root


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
