"""Commits and exchanges, linked to definitions."""

import pytest

import samples
from support import execute
from transcripts import converse

ONE = "def one():\n    a = 1\n    b = 2\n    return a + b\n"
TWO = "\n\ndef two():\n    c = 3\n    d = 4\n    return c * d\n"
BOX = "\n\nclass Box:\n    def open(self):\n        return 5\n"


def commit(repo, subject, files=None):
    for file, text in (files or {}).items():
        repo.write(file, text)
    day = 1 + len(execute("git", "rev-list", "--all", cwd=repo.root).stdout.split())
    for arguments in (
        ["init", "-q"],
        ["add", "-A"],
        ["commit", "-qm", subject, f"--date=2026-01-{day:02}T12:00:00Z"],
    ):
        repo.git(*arguments)


def timeline(repo, symbol):
    return [row["text"] for row in repo.open().history(symbol=symbol).rows]


def test_a_commit_touches_what_it_changed_through_moves_and_renames(project):
    repo = project()
    commit(repo, "add one", {"a é.py": ONE})
    commit(repo, "add two", {"a é.py": ONE + TWO + BOX})
    commit(repo, "edit one", {"a é.py": "import os\n\n\n" + ONE.replace("1", "9") + TWO + BOX})
    commit(
        repo,
        "shorten two",
        {
            "a é.py": "import os\n\n\n"
            + ONE.replace("1", "9")
            + TWO.replace("    return c * d\n", "")
            + BOX
        },
    )
    (repo.root / "a é.py").rename(repo.root / "b.py")
    commit(repo, "move")
    repo.eat()
    assert timeline(repo, "two") == ["add two", "shorten two"]
    text = (repo.root / "b.py").read_text()
    commit(repo, "rename one", {"b.py": text.replace("def one", "def first")})
    commit(repo, "edit open", {"b.py": text.replace("def one", "def first").replace("5", "6")})
    repo.write("b.py", "\n" * 9 + (repo.root / "b.py").read_text())
    assert timeline(repo, "first") == ["add one", "edit one", "rename one"]
    assert timeline(repo, "Box") == ["add two", "edit open"] and len(timeline(repo, "b.py")) == 7
    assert repo.select(
        "SELECT dst FROM links JOIN commits ON id = src WHERE subject = 'edit open'"
    ) == [("b://method/b.Box.open",)]


def test_the_commits_of_a_merged_branch_keep_their_own_lines(project):
    repo = project()
    commit(repo, "start", {"a.py": ONE + TWO})
    repo.git("switch", "-qc", "side")
    commit(repo, "side edits two", {"a.py": ONE + TWO.replace("c * d", "c - d")})
    repo.git("switch", "-q", "main")
    commit(
        repo, "main adds above", {"a.py": "def zero():\n" + "    pass\n" * 6 + "\n\n" + ONE + TWO}
    )
    repo.git("merge", "-q", "side")
    repo.eat()
    assert [timeline(repo, name) for name in ("zero", "one", "two")] == [
        ["main adds above"],
        ["start"],
        ["start", "side edits two"],
    ]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("see `rate`.", "shop.tax.rate"), ("Cart.total is slow", "shop.cart.Cart.total"), ("authorize() fails", "shop.pay.authorize"),
        ("请看at_the_till函数", "shop.pay.at_the_till"), ("in /home/me/repo/src/shop/tax.py:4", "shop.tax"), ("GiftCart, then", "shop.cart.GiftCart"),
        ("(shop://func/shop.web.buy)", "shop.web.buy"), ("the rate of the total", None), ("`charge` it", None), ("other.total", None),
    ],
)  # fmt: skip
def test_a_mention_needs_a_code_like_name_with_one_meaning(project, said, meant):
    repo = project(samples.SHOP)
    repo.eat()
    converse(repo, "s", (said, "ok"))
    assert repo.column(
        "SELECT dotted FROM links JOIN nodes ON id = dst WHERE link_type = 'mentions'"
    ) == [meant] * bool(meant)
    assert repo.open().explain(meant or "tax.rate").conversations_total == bool(meant)


def test_a_timeline_joins_commits_and_conversations_and_no_walk_follows_them(project):
    repo = project(samples.SHOP)
    commit(repo, "Add the tax rate")
    repo.eat()
    before = repo.open().blast("rate").rows
    converse(repo, "s", ("Is `rate` right?", "The tax rate is by law.", "2026-01-01T18:00:00Z"))
    commit(
        repo,
        "Round it",
        {
            "src/shop/tax.py": (repo.root / "src/shop/tax.py")
            .read_text()
            .replace("n RATE", "n int(RATE)")
        },
    )
    assert timeline(repo, "rate") == ["Add the tax rate", "Is `rate` right?", "Round it"]
    assert [row["kind"] for row in repo.json("history", "tax", "--with", "rate")["rows"]] == [
        "commit",
        "exchange",
    ]
    assert [row["text"] for row in repo.open().history(symbol="rate", limit=1).rows] == ["Round it"]
    assert (
        repo.open().blast("rate").rows == before
        and "> Is `rate` right?" in repo.run("blast", "rate").stdout
    )
    assert repo.column("SELECT kind FROM nodes WHERE origin = 'history' ORDER BY 1") == [
        "commit",
        "commit",
        "exchange",
    ]
    assert (
        repo.select("SELECT src FROM links EXCEPT SELECT id FROM nodes")
        == repo.select("FROM adj WHERE src LIKE 'history%'")
        == []
    )


def test_check_notes_an_outgrown_shard_and_a_remint_leaves_the_others_alone(project):
    repo = project({"a.py": ONE})
    commit(repo, "start")
    repo.eat()
    assert repo.json("check")["notes"] == []
    commit(repo, "notes", {"README.md": ""})
    converse(repo, "s", ("`one`", "ok"))
    done = repo.run("check")
    assert (
        done.returncode == 0
        and "the log has outgrown" in done.stdout
        and "the archive has outgrown" in done.stdout
    )
    links, shards = (
        repo.select("FROM links ORDER BY ALL"),
        {p: p.read_bytes() for p in (repo.root / ".graphy/shards").iterdir()},
    )
    assert repo.json("check")["notes"] == []
    for path in (repo.root / ".graphy/history").iterdir():
        path.write_bytes(b"x")
    assert (
        repo.select("FROM links ORDER BY ALL") == links
        and repo.run("history", "--remint").returncode == 0
    )
    assert (
        repo.select("FROM links ORDER BY ALL") == links
        and {p: p.read_bytes() for p in shards} == shards
    )


def test_cochange_hotspots_and_the_depth(project):
    repo = project(
        {"users.py": "from a import one\n" + "".join(f"def u{n}(): one()\n" for n in range(3))}
    )
    for number in range(4):
        commit(
            repo,
            f"edit {number}",
            {"a.py": ONE.replace("1", str(number)) + TWO.replace("3", str(number))},
        )
    repo.eat()
    assert repo.select(
        "SELECT dst, commits FROM cochange WHERE src = 'a://func/a.one' AND commits > 1"
    ) == [("a://func/a.two", 4)]
    assert repo.select("SELECT dotted, commits FROM hotspots") == [("a.one", 4)]
    repo.write("graphy.toml", "history-depth = 2\n")
    assert (
        timeline(repo, "one") == ["edit 2", "edit 3"]
        and "newest 2 commits" in repo.run("history").stdout
    )
