"""Click and Typer. A command runs only when something invokes it."""

from graphy_resolvers.plugins.behaviour import Callbacks
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

# Not `group.command`, which adds the command to a group.
_DECORATORS = Names.within(
    "click",
    *("command", "group", "argument", "option", "*_option", "pass_context", "pass_obj"),
    "decorators.*",
)

FRAMEWORK = Framework(
    name="click",
    language="python",
    packages=("click", "rich_click", "typer"),
    hops=1,
    rules=Lazy(f"{__name__}.rules:RULES"),
    callbacks=Callbacks(wrappers=_DECORATORS),
)
