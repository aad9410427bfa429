"""One `.prisma` file's bytes to its facts and its shapes.

A field's value is what the client gives for it, so that code can go on from `post.author`.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable

from graphy_producers import facts as f
from graphy_producers import prisma as p
from graphy_producers.ids import segment
from graphy_producers.prisma import blocks
from graphy_producers.prisma.blocks import Block, Statement, Token
from graphy_producers.syntax.builder import MAX_DOC, MAX_SIGNATURE, Builder
from graphy_producers.syntax.shapes import FileShape, Lines, Shape
from graphy_producers.syntax.text import source_text

_SETTINGS = ("generator", "datasource")
_CLASSES = {"String": "String", "Int": "Number", "Float": "Number", "Boolean": "Boolean"}
_OTHER_SCALARS = ("BigInt", "Decimal", "DateTime", "Json", "Bytes", "Unsupported")
_LISTING_FIELDS = ("@@id", "@@unique", "@@index", "@@fulltext", "@relation")


def produce(data: bytes, path: str) -> f.Facts:
    text = source_text(data)
    schema, walk = blocks.read(text), _Walk(text)
    for block in schema.blocks:
        if block.keyword in _SETTINGS:
            walk.settings(block)
        else:
            walk.definition(block)
    return walk.finish("", schema.problem)


def _is_field(statement: Statement) -> bool:
    return statement.tokens[0].text.isidentifier()


def _string_in(statements: Iterable[Statement], attribute: str) -> Token | None:
    given = (token for each in statements for token in each.attribute(attribute))
    return next((token for token in given if token.is_string), None)


class _Walk(Builder):
    def __init__(self, text: str) -> None:
        super().__init__(text, text.encode())
        self._lines = text.split("\n")
        self._schema = self.module(f.OWN_SCOPE)

    def _note_values(self) -> None:
        """No span has one."""

    def settings(self, block: Block) -> None:
        self.declares[p.MAIN] = None
        for variable in (token for each in block.statements for token in each.attribute("env")):
            name, line, column = variable.content, variable.line, variable.column
            site = f.Site(f.TOP, f.REFERENCES, f.NO_TERM, "env", name, line, column, f.OPTIONAL)
            site.arguments = (f.Expression(f.NO_TERM, line, column, string=f.StringShape((name,))),)
            self.sites.append(site)
        given = {
            each.tokens[0].text: each.tokens[-1].content
            for each in block.statements
            if len(each.tokens) == 3  # and not `output = env("OUT")`
        }
        if given.get("provider", "").startswith("prisma-client"):
            self.declares[p.OUTPUT + given.get("output", "")] = None

    def definition(self, block: Block) -> None:
        is_enum = block.keyword == p.ENUM
        sort, kind = (f.NAMESPACE, p.ENUM) if is_enum else (f.CLASS, p.MODEL)
        key = self._define(sort, kind, block.name, f.TOP, block.end_line, block.doc)
        self.spans[key].signature = f"{block.keyword} {block.name.text}"
        table = _string_in(block.statements, "@@map") or block.name
        schema = _string_in(block.statements, "@@schema")
        has_table = block.keyword in ("model", "view")
        if has_table:
            self._bridge(key, f.BridgeKind.TABLE, table.content, table, schema)
        for statement in block.statements:
            if not _is_field(statement):
                self._listed_fields(key, statement, self.term(f.Defined(key)), f.NO_TERM)
                continue
            field = self._field(key, statement, is_typed=not is_enum)
            if has_table:
                column = _string_in([statement], "@map") or statement.tokens[0]
                content = f"{table.content}.{column.content}"
                self._bridge(field, f.BridgeKind.COLUMN, content, column, schema)

    def _field(self, model: str, statement: Statement, is_typed: bool) -> str:
        name, *rest = statement.tokens
        last = statement.tokens[-1]
        key = self._define(f.VARIABLE, p.FIELD, name, model, last.line, statement.doc)
        end = last.column - 1 + len(last.text) if last.line == name.line else None
        written = self._lines[name.line - 1][name.column - 1 : end]
        self.spans[key].signature = " ".join(written.split())[:MAX_SIGNATURE]
        if not is_typed or not rest or rest[0].text in _OTHER_SCALARS:
            return key
        if rest[0].text in _CLASSES:
            value = self.term(f.Builtin(_CLASSES[rest[0].text]))
        else:
            related = self._use(key, rest[0], self._schema)
            value = self.term(f.Typed(related))
            self._listed_fields(key, statement, self.term(f.Defined(model)), related)
            for default in statement.attribute("@default"):
                if default.text.isidentifier():
                    self._use(key, default, related, f.OPTIONAL)
        is_list = len(rest) > 1 and rest[1].text == "["
        self.amend(key, value=self.term(f.Builtin("Array", (value,))) if is_list else value)
        return key

    def _listed_fields(self, owner: str, statement: Statement, model: int, related: int) -> None:
        """Those in `[a, b(sort: Desc)]` are the model's, but after `references:` the other's."""
        for attribute in _LISTING_FIELDS:
            holder, brackets = model, ""
            for token in statement.attribute(attribute):
                if token.text in ("[", "("):
                    brackets += token.text
                elif token.text in ("]", ")"):
                    brackets = brackets[:-1]
                elif token.text.isidentifier() and brackets == "[":
                    self._use(owner, token, holder)
                elif token.text.isidentifier() and not brackets:
                    holder = related if token.text == "references" else model

    def _define(
        self, sort: f.Sort, kind: str, name: Token, parent: str, end_line: int, doc: str
    ) -> str:
        key = self.define(sort, kind, name.text, parent)
        self.scopes.setdefault(parent, {}).setdefault(name.text, self.term(f.Defined(key)))
        self.spans[key] = f.Span(key, name.line, end_line, "", doc[:MAX_DOC])
        return key

    def _use(self, owner: str, name: Token, holder: int, flags: int = 0) -> int:
        term = self.term(f.Member(name.text, holder))
        site = f.Site(
            owner, f.REFERENCES, term, name.text, name.text, name.line, name.column, flags
        )
        self.sites.append(site)
        return term

    def _bridge(
        self, owner: str, kind: f.BridgeKind, content: str, at: Token, schema: Token | None
    ) -> None:
        in_schema = schema.content if schema else ""
        bridge = f.Bridge(owner, kind, content, (), at.text, at.line, at.column, in_schema)
        self.bridges.append(bridge)


def shapes(data: bytes, path: str) -> FileShape:
    """What is not a field, such as an index, belongs to its model, and a generator to the file."""
    schema = blocks.read(source_text(data))
    found: dict[str, Shape] = {}
    settings: list[Token] = []
    for block in schema.blocks:
        if block.keyword in _SETTINGS:
            settings += [token for each in block.statements for token in each.tokens]
            continue
        model, kind = segment(block.name.text), p.ENUM if block.keyword == p.ENUM else p.MODEL
        attributes = [x for each in block.statements if not _is_field(each) for x in each.tokens]
        keyword = block.name._replace(text=block.keyword)
        found[model] = _shape(kind, block.name, block.end_line, [keyword, *attributes])
        for statement in filter(_is_field, block.statements):
            name, *rest = statement.tokens
            shape = _shape(p.FIELD, name, statement.tokens[-1].line, rest or [name])
            found[f"{model}.{segment(name.text)}"] = shape
    module = _shape("module", Token("", 1, 1), 1, settings)._replace(ranges=())
    return FileShape({"": module, **found}, {}, schema.problem)


def _shape(kind: str, name: Token, end_line: int, tokens: list[Token]) -> Shape:
    text = "\0".join([token.text for token in tokens])
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
    return Shape(
        kind=kind,
        name=name.text,
        line=name.line,
        ranges=(Lines(name.line, name.line, end_line),),
        head="",
        decorators="",
        body=digest,
        structure=digest,
        size=len(tokens),
    )
