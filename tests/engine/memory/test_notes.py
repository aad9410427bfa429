"""Briefs, notes and patterns."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import graphy
import samples
from support import CHECKOUT, TIMEOUT

TEXT = 'It\'s "law"; 税率 -- %s\nsecond line'


@pytest.fixture
def repo(project):
    repo = project(samples.SHOP)
    repo.commit()
    repo.eat()
    return repo


def store():
    return Path(os.environ["GRAPHY_HOME"], "notes.sqlite")


def test_a_pinned_note_is_shown_and_says_when_its_code_has_changed(repo):
    assert repo.run("note").stdout == "No notes\n" and not store().exists()
    (saved,) = repo.json("note", "add", TEXT, "--symbol", "Cart")["rows"]
    cart = (repo.root / "src/shop/cart.py").read_text()
    repo.write("src/shop/cart.py", f"# moved\n{cart}")
    assert [(n["text"], n["changed"]) for n in repo.open().explain("Cart").notes] == [(TEXT, False)]
    repo.write("src/shop/cart.py", cart.replace("* rate()", "* 2"))
    assert "the code has changed since" in repo.run("explain", "Cart").stdout
    assert (
        'note: It\'s "law"; 税率 -- %s second line (the code has changed since)'
        in repo.open().explore("Cart").text
    )
    assert repo.json("note", "edit", saved["id"])["rows"][0]["drift"] == []
    repo.remove("src/shop/cart.py")
    assert repo.json("note", "get", saved["id"])["rows"][0]["drift"] == ["its symbol is gone"]


def test_a_brief_is_updated_by_field_and_written_text_is_not_overwritten(repo):
    for field, text in (
        ("overview", "A shop."),
        ("stack", "Python 3"),
        ("key-files", "src/shop/tax.py, tests"),
    ):
        assert repo.run("note", "brief", "--field", field, text).returncode == 0
    repo.write("src/shop/tax.py", "import decimal\n")
    repo.write("tools/x.py", "import redis\n")
    (brief,) = repo.json("note", "get")["rows"]
    assert brief["fields"] == {
        "overview": "A shop.",
        "stack": ["Python 3"],
        "layout": ["src/shop/", "tests/"],
        "key_files": ["src/shop/tax.py", "tests"],
    }
    assert brief["drift"] == ["src/shop/tax.py has changed", "the layout has gained tools/"]
    versions = repo.json("note", "history", "brief")["rows"]
    assert [row["version"] for row in versions] == [1, 2, 3] and versions[0]["fields"]["stack"] == [
        "python",
        "absent",
        "postal",
    ]


def test_patterns_are_offered_where_the_stack_matches_and_notes_stay_with_their_repo(repo, project):
    repo.run("note", "add", "Only here")
    repo.run("note", "pattern", "Close connections", "--tag", "Redis")
    repo.run("note", "pattern", "Prefer hooks", "--tag", "react")
    other = project({"a.py": "import redis\n"}, name="other")
    other.eat()
    assert [row["fields"]["text"] for row in other.json("note", "list")["rows"]] == [
        "Close connections"
    ]
    assert other.json("note", "list", "--all")["total"] == 3
    assert [
        other.json("note", "search", query)["total"]
        for query in ("closing connection", 'only" OR (', "zzz")
    ] == [
        1,
        0,
        0,
    ]


def test_notes_follow_a_repo_that_is_moved_or_cloned_and_outlive_its_estate(
    repo, project, tmp_path
):
    repo.run("note", "add", "Before the move")
    shutil.rmtree(repo.root / ".graphy")
    repo.root = repo.root.rename(tmp_path / "moved")
    repo.git("remote", "add", "origin", "https://me:secret@example.invalid/team/shop.git")
    repo.run("note", "add", "After it")
    assert repo.json("note")["total"] == 2 and b"secret" not in store().read_bytes()
    clone = project(name="clone")
    clone.commit()
    clone.git("remote", "add", "origin", "git@example.invalid:team/shop")
    assert [row["fields"]["text"] for row in clone.json("note")["rows"]] == ["After it"]


def test_export_then_import_is_lossless_and_a_delete_is_complete(repo):
    (saved,) = repo.json("note", "add", "-", "--symbol", "rate", input=TEXT)["rows"]
    repo.run("note", "edit", saved["id"], "Rewritten")
    repo.run("note", "brief", "--field", "key-files", "tests")
    repo.write("notes.json", (exported := repo.run("note", "export").stdout).encode())
    repo.run("note", "delete", saved["id"])
    assert (
        b"Rewritten" not in store().read_bytes()
        and repo.json("note", "get", saved["id"])["error"]["code"] == "no-such-note"
    )
    store().unlink()
    assert [repo.json("note", "import", "notes.json")["total"] for _ in range(2)] == [2, 0]
    assert repo.run("note", "export").stdout == exported


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: "{", "Expecting"),
        (lambda data: {"notes": []}, "not an export"),
        (lambda data: data | {"graphy_notes": 2}, "later graphy"),
        (lambda data: data["versions"][1].update(time="yesterday"), "version 2 has the time"),
        (
            lambda data: data["versions"][1].update(fields={"tags": "x"}),
            "`tags` has the wrong type",
        ),
        (lambda data: data["versions"][1].update(fields={"text": "other"}), "another content"),
    ],
)
def test_a_bad_import_changes_nothing_and_names_the_cause(repo, spoil, cause):
    graphy.note("add", "Kept", path=repo.root)
    before = graphy.note("export", path=repo.root).export
    data = json.loads(before)
    data["versions"].insert(0, data["versions"][0] | {"id": "new"})
    spoiled = spoil(data) or data
    repo.write("bad.json", spoiled if isinstance(spoiled, str) else json.dumps(spoiled))
    done = repo.run("note", "import", "bad.json")
    assert (
        done.returncode == 2
        and cause in done.stderr
        and graphy.note("export", path=repo.root).export == before
    )


def test_killing_a_writer_loses_no_note_that_was_saved(project):
    repo, saved = project(), []
    script = "import graphy\nwhile True: print(graphy.note('pattern', 'x' * 100_000).rows[0]['id'], flush=True)"
    for count in (1, 3, 5):
        with subprocess.Popen(
            [sys.executable, "-P", "-c", script],
            cwd=repo.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ) as writer:
            saved += [writer.stdout.readline().strip() for _ in range(count)]
            writer.kill()
            writer.wait(TIMEOUT)
    assert {*saved} <= {row["id"] for row in graphy.note(path=repo.root, limit=0).rows}


def test_a_store_that_is_damaged_or_newer_is_left_alone_and_stops_no_other_verb(repo):
    repo.run("note", "add", "Kept")
    with closing(sqlite3.connect(store())) as connection:
        connection.execute("PRAGMA user_version = 2")
    assert "later graphy" in repo.run("note", "add", "x").stderr
    store().write_bytes(b"not a database" * 100)
    assert (
        "left as they are" in repo.run("note", "add", "x").stderr
        and store().read_bytes() == b"not a database" * 100
    )
    assert repo.run("explain", "rate").returncode == 0


def test_the_first_formats_of_the_stores_open_whole(repo):
    formats = CHECKOUT / "tests/formats"
    store().parent.mkdir(exist_ok=True)
    shutil.copy(formats / "notes-1.sqlite", store())
    assert (
        json.loads(repo.run("note", "export").stdout)["versions"]
        == json.loads((formats / "notes-1.json").read_bytes())["versions"]
    )
    store().unlink()
    assert repo.json("note", "import", formats / "notes-1.json")["total"] == 3
    repo.git("remote", "add", "origin", "https://example.invalid/shop")
    assert [(n["text"], n["changed"]) for n in repo.open().explain("rate").notes] == [
        ("Set by law.", False)
    ]
    repo.write(".claude/recovery/sessions/old.md", (formats / "archive-1.md").read_bytes())
    assert repo.select('SELECT agent, "user", assistant FROM exchanges') == [
        ("Claude Code", "Why is `rate` 19?", "It is the law.")
    ]
    shutil.copy(formats / "observed-1.parquet", repo.root / ".graphy/observed.parquet")
    assert [row["tier"] for row in repo.open().tests("rate").rows] == ["observed"]
