"""graphy: a code graph of your project and everything it imports. `__all__` is the whole public surface."""

from importlib import import_module as _import_module

__version__ = "0.1.0"
__all__ = [
    "AmbiguousSymbol",
    "BloodhoundResult",
    "CheckResult",
    "DrawResult",
    "EatResult",
    "Estate",
    "ExplainResult",
    "ExploreResult",
    "Export",
    "ExportResult",
    "GraphyError",
    "HealthResult",
    "HistoryResult",
    "HuntResult",
    "NoteResult",
    "ObserveResult",
    "ReachResult",
    "Result",
    "ShowcaseResult",
    "SqlResult",
    "TestsResult",
    "TraversalsResult",
    "UnknownSymbol",
    "WalkResult",
    "bloodhound",
    "eat",
    "note",
    "open",
    "open_export",
]

# Loading the subpackage sets the attribute `eat`, once. Have that happen now, and free the name for the function.
_import_module("graphy.eat")
globals().pop("eat")

TYPE_CHECKING = False  # hooks and workers start often, and `typing` is slow to import
if TYPE_CHECKING:
    from graphy.api import Estate, Export, bloodhound, eat, note, open, open_export
    from graphy.context.results import ExploreResult
    from graphy.draw.results import DrawResult, ShowcaseResult
    from graphy.errors import AmbiguousSymbol, GraphyError, UnknownSymbol
    from graphy.export.results import ExportResult
    from graphy.health.results import HealthResult
    from graphy.impact.results import ObserveResult, TestsResult
    from graphy.memory.results import BloodhoundResult, HistoryResult, NoteResult
    from graphy.rules.results import CheckResult
    from graphy.verbs.results import (
        EatResult,
        ExplainResult,
        HuntResult,
        ReachResult,
        Result,
        TraversalsResult,
        WalkResult,
    )
    from graphy.verbs.sql import SqlResult
else:

    def __getattr__(name):
        results = (
            f"{folder}.results"
            for folder in ("verbs", "context", "impact", "rules", "health", "memory", "draw", "export")
        )
        for module in ("errors", "api", *results, "verbs.sql") if name in __all__ else ():
            if hasattr(found := _import_module(f"graphy.{module}"), name):
                return getattr(found, name)
        raise AttributeError(f"module 'graphy' has no attribute {name!r}")
