"""Jupyter notebooks, by cell."""

import json
from random import Random

import pytest

from mutations import damaged
from support import names

TIDES = "def load(port): ...\ndef plot(table): ...\ndef only_in_output(): ...\n"
CELLS = [
    "%matplotlib inline\n!pip install \\\n  tides\nfrom tides import load, plot",
    'table = load("é")',
    "%%time\nfiles = !ls\nfor file in files:\n    !cat {file}\n    %time plot(table)\nplot?",
    "%%bash\nload (port",
    "def again():\n    return load(1)",
]


def notebook(cells, output="only_in_output()", language="python", **style):
    outputs = [{"output_type": "stream", "name": "stdout", "text": [output]}]
    code = [
        {"cell_type": "code", "outputs": outputs, "source": text.splitlines(keepends=True)}
        for text in cells
    ]
    prose = {"cell_type": "markdown", "source": ["only_in_output()"]}
    document = {"cells": [prose, *code], "metadata": {"kernelspec": {"language": language}}}
    return json.dumps(document, **{"indent": 1} | style)


def eaten(project, text=None):
    repo = project({"tides.py": TIDES, "report.ipynb": (text or notebook(CELLS)).encode()})
    repo.commit()
    repo.eat(ring="none")
    return repo


def test_a_blast_names_the_cells(project):
    repo = eaten(project)
    estate = repo.open()
    assert sorted(names(estate.blast("load"))) == [
        *("report", "report.again", "report.cell_3", "report.cell_4", "report.cell_6"),
        "report.table",
    ]
    files = "SELECT language, status FROM files WHERE file = 'report.ipynb'"
    assert repo.select(files) == [("jupyter", "ok")]
    unused = estate.blast("only_in_output")
    assert (unused.rows, unused.leads) == ([], [])


@pytest.mark.parametrize("style", [{}, {"indent": None}, {"ensure_ascii": False}])
def test_a_use_stands_where_the_file_spells_it(project, style):
    text = notebook([*CELLS, 'print("é\\n\U0001f30a", plot(1))'], **style)
    repo = eaten(project, text)
    uses = repo.select("SELECT line, col, dst_repr FROM adj WHERE edge_type = 'calls'")
    assert sorted(name for _, _, name in uses) == ["load", "load", "plot", "plot"]
    assert all(text.split("\n")[line - 1][col - 1 :].startswith(name) for line, col, name in uses)


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        (notebook(CELLS, output="other\n" * 9), []),
        (notebook([each.replace("plot(table)", "plot(2)") for each in CELLS]), ["report.cell_4"]),
        (notebook([each.replace("inline", "widget") for each in CELLS]), ["report.cell_2"]),
        (notebook([each.replace("load(1)", "load(2)") for each in CELLS]), ["report.again"]),
    ],
    ids=["an output", "a statement", "a magic", "a function"],
)
def test_what_counts_as_a_change(project, text, changed):
    repo = eaten(project)
    repo.write("report.ipynb", text.encode())
    assert [row["dotted"] for row in repo.open().blast(diff="HEAD").changes] == changed
    assert repo.rows() == repo.rows_from_scratch()


def test_what_cannot_be_read_is_said(project):
    repo = project(
        {
            "tides.py": TIDES,
            "draft.ipynb": notebook(["load(", "import tides\ntides.plot(1)"]),
            "large.ipynb": notebook(["import tides\ntides.plot(1)"], output="A" * 5_000_000),
            "r.ipynb": notebook(["plot(1)"], language="R"),
            "merge.ipynb": "<<<<<<< HEAD\n{}",
            ".ipynb_checkpoints/draft-checkpoint.ipynb": notebook(["import tides\ntides.plot(1)"]),
        }
    )
    assert {row["file"]: row["problem"] for row in repo.eat(ring="none").rows} == {
        "draft.ipynb": "syntax error in cell 2",
        "merge.ipynb": "not a notebook: syntax error at line 1",
        "r.ipynb": "a notebook in R, which is not read",
    }
    assert sorted(names(repo.open().blast("plot"))) == ["draft.cell_3", "large.cell_2"]


def test_damaged_cells_are_read_and_bound(project):
    chance = Random(0)
    files = {
        f"n{n}.ipynb": notebook([damaged(c, chance) for c in CELLS]).encode() for n in range(20)
    }
    repo = project(files | {"tides.py": TIDES, "empty.ipynb": notebook([])})
    assert [row for row in repo.eat(ring="none").rows if row["status"] == "skipped"] == []
