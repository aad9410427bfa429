"""The values of `adj.rule` that the engine tests for. Walks import this, so it imports nothing."""

from typing import Final

# The rules by which a type satisfies an interface that it need never have heard of.
METHOD_SET: Final = "method-set"
PROMOTION: Final = "promotion"
BY_SHAPE: Final = (METHOD_SET, PROMOTION)
IN_FILE: Final = "file"  # a module contains a member of another file's type
