"""How a framework's code names a database's tables, as data. `table_rules` applies it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from graphy_resolvers.binding.rules import NameSet


class TableCall(NamedTuple):
    """A call, a decorator or an annotation that names a table: `@Table(name = "orders")`."""

    names: NameSet
    position: int | None = 0
    """Of the argument that is the name. None if only a keyword gives it."""
    keywords: tuple[str, ...] = ()
    """Keywords that give the name, among the arguments or in an object of options."""
    schema_keywords: tuple[str, ...] = ("schema",)
    schema_position: int | None = None
    if_unresolved: tuple[str, ...] = ()
    """Last names that count where the callee is unknown, as on an untyped parameter."""
    steps: tuple[str, ...] = ()
    """An unknown callee counts only in a chain with one of these: `.from("t").select()`."""
    schema_steps: tuple[str, ...] = ()
    """Earlier calls of the chain that name the schema: `.withSchema("billing").from("t")`."""
    least_arguments: int = 1
    is_of_receiver: bool = False
    """Whether the table is that of the class which receives the call: `Order.init(...)`."""
    takes_alias: bool = False
    """Whether a second word is an alias, as in `"orders o"`. One after `as` always is."""
    is_routine: bool = False


class TableSetting(NamedTuple):
    """A member of a model that holds or returns its table's name: `__tablename__ = "orders"`."""

    bases: NameSet | None
    """None where a model needs no base, as in Go."""
    path: str
    """From the class to the member: `Meta.db_table`."""
    schema_path: str = ""
    """To a member that holds the schema's name, or a collection with the key `schema`."""
