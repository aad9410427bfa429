"""The members of a class that its framework uses, such as a form's `clean_email`.

No code names them, so the class gets an edge to each. Whoever uses the form then depends on them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from graphy_producers import facts as f
from graphy_resolvers.binding.edge_rules import HOOK
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import OnSubclass
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.written import classes
from graphy_resolvers.plugins.names import Names


def of(bases: Names, *methods: str) -> OnSubclass:
    """For methods with these names, in which `*` is any text, and for all of a class's settings."""
    return OnSubclass(bases, partial(_add_hooks, bases, Names(*methods)))


def named_after_fields(*prefixes: str) -> Callable[[BoundFile, Def], None]:
    """Gives `clean_email` an edge to `email`, since renaming that field unhooks the method."""
    return partial(_add_fields_of_methods, prefixes)


def _add_fields_of_methods(prefixes: tuple[str, ...], file: BoundFile, cls: Def) -> None:
    for name, method in classes.written_in(file, cls).items():
        prefix = next((each for each in prefixes if name.startswith(each)), "")
        field = classes.own_member(file, cls, name.removeprefix(prefix)) if prefix else None
        span = file.span(method.key) if method.unit is file.unit else None
        if span and field and field.fact.sort == f.VARIABLE:
            at, text = Position(span.line), field.fact.name
            file.add_edge(method.key, field.id, at, rule=HOOK, text=text, edge_type=f.REFERENCES)


def add_member(file: BoundFile, cls: Def, member: Def) -> None:
    span = file.span(member.key if member.unit is file.unit else cls.key)
    is_method = member.fact.sort == f.FUNCTION
    if span and member.id and member.id != cls.id:
        file.add_edge(
            cls.key,
            member.id,
            Position(span.line),
            rule=HOOK,
            text=member.fact.name,
            edge_type=f.CALLS if is_method else f.REFERENCES,
            is_sure=not is_method,
            attrs='{"exact":true}',  # an heir that overrides it has an edge of its own
        )


def _add_hooks(bases: Names, methods: Names, file: BoundFile, cls: Def) -> None:
    """A base that is itself one of the framework's has its own edges, but a mixin has none."""
    for ancestor in classes.own_lineage(file, cls):
        if ancestor is not cls and classes.derives_from(file, ancestor, bases):
            continue
        for name, member in classes.written_in(file, ancestor).items():
            if member.fact.sort == f.CLASS and name in ("Meta", "Media", "Config"):
                for option in classes.written_in(file, member).values():
                    add_member(file, cls, option)
            elif member.fact.sort == f.VARIABLE or methods.holds(name):
                add_member(file, cls, member)
