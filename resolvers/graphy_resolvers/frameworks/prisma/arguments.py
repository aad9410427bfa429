"""The fields that a query's arguments name, as `{ where: { author: { name } } }` does two."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.edge_rules import FIELD
from graphy_resolvers.binding.rule_file import BoundFile, Placed
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.prisma import schemas
from graphy_resolvers.frameworks.written import follow
from graphy_resolvers.frameworks.written.code import Written

# Right inside these, a key is a field first. So a model may have one that is called `data`.
_HOLDING_FIELDS = frozenset({
    "where", "select", "include", "omit", "data", "orderBy", "cursor", "having", "AND", "OR", "NOT",
    "some", "every", "none", "is", "isNot", "_count", "_sum", "_avg", "_min", "_max",
})  # fmt: skip
_WRITING = frozenset({
    "create", "createMany", "update", "updateMany", "upsert", "connect", "connectOrCreate",
    "disconnect", "set", "delete", "deleteMany",
})  # fmt: skip
_LISTING_FIELDS = ("by", "distinct")
_OTHER_WORDS = ("_all", "_relevance", "skipDuplicates")


class Query(NamedTuple):
    """Whose arguments they are."""

    owner: str
    at: Placed  # stands for whatever is written in another file
    is_sure: bool = True


class Arguments:
    def __init__(self, file: BoundFile) -> None:
        self._file = file
        self._seen: set[object] = set()

    def add(self, query: Query, model: Def, written: Written, are_fields: bool = False) -> None:
        """`are_fields` says whether its keys are fields, or may be words such as `where`."""
        for entry in follow.read_items(written):
            place = (
                query.owner,
                model,
                entry.file.unit,
                entry.expression.line,
                entry.expression.column,
            )
            if place not in self._seen:
                self._seen.add(place)
                self._add_entry(query, model, entry, are_fields)

    def _add_entry(self, query: Query, model: Def, entry: Written, are_fields: bool) -> None:
        ev, key = self._file.ev, entry.keyword
        is_word = key in _HOLDING_FIELDS or key in _WRITING
        if (field := schemas.field(ev, model, key)) and (are_fields or not is_word):
            self._add_field(query, field, entry)
            if related := schemas.related_by(ev, field):
                self.add(query, related, entry)
        elif key in _LISTING_FIELDS:
            for item in follow.read_items(entry) or [entry]:
                if field := schemas.field(ev, model, item.expression.text or ""):
                    self._add_field(query, field, item)
        elif is_word:
            self.add(query, model, entry, are_fields=key in _HOLDING_FIELDS)
        elif not key:  # an item of a list
            self.add(query, model, entry, are_fields)
        elif "_" in key.lstrip("_") and entry.expression.items:  # `guestId_roomId: { ... }`
            self.add(query, model, entry, are_fields=True)
        elif are_fields and query.is_sure and key.isidentifier() and key not in _OTHER_WORDS:
            literal, at = f"{model.fact.path}.{key}", entry.place_in(self._file, query.at)
            self._file.add_outside_use(query.owner, literal, reasons.NO_SUCH_MEMBER, at, key)

    def _add_field(self, query: Query, field: Def, written: Written) -> None:
        self._file.add_edge(
            query.owner,
            field.id,
            written.place_in(self._file, query.at),
            rule=FIELD,
            text=field.fact.name,
            edge_type=f.REFERENCES,
            is_sure=query.is_sure,
        )
