"""Every tool, through a real client."""

import json
import re

import pytest
from mcp import MCPError

from agent import connected
from graphy.features.explore.tokens import count
from support import Repo

CALLS = {
    "explore": ({"query": "charge a card", "tokens": 500}, ["charge a card", "--tokens", "500"]),
    "hunt": ({"query": "charge"}, ["charge"]),
    "explain": ({"symbol": "Cart.total"}, ["Cart.total"]),
    "blast": ({"symbol": "rate", "depth": 2, "limit": 2}, ["rate", "--depth", "2", "--limit", "2"]),
    "routes": ({"symbol": "rate"}, ["rate"]),
    "health": ({"kinds": "dead_code"}, ["dead_code"]),
    "descend": ({"symbol": "buy"}, ["buy"]),
    "walk": ({"seed": "buy", "target": "lick"}, ["buy", "lick"]),
    "estate": (
        {"sql": "SELECT id, is_test, doc FROM nodes ORDER BY 1"},
        ["SELECT id, is_test, doc FROM nodes ORDER BY 1"],
    ),
    "draw": ({"symbol": "Cart", "format": "mermaid"}, ["Cart", "--format", "mermaid"]),
    "history": ({"query": "tax", "with": "rate"}, ["tax", "--with", "rate"]),
    "note": ({"action": "brief"}, ["brief"]),
}


@pytest.fixture(scope="module")
def agent(shop):
    with connected(shop.root / "src") as agent:
        yield agent


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    callers = "".join(f"def caller_{number}():\n    hub()\n" for number in range(900))
    repo = Repo(tmp_path_factory.mktemp("hub"), {"app.py": f"def hub():\n    pass\n{callers}"})
    with connected(repo.root) as agent:
        yield agent


def test_the_tool_list_is_small_and_annotated(agent):
    tools = agent.tools()
    listed = json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])
    assert {tool.name for tool in tools} == {*CALLS, "upgrade"}  # which needs a package to compare
    assert len(tools) <= 14 and count(listed) <= 2000
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["note"]
    assert [tool.name for tool in tools if tool.annotations.open_world_hint] == ["upgrade"]
    instructions = agent.client.instructions
    assert count(instructions) < 250 and "grep" in instructions
    assert [tool.name for tool in tools if tool.name not in instructions] == []


@pytest.mark.parametrize("tool", CALLS)
def test_a_reply_is_the_commands_text(agent, shop, tool):
    arguments, words = CALLS[tool]
    shop.run(tool, *words)  # so that both find the walk kept
    assert agent.ask(tool, **arguments) == shop.run(tool, *words).stdout != ""


def test_with_no_arguments_explore_orients_and_estate_describes(agent, shop):
    assert agent.ask("explore") == shop.run("explore").stdout
    assert "nodes: modules and definitions" in agent.ask("estate")


def test_receipts_pass_between_calls(agent):
    first = agent.ask("explore", query="Cart.checkout", tokens=200)
    again = agent.ask(
        "explore", query="Cart.checkout", tokens=200, have=re.findall(r"Receipt (\w+)", first)
    )
    assert "method.charge(" in first and "method.charge(" not in again


def test_unknown_and_ambiguous_symbols_are_errors_with_candidates(agent):
    assert "shop://method/shop.pay.Cash.charge" in agent.refused("blast", symbol="charge")
    assert "shop://func/shop.pay.authorize" in agent.refused("explain", symbol="authorise")
    assert "shop://method/shop.pay.Card.charge" in agent.refused("explore", pin=["charge"])


def test_no_hit_and_no_path_are_answers(agent):
    assert agent.ask("hunt", query="zzzz").startswith("No definition")
    assert agent.ask("walk", seed="rate", target="buy").startswith("No path")


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("blast", {"symbol": "rate", "dept": 1}, "no argument `dept`"),
        ("explain", {}, "needs the argument `symbol`"),
        ("explain", {"symbl": "rate"}, "no argument `symbl`; it takes symbol, limit"),
        ("explore", {"pin": [3]}, "`pin` must be of type array of strings"),
        ("blast", {"symbol": "rate", "depth": 1.5}, "`depth` must be of type integer"),
        ("blast", {"symbol": 3}, "`symbol` must be of type string"),
        ("blast", {"symbol": "rate", "depth": 0}, "depth must be 1 or more"),
        ("blast", {"symbol": "rate", "limit": -1}, "limit must be"),
        ("blast", {"symbol": "rate", "tokens": 5}, "100 or more"),
        ("explore", {"query": "rate", "tokens": 5}, "smallest answer needs"),
        ("explore", {"level": "all"}, "map, structure, source"),
        ("estate", {"sql": "SELEKT 1"}, "syntax error"),
        ("estate", {"sql": "COPY nodes TO 'out.csv'"}, "can read the estate only"),
        ("estate", {"sql": "FROM nodes", "limit": -1}, "limit must be"),
    ],
)
def test_bad_arguments_are_named(agent, tool, arguments, said):
    assert said in agent.refused(tool, **arguments)


def test_what_models_often_send_is_understood(agent):
    assert agent.ask("hunt", text="rate", limit="1") == agent.ask(
        "hunt", query="rate", limit=1.0, tokens=None
    )
    assert agent.ask("explore", pin="rate") == agent.ask("explore", pin=["rate"])


@pytest.mark.parametrize("tokens", [100, 700, 4000, 10**9])
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("blast", {"symbol": "hub"}),
        ("explain", {"symbol": "app.py"}),
        ("hunt", {"query": "caller"}),
        ("estate", {"sql": "FROM adj"}),
        (
            "estate",
            {
                "sql": "SELECT repeat('x ', 90), * FROM nodes, (FROM nodes LIMIT 1), (FROM adj LIMIT 1)"
            },
        ),
    ],
)
def test_a_reply_keeps_its_budget_and_says_what_was_cut(hub, tool, arguments, tokens):
    reply = hub.ask(tool, limit=0, tokens=tokens, **arguments)
    assert count(reply) <= min(tokens, 20_000)
    assert "Cut to fit" in reply or "caller_899" in reply
    if tokens == 700 and tool == "blast":
        assert re.search(r"^\d+ of 900", reply, re.MULTILINE)


def test_an_error_keeps_the_budget_too(agent):
    assert count(agent.refused("blast", symbol="語 " * 50_000)) <= 4000


def test_an_unknown_tool_is_an_error_of_the_protocol(agent):
    with pytest.raises(MCPError, match="there is no tool grep") as raised:
        agent.call("grep")
    assert raised.value.code == -32602
