"""Small programs, in `tests/cases/*.txt`, that say in comments what the graph must hold.

    === A title             begins a case
    blast seed: +a -b       the blast of `seed` holds `a` and does not hold `b`
    --- path/to/file.py     begins one of its files

On a line of code, after `#:`, `//:`, `--:`, `<!--:` or `@*:`:

    @name                   what this line defines is `name` in this case
    -> a b                  the calls written on this line reach `a` and `b` and nothing else;
                            `none` for no target
    ~> a                    some edge goes from this line to `a`

A file's path stands for its module.

A plain `a` must be reached as `sure`, and `a?` only as `may`: `-> cat? dog?`, `blast seed: +a?`.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from support import tables

_NOTE = re.compile(r"(?:#|//|--|@\*): +(?=[@~-])(?:@(\w+))? *(?:([-~]>) +(.*?\S))? *(?:-->|\*@)?$")
_MODULE_LINE = 0
_NODES = (
    f"SELECT id, file, if(kind = 'module', {_MODULE_LINE}, line) AS line FROM nodes "
    "WHERE origin = 'own'"
)
_EDGES = """
    SELECT file, line, dst AS id, certainty, edge_type = 'calls' AND NOT implicit AS is_call
    FROM adj WHERE origin = 'own' AND edge_type <> 'contains'
"""


class Arrow(NamedTuple):
    file: str
    line: int
    sign: str
    targets: list


@dataclass
class Case:
    title: str
    blasts: list = field(default_factory=list)  # (seed, claims)
    files: dict = field(default_factory=dict)
    named: dict = field(default_factory=dict)  # name -> (file, line)
    arrows: list = field(default_factory=list)

    def faults(self, repo):
        """How the eaten repo falls short of this case."""
        estate = repo.open()
        rows = tables(estate, nodes=_NODES, edges=_EDGES)
        places = {node["id"]: (node["file"], node["line"]) for node in rows["nodes"]}
        edges = [edge for edge in rows["edges"] if edge["id"] in places]
        for arrow in self.arrows:
            yield from self._arrow_faults(arrow, edges, places)
        for seed, claims in self.blasts:
            seeds = [id for id, place in places.items() if place == self.named[seed]]
            reached = _certainties(estate.blast(min(seeds, key=len), limit=0).rows, places)
            for claim in claims:
                place, certainty = self._expected(claim[1:])
                wanted = certainty if claim.startswith("+") else None
                if reached.get(place) != wanted:
                    yield f"the blast of {seed} should have {claim}, and has {reached.get(place)}"

    def _arrow_faults(self, arrow, edges, places):
        found = [edge for edge in edges if (edge["file"], edge["line"]) == (arrow.file, arrow.line)]
        wanted = dict(self._expected(target) for target in arrow.targets if target != "none")
        if arrow.sign == "->":
            found = [edge for edge in found if edge["is_call"]]
            holds = wanted == _certainties(found, places)
        else:
            holds = wanted.items() <= _certainties(found, places).items()
        if not holds:
            has = sorted({f"{edge['id']} ({edge['certainty']})" for edge in found})
            written = " ".join([arrow.sign, *arrow.targets])
            yield f"{arrow.file}:{arrow.line} should have {written}, and has {has}"

    def _expected(self, target):
        """Its place and its certainty."""
        return self.named[target.removesuffix("?")], "may" if target.endswith("?") else "sure"


def _certainties(rows, places):
    """By place. A place that is reached in several ways is `sure` if one of them is."""
    found = {}
    for row in rows:
        place = places.get(row["id"])
        if found.get(place) != "sure":
            found[place] = row["certainty"]
    return found


def read(path):
    _, *blocks = re.split(r"^=== ", path.read_text("utf-8"), flags=re.MULTILINE)
    return [_case(block) for block in blocks]


def _case(block):
    head, *files = re.split(r"^--- (?=\S)", block, flags=re.MULTILINE)
    title, *blasts = head.strip().split("\n")
    case = Case(title)
    for blast in filter(None, blasts):
        seed, _, claims = blast.removeprefix("blast ").partition(":")
        case.blasts.append((seed, claims.split()))
    for file in files:
        path, _, text = file.partition("\n")
        case.files[path] = text.encode()
        case.named[path] = (path, _MODULE_LINE)
        for number, line in enumerate(text.split("\n"), 1):
            name, arrow, targets = (
                note.groups() if (note := _NOTE.search(line)) else (None, None, None)
            )
            if name:
                assert name not in case.named, f"{title}: @{name} is given twice"
                case.named[name] = (path, number)
            if arrow:
                case.arrows.append(Arrow(path, number, arrow, targets.split()))
    return case
