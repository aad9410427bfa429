"""Why a use stayed a label."""

from enum import StrEnum
from typing import Final


class Reason(StrEnum):
    """The values of `labels.reason`."""

    STDLIB = "stdlib"
    BUILTIN = "builtin"
    NOT_INSTALLED = "not-installed"
    OUTSIDE_RING = "outside-ring"  # installed, but `--ring` leaves it out
    EXCLUDED = "excluded"  # the repo has it, but `--package` leaves it out
    COMPILED = "compiled"
    ASSET = "asset"  # a style sheet, an image or data, which a bundler imports
    UNREADABLE = "unreadable"  # its file was skipped
    NO_SUCH_MODULE = "no-such-module"
    AMBIGUOUS_MODULE = "ambiguous-module"
    NAMESPACE_PACKAGE = "namespace-package"
    NOT_EXPORTED = "not-exported"
    UNDEFINED = "undefined"
    UNKNOWN_RECEIVER = "unknown-receiver"
    UNKNOWN_VALUE = "unknown-value"  # a call of a parameter, or of whatever an expression gave
    NO_SUCH_MEMBER = "no-such-member"
    EXTERNAL_BASE = "external-base"  # no readable class has the member, but an unread base may
    GENERATED = "generated"  # a decorator writes it at run time
    FRAMEWORK = "framework"  # a framework makes it at run time, as it does a model's `pk`
    DYNAMIC = "dynamic"  # a catch-all such as `__getattr__` supplies it
    UNKNOWN_FIXTURE = "unknown-fixture"
    UNKNOWN_ROUTE = "unknown-route"  # a request or a URL's name that leads to no route we know
    NO_SUCH_ROUTE = "no-such-route"  # product code requests a path that its service does not serve
    UNKNOWN_URL = "unknown-url"  # or one that cannot be worked out, or is of some other service
    PASSED_URL = "passed-url"  # a request to a parameter, which is matched at the helper's callers
    REDIRECT = "redirect"  # a request that follows redirects
    UNKNOWN_TEMPLATE = "unknown-template"
    UNSET_VARIABLE = "unset-variable"  # of the environment, and no file of the repo sets it
    DROPPED = "dropped"  # a migration dropped or renamed what had this name
    SUPERSEDED = "superseded"  # history: a later migration undid it, or it is a down migration


# Python 3.11 reads a module's name several times as fast as an enum's member.
STDLIB = Reason.STDLIB
BUILTIN = Reason.BUILTIN
NOT_INSTALLED = Reason.NOT_INSTALLED
OUTSIDE_RING = Reason.OUTSIDE_RING
EXCLUDED = Reason.EXCLUDED
COMPILED = Reason.COMPILED
ASSET = Reason.ASSET
UNREADABLE = Reason.UNREADABLE
NO_SUCH_MODULE = Reason.NO_SUCH_MODULE
AMBIGUOUS_MODULE = Reason.AMBIGUOUS_MODULE
NAMESPACE_PACKAGE = Reason.NAMESPACE_PACKAGE
NOT_EXPORTED = Reason.NOT_EXPORTED
UNDEFINED = Reason.UNDEFINED
UNKNOWN_RECEIVER = Reason.UNKNOWN_RECEIVER
UNKNOWN_VALUE = Reason.UNKNOWN_VALUE
NO_SUCH_MEMBER = Reason.NO_SUCH_MEMBER
EXTERNAL_BASE = Reason.EXTERNAL_BASE
GENERATED = Reason.GENERATED
FRAMEWORK = Reason.FRAMEWORK
DYNAMIC = Reason.DYNAMIC
UNKNOWN_FIXTURE = Reason.UNKNOWN_FIXTURE
UNKNOWN_ROUTE = Reason.UNKNOWN_ROUTE
NO_SUCH_ROUTE = Reason.NO_SUCH_ROUTE
UNKNOWN_URL = Reason.UNKNOWN_URL
PASSED_URL = Reason.PASSED_URL
REDIRECT = Reason.REDIRECT
UNKNOWN_TEMPLATE = Reason.UNKNOWN_TEMPLATE
UNSET_VARIABLE = Reason.UNSET_VARIABLE
DROPPED = Reason.DROPPED
SUPERSEDED = Reason.SUPERSEDED

# Such a label is known to mean something that is not a node, so it is never a lead.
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
        FRAMEWORK,
        NO_SUCH_ROUTE,
        UNKNOWN_URL,
        PASSED_URL,
        REDIRECT,
        UNSET_VARIABLE,
    }
)


class Fault(StrEnum):
    """Why a call does not fit its callee. It is no label, but a diff lists it as broken."""

    MISSING = "missing-argument"
    EXTRA = "extra-argument"
    UNKNOWN_KEYWORD = "unknown-keyword"
    NO_OVERLOAD = "no-overload"
