"""What one server keeps between calls. Nothing is loaded before the first of them."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from graphy import api
from graphy.errors import GraphyError
from graphy.mcp.sql_process import SqlProcess
from graphy.store import generation, home


class Session:
    def __init__(self, repo: str | None, tenant_id: str | None, semantic: bool, sql: SqlProcess) -> None:
        self.semantic = semantic
        self._start = Path(repo or os.environ.get("CLAUDE_PROJECT_DIR") or ".").resolve()
        self._is_named, self._tenant_id, self._sql = bool(repo), tenant_id, sql
        self._estate: api.Estate | None = None
        self._guard = threading.Lock()
        if repo and not self._start.exists():
            raise GraphyError("no-such-path", f"{repo} does not exist")

    def prepare(self, progress: Callable[[str, int, int], None]) -> None:
        """Builds the estate if there is none."""
        with self._guard:
            root = self._estate.root if self._estate else self._root()
            is_there = home.Home(root).manifest.exists() if self._estate else generation.current(home.Home(root))
            if not is_there:
                api.eat(root, progress=progress)
            self._estate = self._estate or api.open(root, tenant_id=self._tenant_id)

    @property
    def estate(self) -> api.Estate:
        assert self._estate, "`prepare` comes first"
        return self._estate

    def table(self, query: str, limit: int) -> dict[str, Any]:
        view = self.estate._view()  # its lease lasts until the child has taken one of its own
        return self._sql.table(self.estate.root, query, limit) | {"stale": view.is_stale}

    def _root(self) -> Path:
        try:
            return home.find(self._start).root
        except GraphyError as error:
            if error.code != "no-estate":
                raise
        if self._is_named:
            return self._start
        root = home.worktree_of(self._start) or self._start
        if Path.home().resolve().is_relative_to(root):  # some clients start servers there, and it is no project
            root = self._start
        if Path.home().resolve().is_relative_to(root):
            raise GraphyError("no-estate", f"the server was started in {root}; start it as `graphy mcp --repo PATH`")
        return root
