"""The types of edge. Like `ids`, this is apart from the facts, which are slower to import."""

from enum import StrEnum


class EdgeType(StrEnum):
    """The values of `adj.edge_type`. In each, the source depends on the target."""

    CALLS = "calls"
    REFERENCES = "references"
    IMPORTS = "imports"
    INHERITS = "inherits"
    DECORATES = "decorates"
    OVERRIDES = "overrides"
    CONTAINS = "contains"


class Certainty(StrEnum):
    """The values of `adj.certainty`."""

    SURE = "sure"
    MAY = "may"

    @staticmethod
    def of(is_sure: bool) -> "Certainty":
        return SURE if is_sure else MAY


# Python 3.11 reads a module's name several times as fast as an enum's member.
CALLS = EdgeType.CALLS
REFERENCES = EdgeType.REFERENCES
IMPORTS = EdgeType.IMPORTS
INHERITS = EdgeType.INHERITS
DECORATES = EdgeType.DECORATES
OVERRIDES = EdgeType.OVERRIDES
CONTAINS = EdgeType.CONTAINS
SURE = Certainty.SURE
MAY = Certainty.MAY
