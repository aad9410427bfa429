"""One Jupyter notebook's bytes to its facts.

Its cells are read as one module, from the top down. Each is also a definition, `cell_3`, which owns
its loose statements and refers to all that it defines. A line is one of the JSON file, as editors,
grep and git count them.
"""

from __future__ import annotations

import hashlib
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import repair
from graphy_producers.python.notebook_cells import Cell, Line, code_cells
from graphy_producers.python.produce import lower
from graphy_producers.python.style import STYLE
from graphy_producers.python.walk import Walk
from graphy_producers.syntax.relocation import Point, Relocation
from graphy_producers.syntax.shapes import FileShape, Lines, shapes_of
from graphy_producers.syntax.text import decode


class _Notebook:
    def __init__(self, data: bytes, path: str) -> None:
        text = decode(data)
        self.cells = code_cells(text)
        self._lines = [line for cell in self.cells for line in cell.lines]
        self._cell_of_line = [cell for cell in self.cells for _ in cell.lines]
        last_line = text.count("\n") + (not text.endswith("\n"))
        self.relocation = Relocation(self._locate, first_moved=1, last_line=last_line)
        self.walk, self.root, self.facts = _lowered(self.cells, path)
        self.keys: dict[int, str] = {}  # by the cell's number
        self._define_cells()
        self._give_code_to_cells()

    def _locate(self, line: int, column: int) -> Point:
        if not self._lines:
            return Point(1, 1)
        found = self._lines[min(line, len(self._lines)) - 1]
        return Point(found.number, found.column_of(column))

    def key_at(self, line: int) -> str:
        return self.keys[self._cell_of_line[min(line, len(self._lines)) - 1].number]

    def _define_cells(self) -> None:
        """To the binder a cell is a variable, since its code runs in the module's scope."""
        w, first = self.walk, 1
        taken = {definition.path for definition in w.definitions.values()}
        for cell in self.cells:
            name = f"cell_{cell.number}"
            while name in taken:
                name += "_"
            key = self.keys[cell.number] = w.define(f.VARIABLE, "func", name, f.TOP)
            last = first + len(cell.lines) - 1
            self.facts.positions.spans.append(f.Span(key, first, last, f"cell {cell.number}", ""))
            first = last + 1

    def _give_code_to_cells(self) -> None:
        w, positions = self.walk, self.facts.positions
        defined = [(span.key, span.line) for span in w.spans.values()]
        for site in positions.sites:
            owner = self._nearest_node(site.owner)
            if owner == f.TOP and site.edge_type is not f.IMPORTS:
                site.owner = self.key_at(site.line)
            elif owner and w.definitions[owner].sort == f.VARIABLE:
                defined.append((owner, site.line))  # several cells may assign to it
        for at, bridge in enumerate(positions.bridges):
            if bridge.owner == f.TOP:
                positions.bridges[at] = f.replace(bridge, owner=self.key_at(bridge.line))
        uses: dict[tuple[str, str], f.Site] = {}
        for key, line in defined:
            definition, cell = w.definitions[key], self.key_at(line)
            if not definition.parent:
                term, name = w.term(f.Defined(key)), definition.name
                site = f.Site(cell, f.REFERENCES, term, name, name, line, 1, f.IMPLICIT)
                uses.setdefault((cell, definition.path), site)
        positions.sites.extend(uses.values())

    def _nearest_node(self, key: str) -> str:
        definitions = self.walk.definitions
        while key and not definitions[key].kind:
            key = definitions[key].parent
        return key


class _Lowered(NamedTuple):
    walk: Walk
    root: Node
    facts: f.Facts


def _lowered(cells: list[Cell], path: str) -> _Lowered:
    """A cell that is no valid Python is left out, so that it spoils no other."""
    whole = _Lowered(*lower(_code([line for cell in cells for line in cell.lines]).encode(), path))
    if not whole.facts.problem:
        return whole
    broken = [cell.number for cell in cells if repair.parsed(_code(cell.lines)).problem]
    if not broken:
        return whole
    texts = [
        "\n" * len(cell.lines) if cell.number in broken else _code(cell.lines) for cell in cells
    ]
    walk, root, facts = lower("".join(texts).encode(), path)
    return _Lowered(walk, root, facts._replace(problem=f"syntax error in cell {broken[0]}"))


def _code(lines: list[Line]) -> str:
    return "".join([f"{line.code}\n" for line in lines])


def produce(data: bytes, path: str) -> f.Facts:
    notebook = _Notebook(data, path)
    facts = notebook.facts
    # An edit of an output moves the code, so no checksum of that stands for its positions.
    return notebook.relocation.of_facts(
        facts._replace(positions=f.replace(facts.positions, outline=0))
    )


def shapes(data: bytes, path: str) -> FileShape:
    notebook = _Notebook(data, path)
    w = notebook.walk
    for statement in notebook.root.named_children:
        if statement.type not in STYLE.imports and not statement.is_extra:
            key = notebook.key_at(statement.start_point.row + 1)
            w.wholes[w.define(f.FUNCTION, "", "", key)] = statement
    file = notebook.relocation.of_shapes(shapes_of(w, notebook.root, notebook.facts, STYLE))
    for cell in notebook.cells:
        key, first, last = notebook.keys[cell.number], cell.lines[0].number, cell.lines[-1].number
        shape = file.shapes[key]
        magics = [line.written.removesuffix("\\n") for line in cell.lines if line.is_magic]
        body = "\0".join([shape.head, shape.body, *magics]).encode()
        file.shapes[key] = shape._replace(
            ranges=(Lines(first, first, last),),
            head="",
            body=hashlib.blake2b(body, digest_size=8).hexdigest(),
        )
    return file
