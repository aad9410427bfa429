"""The run of everything, in `bench/everything.py`, leaves nothing out and can fail."""

import importlib

import pytest

import agent
from released import surface
from support import CHECKOUT, Repo

# They take more than a line, so `everything.py` has a function for each.
ASKED_IN_CODE = {"mcp", "watch"}


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "tests/bench")
    return importlib.import_module("everything")


@pytest.fixture
def asked(bench):
    scripts = [
        text for name, text in vars(bench.questions).items() if name.isupper() and name != "RULES"
    ]
    parsed = importlib.import_module("trial").parsed
    return [arguments for text in scripts if isinstance(text, str) for arguments, _ in parsed(text)]


def test_it_asks_every_verb_in_every_format(asked, shop):
    verbs = surface.verbs_of(shop)
    assert {arguments[0] for arguments in asked} | ASKED_IN_CODE == set(verbs)
    for verb in verbs:
        lines = [" ".join(arguments) for arguments in asked if arguments[0] == verb]
        for fact in surface.flags_of(shop, [verb]):
            if fact.startswith("--format accepts "):
                assert any(fact.replace(" accepts", "") in line for line in lines), f"{verb} {fact}"


def test_it_reads_every_view_and_calls_every_tool(bench, shop):
    questions = bench.questions
    known = {*questions.VIEWS, *(f"{macro}(id)" for macro in questions.MACROS)}
    assert known == {row["view"] for row in shop.json("estate")["rows"]}
    called = {
        tool for tool, _ in (*questions.TOOLS_ABOUT_THE_REPO, *questions.TOOLS_ABOUT_A_SYMBOL)
    }
    with agent.connected(shop.root) as client:
        assert called.union(questions.TOOLS_ABOUT_A_DEPENDENCY) == {
            tool.name for tool in client.tools()
        }


def test_an_exit_code_that_is_no_answer_is_a_fault(bench, shop):
    trial = bench.Trial(shop)
    trial.ask_each("hunt rate\nhunt nothingGoesByThis  # 0 1\nexplain nothingGoesByThis  # 0 1", {})
    assert [fault.splitlines()[0] for fault in trial.faults] == [
        "graphy explain nothingGoesByThis: exit 4"
    ]


def test_a_hang_is_a_fault(bench, project, monkeypatch):
    trial = bench.Trial(project({"a.py": ""}))
    trial.repo.eat()
    monkeypatch.setattr("support.TIMEOUT", 1)
    trial.ask("watch")
    assert trial.faults == ["graphy watch: no answer in 1 s"]


def test_a_file_that_a_bug_skips_is_a_fault(bench, project, monkeypatch):
    trial = bench.Trial(project({"a.py": "def only_here(): ...\n"}))
    monkeypatch.setattr("graphy_resolvers.binding.binder.Binder.bind", lambda *_: 1 / 0)
    trial.repo.eat(jobs=1)
    bench.look_for_faults(trial)
    (fault,) = trial.faults
    assert "skipped by a bug" in fault and "ZeroDivisionError" in fault


def test_the_copy_shares_no_own_file_with_the_checkout(bench, project, tmp_path):
    repo = project(
        {"a.py": "old", "settings.toml": "old", "node_modules/dep/index.js": "installed"}
    )
    (repo.root / "graphy.toml").symlink_to(repo.root / "settings.toml")
    copy = Repo(bench.copied(repo.root, tmp_path / "copy"), {"a.py": "new", "graphy.toml": "new"})
    assert {(repo.root / name).read_text() for name in ("a.py", "settings.toml")} == {"old"}
    assert (copy.root / "node_modules/dep/index.js").read_text() == "installed"
