"""The wheel that `GRAPHY_COMPILE=1` builds gives the bytes that pure Python gives."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import annotated
import graphy
from support import CHECKOUT

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="mypyc needs a C compiler")


def run(*arguments, cwd, **variables):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=1800,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_compiled_wheel_says_so_and_gives_the_same_bytes(project, tmp_path):
    build = ("-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path / "dist")
    run(*build, cwd=CHECKOUT, GRAPHY_COMPILE="1", MYPYC_OPT_LEVEL="0")  # the quickest to compile
    (wheel,) = (tmp_path / "dist").iterdir()
    assert not wheel.name.endswith("none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "compiled")

    cases = [case for path in CHECKOUT.glob("tests/cases/*.txt") for case in annotated.read(path)]
    files = {
        f"case{number}/{path}": text
        for number, case in enumerate(cases)
        for path, text in case.files.items()
    }
    pure, compiled = project(files, "a/repo"), project(files, "b/repo")
    for repo in (pure, compiled):
        shutil.copytree(CHECKOUT / "resolvers", repo.root / "resolvers")

    def command(*arguments):
        script = "from graphy.cli.main import main; main()"
        where = {"PYTHONPATH": str(tmp_path / "compiled")}
        return run("-P", "-c", script, *arguments, cwd=compiled.root, **where)

    assert command("--version") == f"graphy {graphy.__version__} (compiled)\n"
    result, expected = json.loads(command("eat", ".", "--json")), pure.eat()
    assert len(expected.files) >= 7
    assert (result["parsed"], result["rows"]) == (len(expected.parsed), expected.rows)
    assert result["generation"] == expected.generation  # a hash of the bytes of all the shards
