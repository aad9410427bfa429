"""Pillars and diagrams."""

import os
import re
from xml.etree import ElementTree

import pygraphviz
import pytest

import redraw

FORMATS = ("text", "mermaid", "dot", "svg")


def eaten(project, files):
    repo = project(files)
    repo.eat()
    return repo


def module(name, *used):
    calls = "".join(f"    {other}.f{n}()\n" for other in used for n in range(3)) or "    pass\n"
    return "".join(f"from app import {other}\n" for other in used) + "".join(
        f"def f{n}():\n{calls}" for n in range(3)
    )


def test_a_flat_package_falls_into_its_communities_in_layers(project):
    ties = {"web_a": ["web_b", "web_c"], "web_b": ["web_c"], "web_c": ["web_a", "db_a"], "db_a": ["db_b", "db_c"], "db_b": ["db_c"], "db_c": ["db_a"],
            "pay_a": ["pay_b"], "pay_b": ["pay_a", "db_a"]}  # fmt: skip
    repo = eaten(
        project,
        {f"app/{name}.py": module(name, *used) for name, used in ties.items()}
        | {"tests/test_a.py": ""},
    )
    rows = repo.select(
        "SELECT list(DISTINCT dotted[5:7]), any_value(layer), bool_and(evidence LIKE '%ties are in%') FROM pillars GROUP BY pillar ORDER BY 1"
    )
    assert rows == [(["db_"], 1, True), (["pay"], 0, True), (["web"], 0, True)]


def test_folders_stay_whole_and_name_their_pillars(project):
    files = {
        f"src/{part}/m{n}.ts": f"import {{f}} from '../core/m{n}'\nexport function g() {{ f() }}"
        for part in ("web", "jobs", "cli")
        for n in range(5)
    }
    repo = eaten(
        project, files | {f"src/core/m{n}.ts": "export function f() {\n}" for n in range(5)}
    )
    assert [(row["label"], row["layer"], row["count"]) for row in repo.open().draw().rows] == [
        ("cli", 0, 5),
        ("jobs", 0, 5),
        ("web", 0, 5),
        ("core", 1, 5),
    ]
    assert [row["label"] for row in repo.open().draw("src/web/").rows] == [
        f"m{n}" for n in range(5)
    ]


def test_a_package_shows_its_modules_with_cycles_marked(project):
    repo = eaten(
        project,
        {
            "app/__init__.py": "",
            "app/a.py": module("a", "b"),
            "app/b.py": "from app import a\n" + module("b"),
        },
    )
    assert re.search(r"\[b\].*\n +-> a \(1, cycle\)", repo.run("draw", "app").stdout)
    assert all("cycle" in repo.open().draw("app", format=form).text for form in FORMATS)


def test_a_neighbourhood_has_its_radius_and_marks_dispatch(shop):
    def labels(**options):
        return {row["label"] for row in shop.open().draw("pay.authorize", **options).rows}

    assert labels() == {"pay.authorize", "Card.charge"} and labels(radius=2) - labels() == {
        "Cart.checkout"
    }
    assert "-> Card.charge (1, may)" in shop.run("draw", "authorize", "--radius", "2").stdout


def test_a_big_graph_is_grouped_and_says_what_it_leaves_out(project):
    files = {
        f"app/m{n}.py": module("", *(f"m{other}" for other in range(n)[:8])) for n in range(60)
    }
    estate = eaten(project, files | {"app/__init__.py": ""}).open()
    for drawing in (estate.draw(), estate.draw("app"), estate.draw("m0.f0", radius=5)):
        assert len(drawing.rows) <= 33 and len(drawing.arrows) <= 3 * len(drawing.rows)
        assert drawing.truncated == (f"of {drawing.arrows_total} are drawn" in drawing.text)
    assert sum(row["count"] for row in estate.draw("app").rows) == 61


@pytest.mark.parametrize("form", FORMATS)
def test_the_same_estate_gives_the_same_bytes_and_an_empty_one_draws_too(shop, project, form):
    drawn = {
        shop.run("draw", "--format", form, env=os.environ | {"PYTHONHASHSEED": seed}).stdout
        for seed in "12"
    }
    assert len(drawn) == 1 and "cart" in drawn.pop()
    assert eaten(project, {}).open().draw(format=form).rows == []


def test_names_stay_text_in_every_format(project):
    path = 'x"] --> evil["<script>&amp;\\N`{|}#35;.py'
    estate = eaten(project, {"a.py": "def f(): ...\n", path: "import a\ndef g(): a.f()\n"}).open()
    dot, mermaid, svg = (estate.draw("a.f", format=form).text for form in ("dot", "mermaid", "svg"))
    graph = pygraphviz.AGraph(dot)
    rendered = ElementTree.fromstring(graph.draw(format="svg", prog="dot"))
    assert (
        len(graph) == 2
        and f"{path}:2" in rendered.itertext()
        and f"{path}:2" in ElementTree.fromstring(svg).itertext()
    )
    (label,) = re.findall(r'^  n0\["[^"<>]*<br/>([^"<>`]*)"\]$', mermaid, re.MULTILINE)
    assert re.sub(r"#(\d+);", lambda match: chr(int(match[1])), label) == f"{path}:2"


def test_graphys_picture_of_itself_is_up_to_date():
    assert redraw.PICTURE.read_text("utf-8") == redraw.drawn(), "run `python tests/redraw.py`"
