"""Nest's providers, its event emitter, and the buses of its package for CQRS."""

from __future__ import annotations

from typing import Final

from graphy_resolvers.plugins.behaviour import Callbacks
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

NAME: Final = "nest-container"

_LIFECYCLE = Names(
    *("onModuleInit", "onApplicationBootstrap"),
    *("onModuleDestroy", "beforeApplicationShutdown", "onApplicationShutdown"),
)

FRAMEWORK = Framework(
    name=NAME,
    language="typescript",
    packages=("@nestjs",),
    rules=Lazy(f"{__name__}.rules:RULES"),
    callbacks=Callbacks(entry_points=_LIFECYCLE),
)
