"""Whatever a repo's git settings say, git runs no program, fetches nothing and writes nothing for graphy."""

import os
import shlex

import pytest

from support import Repo, names, run_script, write_files

FILES = {
    "lib.py": "def one():\n    return 1\n\ndef two():\n    return 2\n",
    "app.py": "import lib\ndef main(): lib.one()\n",
}
EDITED = FILES["lib.py"].replace("return 1", "return 11")
USING_GIT = [
    ("eat",),
    ("health",),
    ("history", "--symbol", "one"),
    ("showcase",),
    ("blast", "--diff", "HEAD~"),
    ("check",),
]


@pytest.fixture
def repo(project):
    repo = project(FILES)
    repo.commit()
    repo.write("lib.py", EDITED)
    repo.commit()
    return repo


def everything_in(folder):
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes())
        for path in folder.rglob("*")
        if path.is_file()
    }


def arm(repo, witness, folder=""):
    """Names a program in each setting that takes one."""
    program = witness.with_name("program")
    program.write_text(f'#!/bin/sh\necho "$@" >> {shlex.quote(str(witness))}\ncat\n')
    program.chmod(0o755)
    name = f"odd=name.{folder}"
    for setting in (
        f"filter.{name}.clean",
        "filter.long.process",
        "core.fsmonitor",
        "diff.external",
        "diff.x.textconv",
    ):
        repo.git("config", setting, program, cwd=folder)
    repo.git("config", f"filter.{name}.required", "true", cwd=folder)
    git_folder = repo.root / folder / repo.git("rev-parse", "--git-dir", cwd=folder).strip()
    write_files(
        git_folder, {"info/attributes": f"lib.py filter={name} diff=x\napp.py filter=long\n"}
    )
    (git_folder / "hooks").mkdir(exist_ok=True)
    (git_folder / "hooks/post-index-change").symlink_to(program)
    for file in FILES:
        os.utime(repo.root / folder / file, (1, 1))


def test_nothing_runs_and_git_is_not_written(repo, tmp_path):
    arm(repo, witness := tmp_path / "witness")
    repo.write("lib.py", EDITED.replace("return 2", "return 22"))
    before = everything_in(repo.root / ".git")
    for verb in USING_GIT:
        done = repo.run(*verb)
        assert done.returncode == 0, done.stderr
    result = repo.open().blast(diff="HEAD")
    assert ([row["id"] for row in result.changes], result.unbounded) == (["lib://func/lib.two"], [])
    assert not witness.exists()
    assert everything_in(repo.root / ".git") == before


def test_a_submodules_settings_run_nothing_and_its_edits_are_seen(repo, project, tmp_path):
    outer = project({"main.py": ""}, "outer")
    outer.commit()
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repo.root, "inner")
    outer.commit()
    arm(outer, witness := tmp_path / "witness", "inner")
    outer.eat()
    assert outer.open().blast(diff="HEAD").unbounded == []
    outer.write("inner/lib.py", FILES["lib.py"])
    assert outer.open().blast(diff="HEAD").unbounded == ["inner"]
    assert not witness.exists()


def test_a_blobless_clone_fetches_nothing_and_says_that_its_history_is_partial(repo, tmp_path):
    repo.write("new.py", "def three(): ...\n")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    before = everything_in(clone.root / ".git")
    clone.eat()
    health, history = clone.run("health"), clone.run("history", "--symbol", "three")
    assert (health.returncode, history.returncode) == (0, 0)
    assert "1 commit" in history.stdout
    assert "partial clone" in history.stdout and "partial clone" in health.stdout
    refused = clone.run("blast", "--diff", "HEAD~2")
    assert (refused.returncode, "partial clone" in refused.stderr) == (2, True)
    assert everything_in(clone.root / ".git") == before
    clone.git("log", "-p")
    whole = clone.open().history(symbol="one")
    assert (whole.commits, whole.partial) == (2, "")


def test_the_oldest_commit_of_a_shallow_clone_touches_nothing(repo, tmp_path):
    repo.write("lib.py", EDITED.replace("return 2", "return 22"))
    repo.commit()
    repo.git("clone", "-q", "--depth=2", repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    clone.eat()
    assert clone.column("SELECT dst FROM links") == ["lib://func/lib.two"]
    assert "shallow" in clone.run("history", "--symbol", "one").stdout
    clone.git("fetch", "-q", "--unshallow")
    whole = clone.open().history(symbol="one")
    assert (whole.commits, whole.partial) == (2, "")


def test_files_that_git_is_told_not_to_diff_have_their_history(repo):
    repo.write(".gitattributes", "*.py -diff\n")
    repo.commit()
    repo.eat()
    assert repo.open().history(symbol="one").commits == 2


def test_a_repo_that_git_refuses_names_the_cause_and_its_code_still_answers(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in repo.run("eat").stdout
    for verb in (("history",), ("estate", "FROM commits"), ("blast", "--diff")):
        done = repo.run(*verb)
        assert (done.returncode, "safe.directory" in done.stderr) == (2, True)
    assert repo.column("SELECT count(*) FROM nodes WHERE kind = 'func'") == [3]
    assert names(repo.open().blast("one")) == ["app.main"]
    assert "safe.directory" in repo.run("health").stdout
    assert repo.run("check").returncode == 0


UNWRITABLE = """
import errno, os, sys
place = sys.argv.pop(1)
def hook(event, arguments):
    is_write = event == "open" and isinstance(arguments[2], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if is_write and place in str(arguments[0]):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
sys.addaudithook(hook)
from graphy.cli.main import main
main()
"""


def test_an_estate_that_cannot_be_written_gives_the_commits_or_the_cause(repo):
    repo.eat()
    read_only = run_script(UNWRITABLE, ".graphy", "history", "--symbol", "one", cwd=repo.root)
    assert (read_only.returncode, read_only.stdout[:9]) == (0, "2 commits")
    full = run_script(UNWRITABLE, "history", "history", "--symbol", "one", cwd=repo.root)
    assert (full.returncode, "No space left" in full.stderr) == (2, True)
