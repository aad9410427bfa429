"""What every verb shares: finding the estate, JSON, errors, exit codes and streams."""

import json
import os
import shlex
import subprocess
import sys

import pytest

import graphy
import samples
from support import GRAPHY, TIMEOUT, execute

NODE = {"id", "file", "line"}
HOP = NODE | {"hop", "via", "edge_type", "certainty"}


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        (["estate", "--sql", "SELECT id, file, line FROM nodes"], NODE),
        (["hunt", "charge"], NODE),
        (["explain", "rate"], NODE | {"signature", "doc", "source"}),
        (["blast", "rate"], HOP),
        (["descend", "buy"], HOP),
        (["walk", "buy", "rate"], HOP),
    ],
)
def test_json_is_one_object_of_one_shape(shop, arguments, fields):
    done = shop.run(*arguments, "--json", "--limit", "0")
    answer = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert (answer["total"], answer["truncated"], answer["stale"]) == (
        len(answer["rows"]),
        False,
        False,
    )
    assert answer["generation"] == shop.open().check().generation
    assert answer["rows"]
    assert all(fields <= row.keys() for row in answer["rows"])


def test_eat_and_check_have_that_shape_too(project):
    repo = project({"app.py": ""})
    for verb in ("eat", "check"):
        assert {"rows", "total", "truncated", "generation", "stale"} <= repo.json(verb).keys()


@pytest.mark.parametrize(
    ("arguments", "exit_code", "code"),
    [
        (["blsat"], 2, "usage"),
        (["blast"], 2, "usage"),
        (["blast", "rate", "--limit", "-1"], 2, "usage"),
        (["walk", "buy"], 2, "usage"),
        (["eat", "missing"], 2, "no-such-path"),
        (["hunt", "rate", "--repo", "missing"], 2, "no-such-path"),
        (["hunt", "rate", "--repo", ".."], 2, "no-estate"),
        (["hunt", "rate", "--tenant-id", "other"], 2, "wrong-tenant"),
        (["estate", "SELEC"], 2, "bad-query"),
        (["estate", "DROP VIEW adj"], 2, "refused"),
        (["estate", "missing.sql"], 2, "no-such-path"),
        (["estate", "SELECT 1", "--sql", "SELECT 2"], 2, "usage"),
        (["estate", "SELECT 1", "--out", ".graphy/manifest.json"], 2, "refused"),
        (["estate", "SELECT 1", "--out", "missing/a.json"], 2, "unwritable"),
        (["explain", "charge"], 3, "ambiguous"),
        (["walk", "buy", "rat"], 4, "unknown-symbol"),
    ],
)
def test_an_error_has_its_exit_code_and_no_traceback(shop, arguments, exit_code, code):
    text, as_json = shop.run(*arguments), shop.run(*arguments, "--json")
    error = json.loads(as_json.stdout)["error"]
    assert (text.returncode, as_json.returncode, error["code"]) == (exit_code, exit_code, code)
    assert bool(error["candidates"]) == (exit_code > 2)
    assert text.stdout == ""
    assert text.stderr.startswith(f"graphy: {error['message']}\n")
    assert all(candidate in text.stderr for candidate in error["candidates"])


@pytest.mark.parametrize("arguments", [["hunt", "zebra"], ["walk", "rate", "buy"]])
def test_the_answer_no_exits_1_and_is_no_error(shop, arguments):
    done = shop.run(*arguments, "--json")
    assert (done.returncode, json.loads(done.stdout)["rows"]) == (1, [])


def test_a_bug_exits_70_in_one_line(shop):
    script = """if True:
        import graphy.cli.main, graphy.store.finding
        graphy.store.finding.find = None
        graphy.cli.main.main()
    """
    done = execute(sys.executable, "-P", "-c", script, "check", cwd=shop.root)
    assert (done.returncode, done.stderr.count("\n")) == (70, 1)
    assert "GRAPHY_DEBUG=1" in done.stderr


def test_help_and_version_need_no_estate(project):
    repo = project()
    assert repo.run("--version").stdout == f"graphy {graphy.__version__}\n"
    assert repo.run().stdout.startswith("Usage: graphy")
    assert repo.run("help", "blast").stdout == repo.run("blast", "-h").stdout != ""


def test_the_estate_is_found_from_below_or_by_name(shop, tmp_path):
    named = (
        ["--repo", shop.root, "--tenant-id", "shop"],
        ["--tenant", shop.root / ".graphy/tenant.json"],
    )
    answers = [shop.run("hunt", "rate", *flags, cwd=tmp_path).stdout for flags in named]
    assert answers == [shop.run("hunt", "rate", cwd="src/shop").stdout] * 2
    assert "shop.tax.rate" in answers[0]


def test_the_search_stops_at_a_worktree_s_root(project):
    repo = project({"app.py": "def work(): ...\n", ".gitignore": "trees/\n"})
    repo.commit()
    repo.eat()
    repo.git("worktree", "add", "trees/other")
    done = repo.run("hunt", "work", cwd="trees/other")
    assert done.returncode == 2
    assert "graphy eat" in done.stderr


def test_eat_with_no_path_updates_the_estate_around_it(project):
    repo = project({"pkg/a.py": ""})
    repo.eat()
    assert repo.json("eat", cwd="pkg")["root"] == str(repo.root)


@pytest.mark.parametrize(
    "files", [samples.SHOP, {"my tool.py": "def a(): ...\ndef b(): a()\n"}, {"empty.py": ""}]
)
def test_eat_ends_in_a_few_lines_with_three_commands_that_work(project, install, files):
    install(samples.INSTALLED)
    repo = project(files)
    done = repo.run("eat", ".")
    lines = done.stdout.splitlines()
    assert (done.stderr, len(lines) <= 10) == ("", True)
    commands = [shlex.split(line.removeprefix("Try:")) for line in lines[-3:]]
    assert [(name, repo.run(*arguments).returncode) for name, *arguments in commands] == [
        ("graphy", 0)
    ] * 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_is_shown_on_a_terminal(project):
    ours, theirs = os.openpty()
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": theirs}
    settings = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    with os.fdopen(ours, "rb", buffering=0) as terminal, os.fdopen(theirs, "wb"):
        done = subprocess.run(
            [GRAPHY, "eat"],
            cwd=project(samples.SHOP).root,
            env=settings,
            timeout=TIMEOUT,
            **streams,
        )
        os.set_blocking(ours, False)
        shown = terminal.read(65536)
    assert b"finding files" in shown
    assert b"\x1b[3" not in shown
    assert b"\x1b" not in done.stdout


def test_output_is_utf8_on_any_console_and_cannot_drive_it(project):
    repo = project({"数据.py": 'def größe():\n    """→ \x1b[2J"""\n'})
    repo.commit()
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert repo.run("eat", env=legacy).returncode == 0
    output = repo.run("explain", "größe", env=legacy).stdout
    assert "数据.py:1" in output
    assert "→ \\x1b[2J" in output


@pytest.mark.parametrize("form", ["table", "csv"])
def test_a_closed_pipe_is_no_error(shop, form):
    reader, writer = os.pipe()
    os.close(reader)
    command = [GRAPHY, "estate", "FROM range(50000)", "--limit", "0", "--format", form]
    with os.fdopen(writer, "wb") as pipe:
        streams = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": subprocess.PIPE}
        done = subprocess.run(command, cwd=shop.root, timeout=TIMEOUT, **streams)
    assert (done.returncode, done.stderr) == (0, b"")
