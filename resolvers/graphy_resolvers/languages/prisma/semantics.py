"""A schema names only models, enums and their members."""

from __future__ import annotations

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import Atom, Class, Unknown, Value


class PrismaSemantics(Semantics):
    family = "prisma"

    def find_member(self, atom: Atom, name: str) -> Value:
        if not isinstance(atom, Class):
            return super().find_member(atom, name)
        holder = atom.definition
        if (term := self.entry(holder.unit, holder.key, name)) is not None:
            return self.denoted(holder.unit, term)
        return (Unknown(reasons.NO_SUCH_MEMBER, literal=f"{holder.fact.path}.{name}"),)
