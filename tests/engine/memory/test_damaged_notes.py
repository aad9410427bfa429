"""A flipped bit in the notes' file."""

import json
import os
from pathlib import Path
from random import Random

import pytest

import graphy
from agent import connected


@pytest.fixture
def repo(project):
    repo = project({"tax.py": "def rate(): ...\n"})
    repo.eat()
    for number in range(12):
        graphy.note(
            "add",
            f"Lesson {number}. " + "word " * (900 if number in (2, 5) else 1),
            symbol="rate",
            tags="tax",
            path=repo.root,
        )
    return repo


def store():
    return Path(os.environ["GRAPHY_HOME"], "notes.sqlite")


def test_any_flipped_bit_gives_every_note_or_one_line_and_changes_nothing(repo):
    sound, random, estate = store().read_bytes(), Random(0), repo.open()
    # The header, the schema and the start of each page, and places anywhere that hold something.
    places = [*range(108), *range(sound.index(b"tableversions") - 8, 4096, 8)]
    places += [page + at for page in range(4096, len(sound), 4096) for at in range(0, 14, 4)]
    places += random.sample(
        [at for at, byte in enumerate(sound) if byte and byte not in b"word "], 80
    )
    refusals = 0
    for at in places:
        damaged = bytearray(sound)
        damaged[at] ^= 1 << random.randrange(8)
        store().write_bytes(damaged)
        try:
            assert (
                len(json.loads(graphy.note("export", path=repo.root, limit=1).export)["versions"])
                == 12
            ), at
        except graphy.GraphyError as error:
            assert (
                error.code == "bad-notes"
                and str(store()) in error.message
                and "\n" not in error.message
            ), at
            assert estate.explain("rate").notes_problem, at
            with pytest.raises(graphy.GraphyError):
                graphy.note("pattern", "More", path=repo.root)
            assert store().read_bytes() == damaged, at
            refusals += 1
    assert refusals > 50


def test_every_reader_says_so_and_the_other_notes_can_be_saved(repo, tmp_path):
    damaged = store().read_bytes().replace(b'"Lesson 3', b"#Lesson 3")
    store().write_bytes(damaged)
    for action in (["list"], ["search", "lesson"], ["brief"], ["add", "More"], ["export"]):
        done = repo.run("note", *action)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "damaged" in done.stderr
    with connected(repo.root) as agent:
        assert "damaged" in agent.refused("note", action="list")
        for answer in (agent.ask("explain", symbol="rate"), agent.ask("explore", query="rate")):
            assert "Notes may be missing" in answer and "Lesson " in answer
    (backup := tmp_path / "backup.json").write_text("An older export")
    assert (
        repo.run("note", "export", backup).returncode == 2
        and backup.read_text() == "An older export"
    )
    assert (
        "(11)" in repo.run("note", "export", tmp_path / "rescued.json").stderr
        and store().read_bytes() == damaged
    )
    store().unlink()
    assert repo.json("note", "import", tmp_path / "rescued.json")["total"] == 11


@pytest.mark.parametrize("place", [b"SQLite format", b"CREATE TABLE"])
def test_damage_to_the_header_or_the_schema_loses_no_note(repo, tmp_path, place):
    store().write_bytes(store().read_bytes().replace(place, b"B" + place[1:]))
    assert "(12)" in repo.run("note", "export", tmp_path / "rescued.json").stderr
