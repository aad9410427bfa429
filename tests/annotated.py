"""Small programs that say, in comments, what the graph must hold. They are the files `tests/cases/*.txt`.

    === A title             begins a case
    blast seed: +a -b       the blast of `seed` holds `a` and does not hold `b`
    --- path/to/file.py     begins one of its files

On a line of code, after `#:`, `//:` or `--:`:

    @name                   what this line defines is `name` in this case
    -> a b                  the calls written on this line reach `a` and `b` and nothing else; `none` for no target
    ~> a                    some edge goes from this line to `a`

A file's path stands for its module.
"""

import re
from dataclasses import dataclass, field

from support import tables

_NOTE = re.compile(r"(?:#|//|--): +(?=[@~-])(?:@(\w+))? *(?:([-~]>) +(.*\S))? *$")
_MODULE_LINE = 0
_NODES = f"SELECT id, file, if(kind = 'module', {_MODULE_LINE}, line) AS line FROM nodes WHERE origin = 'own'"
_EDGES = """
    SELECT file, line, dst, edge_type = 'calls' AND NOT implicit AS is_call FROM adj
    WHERE origin = 'own' AND edge_type <> 'contains'
"""


@dataclass
class Case:
    title: str
    blasts: list = field(default_factory=list)  # (seed, claims)
    files: dict = field(default_factory=dict)
    named: dict = field(default_factory=dict)  # name -> (file, line)
    arrows: list = field(default_factory=list)  # (file, line, arrow, names)

    def faults(self, repo):
        """How the eaten repo falls short of this case."""
        estate = repo.open()
        rows = tables(estate, nodes=_NODES, edges=_EDGES)
        places = {id: (file, line) for id, file, line in map(dict.values, rows["nodes"])}
        edges = [tuple(edge.values()) for edge in rows["edges"] if edge["dst"] in places]
        for file, line, arrow, names in self.arrows:
            wanted = {self.named[name] for name in names if name != "none"}
            found = {dst for *site, dst, is_call in edges if site == [file, line] and (is_call or arrow == "~>")}
            reached = {places[dst] for dst in found}
            if wanted - reached or (arrow == "->" and reached - wanted):
                yield f"{file}:{line} should have {arrow} {' '.join(names)}, and has {sorted(found)}"
        for seed, claims in self.blasts:
            seeds = [id for id, place in places.items() if place == self.named[seed]]
            reached = {places.get(row["id"]) for row in estate.blast(min(seeds, key=len), limit=0).rows}
            for claim in claims:
                if (self.named[claim[1:]] in reached) != claim.startswith("+"):
                    yield f"the blast of {seed} should have {claim}"


def read(path):
    _, *blocks = re.split(r"^=== ", path.read_text("utf-8"), flags=re.MULTILINE)
    return [_case(block) for block in blocks]


def _case(block):
    head, *files = re.split(r"^--- ", block, flags=re.MULTILINE)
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
            name, arrow, targets = note.groups() if (note := _NOTE.search(line)) else (None, None, None)
            if name:
                assert name not in case.named, f"{title}: @{name} is given twice"
                case.named[name] = (path, number)
            if arrow:
                case.arrows.append((path, number, arrow, targets.split()))
    return case
