"""Why a use stayed a label. These are the values of `labels.reason`."""

from typing import Final

STDLIB: Final = "stdlib"
BUILTIN: Final = "builtin"
NOT_INSTALLED: Final = "not-installed"
OUTSIDE_RING: Final = "outside-ring"  # installed, but `--ring` leaves it out
EXCLUDED: Final = "excluded"  # the repo has it, but `--package` leaves it out
COMPILED: Final = "compiled"
ASSET: Final = "asset"  # a style sheet, an image or data, which a bundler imports
UNREADABLE: Final = "unreadable"  # its file was skipped
NO_SUCH_MODULE: Final = "no-such-module"
AMBIGUOUS_MODULE: Final = "ambiguous-module"
NAMESPACE_PACKAGE: Final = "namespace-package"
NOT_EXPORTED: Final = "not-exported"
UNDEFINED: Final = "undefined"
UNKNOWN_RECEIVER: Final = "unknown-receiver"
UNKNOWN_VALUE: Final = "unknown-value"  # a call of a parameter, or of whatever an expression gave
NO_SUCH_MEMBER: Final = "no-such-member"
EXTERNAL_BASE: Final = (
    "external-base"  # no readable class has the member, but a base that we cannot read may
)
GENERATED: Final = "generated"  # a decorator writes it at run time
DYNAMIC: Final = "dynamic"  # a catch-all such as `__getattr__` supplies it
UNKNOWN_FIXTURE: Final = "unknown-fixture"
DROPPED: Final = "dropped"  # a migration dropped or renamed what had this name
SUPERSEDED: Final = (
    "superseded"  # the statement is history: a later migration undid it, or it is a down migration
)

# A label with one of these reasons is known to mean something that is not a node, so it is never a lead.
SETTLED: Final = frozenset(
    {
        STDLIB,
        BUILTIN,
        NOT_INSTALLED,
        OUTSIDE_RING,
        EXCLUDED,
        COMPILED,
        ASSET,
        NAMESPACE_PACKAGE,
        SUPERSEDED,
    }
)
