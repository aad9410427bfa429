"""A code graph of your project and everything it imports. `__all__` is the public surface."""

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
    from graphy.features.eat.results import EatResult
    from graphy.features.explore.results import ExploreResult
    from graphy.features.export.results import ExportResult
    from graphy.features.health.results import HealthResult
    from graphy.features.history.results import BloodhoundResult, HistoryResult
    from graphy.features.impact.results import ObserveResult, TestsResult
    from graphy.features.lookup.results import ExplainResult, HuntResult
    from graphy.features.memory.results import NoteResult
    from graphy.features.walks.results import ReachResult, TraversalsResult, WalkResult
    from graphy.query.results import Result
    from graphy.query.table import SqlResult
else:
    _HOMES = (
        "errors",
        "api",
        "query.results",
        "query.table",
        "features.check.results",
        "features.draw.results",
        "features.eat.results",
        "features.explore.results",
        "features.export.results",
        "features.health.results",
        "features.history.results",
        "features.impact.results",
        "features.lookup.results",
        "features.memory.results",
        "features.walks.results",
    )

    def __getattr__(name):
        if name in __all__:
            for module in _HOMES:
                if hasattr(found := _import_module(f"graphy.{module}"), name):
                    return getattr(found, name)
        raise AttributeError(f"module 'graphy' has no attribute {name!r}")
