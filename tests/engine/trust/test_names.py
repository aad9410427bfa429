"""A file's name and its text stay text, wherever they are printed."""

import json
import os
import re
import subprocess
import sys

import pytest

from support import GRAPHY, PYTEST, TIMEOUT, Repo, execute

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")

TEST = "from lib import one\ndef test_it(): assert one()\n"
NAMES = [
    "x\n::warning::y",
    "::error::y",
    "x\x1b[2Jy",
    "x\u202ey",
    "x\u2028::warning::y",
    "x\x9by",
    "##[error]y",
]
DRIVES_SOMETHING = re.compile(r"(?m)[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u202e]|^\s*::\w+::|##\[")


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    files = {f"{name}.py": "from lib import one\ndef use(): one()\n" for name in NAMES}
    files["lib.py"] = 'def one():\n    """\n::warning::doc \u202e \x1b[2J"""\n'
    files["graphy.toml"] = '[[rules]]\nname = "r"\nsql = "SELECT file FROM files"\n'
    repo = Repo(tmp_path_factory.mktemp("odd"), files)
    repo.commit()
    repo.eat()
    return repo


@pytest.mark.parametrize(
    "verb",
    [
        ("blast", "one"),
        ("blast", "one", "--json"),
        ("blast", "one", "--format", "markdown"),
        ("hunt", "use"),
        ("explain", "one"),
        ("explain", "use"),
        ("explore", "use", "one"),
        ("explore", "use", "one", "--json"),
        ("lightning", "one|doc"),
        ("check",),
        ("draw", "one"),
        ("estate", "SELECT file, doc FROM nodes"),
        ("estate", "SELECT file, doc FROM nodes", "--json"),
    ],
    ids=" ".join,
)
def test_no_name_starts_a_line_or_drives_a_terminal(odd, verb):
    done = odd.run(*verb, encoding=None)
    printed = (done.stdout + done.stderr).decode()
    assert "warning" in printed
    assert not DRIVES_SOMETHING.search(printed)


def test_json_holds_the_names_as_they_are(odd):
    rows = json.loads(odd.run("hunt", "use", "--json").stdout)["rows"]
    assert {row["file"] for row in rows} == {f"{name}.py" for name in NAMES}


def test_csv_is_spelled_out_on_a_terminal_and_exact_in_a_pipe(odd):
    arguments = ("estate", "SELECT file FROM files", "--format", "csv")
    assert b"x\x1b[2Jy" in odd.run(*arguments, encoding=None).stdout
    screen, terminal = os.openpty()
    subprocess.run(
        [GRAPHY, *arguments],
        cwd=odd.root,
        stdin=subprocess.DEVNULL,
        stdout=terminal,
        timeout=TIMEOUT,
    )
    os.close(terminal)
    shown = os.read(screen, 65536).decode().replace("\r\n", "\n")
    os.close(screen)
    assert "x\\x1b[2Jy" in shown and not DRIVES_SOMETHING.search(shown)


@pytest.mark.parametrize(
    "name", ["test_a\n--version\n.py", "test_a --version b.py", "a\r--version/test_a.py"]
)
def test_no_name_becomes_an_argument_of_the_runner(project, name):
    repo = project({"lib.py": "def one(): ...\n", "conftest.py": "", f"tests/{name}": TEST})
    repo.eat()
    arguments = repo.run("blast", "one", "--format", "args").stdout.split()
    assert arguments == ["tests"]
    done = execute(
        sys.executable, "-m", *PYTEST, "--import-mode=importlib", *arguments, cwd=repo.root
    )
    assert "1 failed" in done.stdout
