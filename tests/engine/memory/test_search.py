"""`lightning` and `bloodhound`."""

import os
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samples
from graphy.features.memory.grep import required_literal
from support import Repo
from transcripts import converse


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    odd = {
        "wide.py": "def wide():\n    return 'Wombat'\n".encode("utf-16-le"),
        "old.py": "x = 'wombat é'\r\n".encode("cp1252"),
    }
    repo = Repo(
        tmp_path_factory.mktemp("memory") / "repo",
        samples.SHOP | odd | {f"m/m{n}.py": "" for n in range(60)},
    )
    repo.eat()
    far = "Timeout first.\n" + "filler\n\n" * 15 + "Then retry."
    converse(
        repo,
        "cool",
        ("the timeout?", "Add a RETRY.", "2026-08-01T10:00:00Z"),
        ("thanks", "ok", "2026-08-01T10:01:00Z"),
    )
    converse(
        repo,
        "hot",
        (
            "timeout and retry",
            "timeout, so retry; Überlauf len(self.items)",
            "2026-09-02T10:00:00Z",
        ),
    )
    converse(repo, "far", ("x", far, "2026-09-03T10:00:00Z"))
    return repo


def test_lightning_walks_each_hit_out_to_what_holds_it(repo):
    rows = repo.json("lightning", "-F", "len(self.items)")["rows"]
    assert [(row["id"], row["line"]) for row in rows] == [
        ("shop://method/shop.cart.Cart.total", 13),
        ("history://exchange/hot.1", 10),
    ]
    assert repo.json("lightning", "^class Gift|^RATE")["rows"][1]["id"] == "shop://module/shop.tax"
    assert (
        repo.run("lightning", "zzz").returncode == 1
        and "--fixed" in repo.run("lightning", "a(").stderr
    )


@pytest.mark.skipif(not shutil.which("rg"), reason="ripgrep is not installed")
@pytest.mark.parametrize(
    "arguments",
    [["-i", "wombat"], ["wombat é.$"], [r"charge\(self"], ["(?<=def )rate"], ["rates?"]],
)
def test_lightning_finds_the_same_without_ripgrep(repo, arguments):
    assert repo.json("lightning", *arguments) == repo.json(
        "lightning", *arguments, env=os.environ | {"PATH": ""}
    )
    assert repo.json("lightning", *arguments)["total"] >= 1 + ("-i" in arguments)


@settings(max_examples=2000, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            ["a", "b", "ab", "?", "*", "+", ".", "[ab]", "[]a]", r"\b", r"\.", "{0,1}", "{2}", "$"]
        ),
        max_size=6,
    ),
    st.text("ab.", max_size=6),
)
def test_no_file_that_matches_is_ruled_out(pieces, text):
    try:
        found = re.search(pattern := "".join(pieces), text)
    except re.error:
        return
    assert not found or required_literal(pattern) in text


def test_bloodhound_ranks_by_heat_within_its_window_and_needs_no_estate(repo, project):
    result = repo.json("bloodhound", "timeout", "--with", "retry")
    assert [(row["id"], row["heat"]) for row in result["rows"]] == [
        ("history://exchange/hot.1", 2),
        ("history://exchange/cool.1", 1),
    ]
    assert (
        result["heat"] == {"2026-08-01": 1, "2026-09-02": 2}
        and result["rows"][1]["text"] == "the timeout?\nAdd a RETRY."
    )
    assert repo.json("bloodhound", "timeout", "--with", "retry", "--window", "16")["total"] == 3
    assert (
        repo.json("bloodhound", "überlauf")["total"] == 1
        and repo.run("bloodhound", "graphy").returncode == 1
    )
    shutil.copytree(repo.root / ".claude", (bare := project()).root / ".claude")
    assert re.search(
        r"2026-09-02 +#+ +2\n", bare.run("bloodhound", "timeout", "--with", "retry").stdout
    )
