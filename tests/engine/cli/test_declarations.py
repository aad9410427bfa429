"""A verb is declared once, and its command, tool and method follow."""

import ast
import inspect
import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import graphy
from agent import connected
from support import GRAPHY, execute, write_files

TOY = '''
    from __future__ import annotations

    from typing import Annotated

    from graphy.query.estate import OpenEstate
    from graphy.query.flags import DEFAULT_LIMIT, Limit
    from graphy.query.parameters import Argument, Option
    from graphy.query.results import NodeRow, Result, envelope, first, node_row
    from graphy.query.verbs import Job, Tool, Verb, fails_if_empty


    def sizes(
        estate: OpenEstate,
        file: Annotated[str, Argument()],
        *,
        at_least: Annotated[int, Option("Only those of so many lines.", "N", minimum=1)] = 1,
        limit: Limit = DEFAULT_LIMIT,
    ) -> Result[NodeRow]:
        """A file's functions."""
        view = estate.view()
        nodes = [node for node in view.generation.index.in_file(file) if node.kind == "func"]
        rows = [node_row(node) for node in nodes if node.end_line - node.line + 1 >= at_least]
        return Result(rows=first(rows, limit), **envelope(view, len(rows), limit))


    SIZES = Verb(
        job=Job.FIND,
        help="List a file's functions by size.",
        examples=("graphy sizes app.py --at-least 2",),
        run=sizes,
        text=lambda result: [row["name"] for row in result.rows],
        exit_code=fails_if_empty,
        methods=(sizes,),
        tool=Tool("A file's functions."),
    )
'''


def test_a_new_verb_takes_its_folder_and_one_line(project, tmp_path, monkeypatch):
    package = shutil.copytree(Path(graphy.__file__).parent, tmp_path / "patched/graphy")
    write_files(package, {"features/toy/__init__.py": "", "features/toy/verbs.py": TOY})
    registry = package / "registry.py"
    line = '    "sizes": "graphy.features.toy.verbs",\n'
    registry.write_text(registry.read_text().replace("VERBS = {\n", f"VERBS = {{\n{line}"))
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    root = project({"app.py": "def long():\n    pass\ndef short(): ...\n"}).root

    with connected(root) as agent:
        (tool,) = [tool for tool in agent.tools() if tool.name == "sizes"]
        assert tool.input_schema["required"] == ["file"]
        assert tool.input_schema["properties"]["at_least"] == {"type": "integer"}
        assert agent.ask("sizes", file="app.py", at_least="2") == "long\n"
        assert "at_least must be 1 or more" in agent.refused("sizes", file="app.py", at_least=0)

    def run(*arguments):
        return execute(GRAPHY, *arguments, cwd=root)

    assert "sizes       List a file's functions by size." in run("--help").stdout
    assert run("sizes", "app.py", "--at-least", "2").stdout == "long\n"
    assert run("sizes", "app.py", "--at-least", "3").returncode == 1
    answer = json.loads(run("sizes", "app.py", "--limit", "1", "--json").stdout)
    assert (len(answer["rows"]), answer["total"]) == (1, 2)

    script = "import graphy; print(graphy.open().sizes('app.py', at_least=2).rows[0]['name'])"
    assert execute(sys.executable, "-P", "-c", script, cwd=root).stdout == "long\n"


def test_type_checkers_are_told_of_each_method():
    (estate,) = ast.parse(inspect.getsource(graphy.Estate)).body
    (for_types,) = [each for each in estate.body if isinstance(each, ast.If)]
    typed = {each.targets[0].id: each.value.args[0].attr for each in for_types.body}
    made = [name for name, member in vars(graphy.Estate).items() if hasattr(member, "__wrapped__")]
    assert typed == {name: name for name in made}


@pytest.mark.parametrize(
    ("arguments", "declarations"),
    [(["--version"], set()), (["blast", "rate"], {"graphy.features.impact.verbs"})],
)
def test_a_command_loads_no_other_verb_and_no_runner(shop, arguments, declarations):
    done = shop.run(*arguments, env=os.environ | {"PYTHONVERBOSE": "1"})
    lines = [line for line in done.stderr.splitlines() if line.startswith("import '")]
    loaded = {line.split("'")[1] for line in lines}
    assert "graphy.registry" in loaded
    features = {name for name in loaded if name.startswith("graphy.features.")}
    assert {name for name in features if name.endswith(".verbs")} == declarations
    assert loaded.isdisjoint({"graphy.api", "graphy.query.conventions", "pydantic"})
