"""The semantics: how Toy's names differ from the binder's defaults."""

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import External, Value


class ToySemantics(Semantics):
    family = "toy"

    def global_name(self, name: str) -> Value:
        if name == "print":
            return (External(name, reasons.BUILTIN),)
        return super().global_name(name)
