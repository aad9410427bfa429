"""A tag's tokens to terms and sites.

Operators and keywords are passed over, so `a.b|f:c and not d` is the two operands `a.b|f:c` and
`d`. That reads Django's expressions and Jinja's alike, and whatever a custom tag takes.
"""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers.jinja import FILTER
from graphy_producers.jinja.template import Template
from graphy_producers.jinja.terms import Shown
from graphy_producers.jinja.tokens import Token

_KEYWORDS = frozenset(
    {"and", "as", "else", "if", "in", "is", "not", "or", "with"}
    | {"False", "None", "True", "false", "none", "true"}
)
_CLOSINGS = {"(": ")", "[": "]", "{": "}"}
_JOINING = ("~", "+", "%")
# Built-in filters that give what they are given, or some of it, and those that give one item.
_KEEPING = frozenset(
    {"default", "default_if_none", "dictsortreversed", "list", "rejectattr", "reverse", "safe"}
    | {"selectattr", "slice", "sort", "unique"}
)
_PICKING = frozenset({"first", "last", "random"})
_MAX_DEPTH = 30
_END = Token("", 0, 0, 0)


class Parser:
    def __init__(self, template: Template, tokens: list[Token]) -> None:
        self._template = template
        self._tokens = tokens
        self._position = 0
        self._depth = 0

    def operands(self, until: str = "") -> list[f.Expression]:
        """All up to a closing bracket or the end. One after `name=` has that as its keyword."""
        found = []
        while (token := self._next()) is not _END and token.text != until:
            keyword = ""
            if token.is_name and self._peek().text == "=":
                self._next()
                keyword, token = token.text, self._next()
            if token.text == "is":  # the name of one of Jinja's tests follows
                self._position += 2 if self._peek().text == "not" else 1
            elif operand := self._operand(token):
                found.append(f.replace(operand, keyword=keyword))
        return found

    def _peek(self, ahead: int = 0) -> Token:
        position = self._position + ahead
        return self._tokens[position] if position < len(self._tokens) else _END

    def _next(self) -> Token:
        token = self._peek()
        self._position += 1
        return token

    def _inside(self, opening: Token) -> list[f.Expression]:
        if self._depth == _MAX_DEPTH:
            return []
        self._depth += 1
        found = self.operands(until=_CLOSINGS[opening.text])
        self._depth -= 1
        return found

    def _operand(self, first: Token, with_filters: bool = True) -> f.Expression | None:
        at = f.Expression(f.NO_TERM, first.line, first.column)
        if first.is_string:
            return self._string(first, at) if with_filters else at
        if first.text in _CLOSINGS:
            inner = self._inside(first)
            term = inner[0].term if first.text == "(" and len(inner) == 1 else f.NO_TERM
            at = f.replace(at, items=tuple(inner) if first.text == "[" else None)
            term = self._steps(term, "…", None)
        elif first.is_name and first.text not in _KEYWORDS:
            term = self._template.read(first.text)
            site = self._template.site(f.REFERENCES, term, first, first.text, f.OPTIONAL)
            term = self._steps(term, first.text, site)
        else:
            return at if first.text.isdigit() else None
        return f.replace(at, term=self._filters(term) if with_filters else term)

    def _string(self, token: Token, at: f.Expression) -> f.Expression:
        """Whatever is joined to it, or done to it, is a hole at its end."""
        content = token.text[1:-1]
        is_extended = self._peek().text in _JOINING or self._peek(1).text == "add"
        self._filters(self._steps(f.NO_TERM, token.text, None))
        if is_extended:
            return f.replace(at, string=f.StringShape((content.partition("%")[0], ""), (0,)))
        return f.replace(at, string=f.StringShape((content,)))

    def _steps(self, term: int, text: str, site: f.Site | None) -> int:
        """Members, calls and subscripts. `site` is that of the last name."""
        template = self._template
        while self._peek(-1).touches(token := self._peek()):
            if token.text == "." and self._peek(1).text.isdigit():
                self._position += 2
                term, site = template.term(f.Element(term)), None
            elif token.text == "." and (name := self._peek(1)).is_name:
                self._position += 2
                text, member = f"{text}.{name.text}", template.term(f.Member(name.text, term))
                site = template.site(f.REFERENCES, member, name, text)
                term = member if self._peek().text == "(" else template.term(Shown(member))
            elif token.text == "(":
                arguments = self._inside(self._next())
                if site:
                    site.edge_type, site.arguments = f.CALLS, tuple(arguments)
                term, text, site = template.term(f.Call(term)), f"{text}()", None
            elif token.text == "[":
                self._inside(self._next())
                term, site = template.term(f.Apply(term, (f.NO_TERM,))), None
            else:
                break
        return term

    def _filters(self, term: int) -> int:
        template = self._template
        while self._peek().text == "|" and (name := self._peek(1)).is_name:
            self._position += 2
            function = template.term(f.Provided(FILTER, name.text))
            template.site(f.CALLS, function, name, name.text, f.OPTIONAL)
            if self._peek().text == "(":
                self._inside(self._next())
            elif self._peek().text == ":" and name.touches(self._next()):
                self._operand(self._next(), with_filters=False)
            if name.text in _PICKING:
                term = template.term(f.Element(term))
            elif name.text not in _KEEPING:
                term = template.term(f.Call(function, (term,)))
        return term
