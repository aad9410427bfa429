"""All that Nest's container and buses tell the binder."""

from __future__ import annotations

from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.frameworks.nest_container import events, injections

RULES = Rules(
    calls=(
        OnCall(events.EMITTING, events.add_for_emit),
        OnCall(events.DISPATCHING, events.add_for_bus),
    ),
    files=(injections.add_edges,),
)
