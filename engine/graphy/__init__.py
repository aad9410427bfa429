"""graphy: a code graph of your project and everything it imports. `__all__` is the whole public surface."""

from importlib import import_module as _import_module

__version__ = "0.2.0"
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

TYPE_CHECKING = False  # hooks and workers start often, and `typing` is slow to import
if TYPE_CHECKING:
    from graphy.api import Estate, Export, bloodhound, eat, note, open, open_export
    from graphy.errors import AmbiguousSymbol, GraphyError, UnknownSymbol
    from graphy.features.check.results import CheckResult
    from graphy.features.draw.results import DrawResult, ShowcaseResult
    from graphy.features.explore.results import ExploreResult
    from graphy.features.export.results import ExportResult
    from graphy.features.health.results import HealthResult
    from graphy.features.impact.results import ObserveResult, TestsResult
    from graphy.features.memory.results import BloodhoundResult, HistoryResult, NoteResult
    from graphy.features.sql.sql import SqlResult
    from graphy.query.results import (
        EatResult,
        ExplainResult,
        HuntResult,
        ReachResult,
        Result,
        TraversalsResult,
        WalkResult,
    )
else:

    def __getattr__(name):
        results = (
            f"features.{folder}.results"
            for folder in ("explore", "impact", "check", "health", "memory", "draw", "export")
        )
        for module in (
            ("errors", "api", "query.results", *results, "features.sql.sql")
            if name in __all__
            else ()
        ):
            if hasattr(found := _import_module(f"graphy.{module}"), name):
                return getattr(found, name)
        raise AttributeError(f"module 'graphy' has no attribute {name!r}")
