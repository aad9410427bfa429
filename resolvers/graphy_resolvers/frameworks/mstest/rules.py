"""A test depends on the member that `[DynamicData("Sizes")]` names."""

from graphy_resolvers.binding.rules import OnCall, Rules
from graphy_resolvers.kits.data_sources import add_member_of_own_class
from graphy_resolvers.plugins.names import Names

_SOURCES = ("DynamicData",)
_NAMES = Names.within("Microsoft.VisualStudio.TestTools.UnitTesting", *_SOURCES)

RULES = Rules(decorators=(OnCall(_NAMES, add_member_of_own_class, if_unresolved=_SOURCES),))
