"""Names a part of a plugin without importing it, so that a repo pays only for what it uses."""

from __future__ import annotations

from functools import cached_property
from importlib import import_module
from typing import Generic, TypeVar, cast

Part = TypeVar("Part")


class Lazy(Generic[Part]):
    """`Lazy("toy.syntax:produce").load()` imports `toy.syntax`, and gives its `produce`."""

    def __init__(self, reference: str) -> None:
        self.reference = reference

    def load(self) -> Part:
        return self._part

    @cached_property
    def _part(self) -> Part:
        module, _, name = self.reference.partition(":")
        return cast("Part", getattr(import_module(module), name))
