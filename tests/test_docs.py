"""The manual is complete, and its examples run."""

import json
import re
import shlex
import sys
import tomllib
from pathlib import Path

import click
import pytest

import graphy
import samples
from graphy.cli.main import command
from graphy.mcp.tools import TOOLS
from graphy_resolvers.binding import reasons
from support import CHECKOUT, GRAPHY, execute

VERBS = (CHECKOUT / "docs/verbs.md").read_text("utf-8")
SQL = (CHECKOUT / "docs/sql.md").read_text("utf-8")


def examples(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert found
    return found


def section(page, title):
    return page.partition(f"\n## {title}")[2].partition("\n## ")[0]


def unmentioned(words, text):
    return sorted({word for word in words if not re.search(rf"`{re.escape(word)}[` ]", text)})


@pytest.fixture
def repo(project, install):
    install(samples.INSTALLED)
    repo = project(samples.SHOP)
    repo.eat()
    return repo


@pytest.mark.parametrize("verb", command().commands)
def test_each_verb_is_documented_with_its_flags_and_has_an_example_in_its_help(verb):
    described = command().commands[verb]
    flags = [
        flag
        for option in described.params
        for flag in (*option.opts, *option.secondary_opts)
        if flag[0] == "-"
    ]
    text = section(VERBS, f"{verb}\n")
    assert f"graphy {verb}" in text
    assert [flag for flag in flags if flag not in text + section(VERBS, "Shared flags")] == []
    assert f"graphy {verb}" in described.get_help(click.Context(described)).partition("Options:")[0]


def test_each_error_code_and_method_is_documented():
    source = "".join(path.read_text("utf-8") for path in Path(graphy.__file__).parent.rglob("*.py"))
    assert (
        unmentioned(
            re.findall(r'(?:GraphyError|Symbol)\(\s*"([a-z-]+)"', source), section(VERBS, "Exit")
        )
        == []
    )
    methods = [
        name for name, member in vars(graphy.Estate).items() if callable(member) and name[0] != "_"
    ]
    assert unmentioned(methods, section(VERBS, "Python")) == []


def test_the_commands_run(repo):
    seen = set()
    for line in "".join(examples(VERBS, "sh")).splitlines():
        _, verb, *arguments = shlex.split(line)
        # A verb's first example is no fork, so that it is seen to import what it needs.
        done = (
            repo.run(verb, *arguments)
            if verb in seen
            else execute(GRAPHY, verb, *arguments, cwd=repo.root)
        )
        assert done.returncode == 0, (line, done.stderr)
        seen.add(verb)


def test_the_symbols_are_found(shop):
    rows = [
        line.split("|")[2]
        for line in section(VERBS, "Symbols").splitlines()
        if line.startswith("|")
    ]
    symbols = re.findall("`(.+?)`", "".join(rows))
    assert [shop.open().explain(symbol).total for symbol in symbols] == [1] * len(symbols) != []


def test_the_python_example_runs(repo):
    (example,) = examples(VERBS, "python")
    done = execute(sys.executable, "-P", "-c", example, cwd=repo.root)
    assert done.returncode == 0, done.stderr
    assert "1 shop://method/shop.cart.Cart.total src/shop/cart.py 12" in done.stdout


def test_the_settings_are_understood(repo):
    (example,) = examples(VERBS, "toml")
    repo.write("graphy.toml", example)
    repo.write("env/postal.py", "")
    result = repo.eat()
    assert (result.problems, result.options) == ([], {"packages": ["shop"], "ring": "direct"})


def test_each_view_column_and_value_is_documented(shop):
    for view in shop.json("estate")["rows"]:
        title = (
            "blast(id)"
            if "(" in view["view"]
            else f"{view['view']}\n"
            if f"## {view['view']}\n" in SQL
            else "Findings"
        )
        assert section(SQL, title)
        assert (
            unmentioned(
                view["columns"],
                section(SQL, title)
                + section(SQL, "Shared columns")
                + section(SQL, "History") * (view["count"] is None),
            )
            == []
        )
    known = [
        value for name, value in vars(reasons).items() if name.isupper() and isinstance(value, str)
    ]
    assert unmentioned(known, section(SQL, "labels")) == []
    values = shop.column("SELECT unnest([rule, edge_type] || json_keys(attrs)) FROM adj")
    assert unmentioned(values, section(SQL, "adj")) == []


@pytest.mark.parametrize("query", examples(SQL, "sql"), ids=lambda query: query[:40])
def test_each_query_of_the_cookbook_has_an_answer(shop, query):
    assert shop.select(query)


def test_each_tool_is_documented_with_its_arguments_and_each_client_has_settings_that_parse():
    page = (CHECKOUT / "docs/agents.md").read_text("utf-8")
    for name, tool in TOOLS.items():
        (row,) = re.findall(rf"^\| `{name}` \|(.*)", page, re.MULTILINE)
        assert {*re.findall(r"`(\w+)`", row), "repo", "tokens"} == tool.parameters.keys()
    settings = [
        *map(json.loads, examples(page, "json")),
        *map(tomllib.loads, examples(page, "toml")),
    ]
    assert {servers["graphy"]["args"][0] for each in settings for servers in each.values()} == {
        "mcp"
    }


def test_the_example_rules_hold_in_the_shop(repo):
    example, *_ = examples((CHECKOUT / "docs/rules.md").read_text("utf-8"), "toml")
    repo.write("graphy.toml", example)
    result = repo.open().check(update=True)
    assert result.rows == [] and len(result.rules) == 5
