"""Protocol Buffers: services, rpcs, messages and fields. `frameworks.grpc` ties code to them."""

from __future__ import annotations

from typing import Final

from graphy_resolvers.plugins.language import Language, Platform
from graphy_resolvers.plugins.lazy import Lazy

CATALOG: Final = "/proto"  # the key of the module in which code looks the files up

LANGUAGE = Language(
    name="proto",
    title="Protocol Buffers",
    suffixes=(".proto",),
    producer=Lazy("graphy_producers.proto.produce:produce"),
    shapes=Lazy("graphy_producers.proto.produce:shapes"),
    semantics=Lazy(f"{__name__}.semantics:ProtoSemantics"),
    conventions=Lazy("graphy_resolvers.plugins.conventions:DeclarationConventions"),
    platform=Platform(name="proto", locator=Lazy(f"{__name__}.locator:Locator")),
)
