"""Protocol Buffers and gRPC in every language, whether or not the generated code is in the repo.

`places` finds the `.proto` file that an import stands for, `naming` has the names that protoc gives
in each language, and `tracer` follows clients and messages to their uses.
"""

from __future__ import annotations

from graphy_resolvers.languages.proto import CATALOG
from graphy_resolvers.plugins.framework import ANY_LANGUAGE, Framework
from graphy_resolvers.plugins.lazy import Lazy

FRAMEWORK = Framework(
    name="grpc",
    language=ANY_LANGUAGE,
    packages=(),
    catalog=CATALOG,
    rules=Lazy(f"{__name__}.rules:RULES"),
)
