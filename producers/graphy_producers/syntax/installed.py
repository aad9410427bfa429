"""Tells a producer that a file is of an installed package, where no framework's rule runs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

IS_INSTALLED = ContextVar("is_installed", default=False)


@contextmanager
def reading(is_installed: bool) -> Iterator[None]:
    token = IS_INSTALLED.set(is_installed)
    try:
        yield
    finally:
        IS_INSTALLED.reset(token)
