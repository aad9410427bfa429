"""An estate that is open for questions. A verb asks it for a view that matches the code."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from graphy.build import freshness
from graphy.errors import GraphyError
from graphy.query.output import say
from graphy.store import finding, generation

if TYPE_CHECKING:
    from graphy.store.generation import Generation
    from graphy.store.sentinel import Sentinel

StrPath = str | os.PathLike[str]
Kept = TypeVar("Kept")


class OpenEstate:
    def __init__(
        self, path: StrPath = ".", *, on_stale: str = "refresh", tenant_id: str | None = None
    ) -> None:
        if on_stale not in freshness.ON_STALE:
            choices = ", ".join(freshness.ON_STALE)
            raise GraphyError("bad-option", f"on_stale must be one of {choices}")
        self.home = finding.find(path)
        self._on_stale = on_stale
        self._generation: Generation | None = None
        self._sentinel: Sentinel | None = None
        self._kept: dict[str, Any] = {}
        self._guard = threading.Lock()
        if tenant_id is not None:
            self._check_tenant(tenant_id)

    @property
    def root(self) -> Path:
        return self.home.root

    def view(self) -> freshness.View:
        """Checks the code, and by default updates the estate if the code has changed."""
        with self._guard:
            if self._generation and not self._sentinel:
                # Only a process that asks twice gains from watching for changes.
                from graphy.store.sentinel import Sentinel

                self._sentinel = Sentinel()
            view = freshness.view(self.home, self._on_stale, self._generation, say, self._sentinel)
            if view.generation.home.path != self.home.path:
                self.home = view.generation.home
                self._kept.clear()
            self._generation = view.generation
        return view

    def kept(self, name: str, make: Callable[[], Kept]) -> Kept:
        """What a feature holds between questions, for as long as the estate stays in its home."""
        if name not in self._kept:
            self._kept[name] = make()
        return cast("Kept", self._kept[name])

    def symbol(self, given: str) -> str:
        """A file may be given as the shell completes it, and the estate names it from its root.

        In `src/`, `shop/tax.py:3` becomes `src/shop/tax.py:3`. Other symbols stay as they are.
        """
        has_drive_letter = given[1:2] == ":"
        file = given if has_drive_letter else given.partition(":")[0]
        if "." not in file or not os.path.isfile(file):
            return given
        path = Path(file).resolve()
        current = generation.current(self.home, self._generation)
        roots = current.repos if current else {"": self.root}
        innermost_first = sorted(roots, key=lambda prefix: roots[prefix], reverse=True)
        for prefix in innermost_first:
            if path.is_relative_to(roots[prefix]):
                inside = path.relative_to(roots[prefix]).as_posix()
                return prefix + inside + given.removeprefix(file)
        return given

    def path_of(self, file: str) -> Path:
        """Where a row's `file` is on disk."""
        return self._generation.path_of(file) if self._generation else self.root / file

    @property
    def last_generation(self) -> Generation:
        """The one that the last answer came from, with no new check of the code."""
        return self._generation or self.view().generation

    def _check_tenant(self, tenant_id: str) -> None:
        from graphy.build.options import remembered

        tenant = remembered(self.home)
        actual = (tenant["id"] if tenant else None) or self.root.name
        if tenant_id != actual:
            raise GraphyError(
                "wrong-tenant",
                f"this estate's tenant is {actual}, not {tenant_id}; correct or drop --tenant-id",
            )
