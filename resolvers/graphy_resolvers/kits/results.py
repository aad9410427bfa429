"""Ready-made values for a framework's `Returns` rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from graphy_resolvers.binding.values import External, Value

if TYPE_CHECKING:
    from graphy_resolvers.binding.rule_file import SourceFile


def absent_instance(class_name: str) -> Callable[[SourceFile, Value, list[Value]], Value | None]:
    """An instance of this class, where the package has no source here to say so itself."""

    def value(file: SourceFile, callee: Value, arguments: list[Value]) -> Value | None:
        match callee:
            case (External(reason=reason, is_instance=False),):
                return (External(class_name, reason, is_instance=True),)
        return None

    return value
