"""The values of `adj.rule` that the engine tests for. Walks import this, so it imports nothing."""

from typing import Final

# The rules by which a type satisfies an interface that it need never have heard of.
METHOD_SET: Final = "method-set"
PROMOTION: Final = "promotion"
BY_SHAPE: Final = (METHOD_SET, PROMOTION)
IN_FILE: Final = "file"  # a module contains a member of another file's type

# Of the edges that frameworks make around a route.
ROUTE: Final = "route"  # to its handler, and from the module that contains it
BEFORE_ROUTE: Final = "before-route"  # to middleware, guards and the like
REQUEST: Final = "request"
URL_NAME: Final = "url-name"  # from code that only builds its URL
RENDER: Final = "render"  # to a template
HOOK: Final = "hook"  # from a class to a member that its framework uses
SETTING: Final = "setting"  # to what a dotted path in the settings names
PATCH: Final = "patch"  # to what a test replaces
COMMAND: Final = "command"
DEPENDS: Final = "depends"
FIELD: Final = "field"  # to a model's field, from a keyword or a string that names it
MIGRATION: Final = "migration"
TASK: Final = "task"
RPC: Final = "rpc"  # from a client to an rpc, and from that to the function that serves it
EVENT: Final = "event"  # from what publishes an event or sends a message to what handles it
PROVIDER: Final = "provider"  # from what is given a service to what provides it
ENVIRONMENT: Final = "environment"  # to a variable, from the code that reads it or what sets it

# By these, a string has an edge to all that it means.
OF_STRINGS: Final = frozenset({SETTING, PATCH, COMMAND, TASK, URL_NAME, RENDER})
# These say what a framework does later, and not while the definition is made.
OF_LATER: Final = frozenset(
    {ROUTE, BEFORE_ROUTE, HOOK, RENDER, DEPENDS, FIELD, TASK, RPC, PROVIDER}
)
