"""What the verbs that guess must know of templates."""

from __future__ import annotations

from graphy_resolvers.plugins.codebase import Definition
from graphy_resolvers.plugins.conventions import Conventions, Visibility


class TemplateConventions(Conventions):
    modules_are_iterable = False
    locals_may_be_members = False

    def visibility(self, node: Definition) -> Visibility:
        """A theme or a plugin may import any macro."""
        return Visibility.PUBLIC
