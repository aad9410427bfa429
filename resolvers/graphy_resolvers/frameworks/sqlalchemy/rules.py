"""SQLAlchemy's rules, gathered."""

from graphy_resolvers.binding.rules import HasMembers
from graphy_resolvers.frameworks.sqlalchemy import fields, queries, tables

RULES = tables.RULES._replace(
    files=(*tables.RULES.files, fields.add_all),
    gives=queries.GIVES,
    members=(HasMembers(queries.member),),
    attributes=(queries.attribute,),
)
