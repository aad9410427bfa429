"""The producer: one Toy file's bytes to facts. It sees no other file.

use tax             # imports `tax.toy` from the same folder

def total           # a function. Each indented line is a call.
    subtotal
    tax.rate
"""

import re

from graphy_producers import facts as f
from graphy_producers.ids import segment
from graphy_producers.syntax.text import source_text

_USE = re.compile(r"use +(?P<name>\w+)")
_DEF = re.compile(r"def +(?P<name>\w+)")
_CALL = re.compile(r"\s+(?:(?P<module>\w+)\.)?(?P<name>\w+)")


def produce(data: bytes, path: str) -> f.Facts:
    lines = source_text(data).removesuffix("\n").split("\n")
    file = _File(len(lines))
    for number, line in enumerate(lines, 1):
        code, _, _comment = line.partition("#")
        file.read(code.rstrip(), number)
    return file.facts()


class _File:
    def __init__(self, line_count: int) -> None:
        self.terms = f.first_terms()
        self.definitions: dict[str, f.Definition] = {}
        self.top_scope: dict[str, f.TermId] = {}
        self.imports: list[str] = []
        self.sites: list[f.Site] = []
        self.spans = [f.Span(f.TOP, 1, line_count, signature="", doc="")]
        self.problem = ""

    def read(self, code: str, line: int) -> None:
        if match := _USE.fullmatch(code):
            self._use(match, line)
        elif match := _DEF.fullmatch(code):
            self._define(match["name"], line)
        elif match := _CALL.fullmatch(code):
            self._call(match, line)
        elif code and not self.problem:  # the rest of a broken file still counts
            self.problem = f"syntax error at line {line}"

    def facts(self) -> f.Facts:
        summary = f.Summary(self.terms, self.definitions, {f.TOP: self.top_scope}, stars=())
        positions = f.Positions(self.sites, self.spans, bridges=[])
        return f.Facts(summary, positions, tuple(self.imports), self.problem)

    def _use(self, match: re.Match[str], line: int) -> None:
        name = match["name"]
        self.imports.append(name)
        self.top_scope[name] = module = self._term(f.Import(name))
        self._site(f.TOP, f.IMPORTS, module, match, line)

    def _define(self, name: str, line: int) -> None:
        key = segment(name)
        self.definitions[key] = f.Definition(f.FUNCTION, "func", name, path=key, parent=f.TOP)
        self.top_scope[name] = self._term(f.Defined(key))
        self.spans.append(f.Span(key, line, line, signature=f"def {name}", doc=""))

    def _call(self, match: re.Match[str], line: int) -> None:
        if match["module"]:
            module = self._term(f.Name(match["module"]))
            callee = self._term(f.Member(match["name"], module))
        else:
            callee = self._term(f.Name(match["name"]))
        owner = self.spans[-1]
        owner.end_line = max(owner.end_line, line)
        self._site(owner.key, f.CALLS, callee, match, line)

    def _term(self, term: f.Term) -> f.TermId:
        self.terms.append(term)
        return len(self.terms) - 1

    def _site(
        self, owner: str, edge_type: f.EdgeType, term: f.TermId, match: re.Match[str], line: int
    ) -> None:
        written, column = match[0].split()[-1], match.start("name") + 1
        self.sites.append(f.Site(owner, edge_type, term, match["name"], written, line, column))
