"""The files that wire graphy into agents agree with the command."""

import json
import re
import tomllib

import graphy
from graphy.cli.main import command
from graphy.mcp.tools import TOOLS
from support import CHECKOUT, GRAPHY, execute


def read(path):
    return json.loads((CHECKOUT / path).read_text("utf-8"))


def test_the_marketplace_leads_to_a_plugin_that_starts_the_server():
    (entry,) = read(".claude-plugin/marketplace.json")["plugins"]
    plugin = read(f"{entry['source']}/.claude-plugin/plugin.json")
    server = read(f"{entry['source']}/.mcp.json")["mcpServers"]["graphy"]
    assert (plugin["name"], plugin["version"]) == (entry["name"], graphy.__version__)
    assert (
        server["command"] == "graphy"
        and execute(GRAPHY, *server["args"], cwd=CHECKOUT).returncode == 0
    )


def test_the_skill_names_only_tools_that_exist():
    skill = (CHECKOUT / "engine/plugin/skills/graphy/SKILL.md").read_text("utf-8")
    assert re.match(r"---\nname: graphy\ndescription: .+\n---\n", skill)
    assert (
        {*re.findall(r"^\|.*\| `(\w+)`", skill, re.MULTILINE)}
        <= TOOLS.keys()
        <= command().commands.keys()
    )


def test_the_registry_entry_matches_the_distribution():
    server, project = (
        read("engine/server.json"),
        tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"],
    )
    (package,) = server["packages"]
    assert server["version"] == package["version"] == graphy.__version__
    assert package["identifier"] == project["name"] in project["scripts"]
    assert len(server["description"]) <= 100
    assert f"mcp-name: {server['name']}" in (CHECKOUT / "README.md").read_text("utf-8")


def test_the_plugin_carries_the_hooks_that_an_install_writes(project):
    repo = project()
    repo.run("shell", "install")
    assert read("engine/plugin/hooks/hooks.json") == read(repo.root / ".claude/settings.json")
