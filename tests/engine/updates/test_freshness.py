"""Every answer is about the code as it is now, or says that it is not."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from filelock import FileLock

from support import GRAPHY, Repo, names, wait_until

FILES = {
    "lib.py": "def one(): ...\ndef two(): ...\n",
    "app.py": "import lib\ndef main(): lib.one()\n",
}
EDITED = "import lib\ndef main(): lib.two()\n"


@pytest.fixture
def repo(project):
    repo = project(FILES)
    repo.commit()
    repo.eat()
    return repo


@pytest.mark.parametrize(
    "verb",
    [
        ("blast", "two"),
        ("descend", "main"),
        ("walk", "main", "two"),
        ("explain", "two"),
        ("hunt", "two"),
        ("estate", "SELECT 1"),
        ("traversals",),
    ],
)
def test_each_verb_updates_first_and_says_so_in_one_line(repo, verb):
    repo.write("app.py", EDITED)
    done = repo.run(*verb, "--json")
    assert (done.returncode, json.loads(done.stdout)["stale"]) == (0, False)
    assert [line.startswith("graphy: updated") for line in done.stderr.splitlines()] == [True]
    assert repo.open().check().ok
    assert repo.run(*verb).stderr == ""


def test_warn_answers_from_the_old_estate_and_refuse_does_not_answer(repo):
    repo.write("app.py", EDITED)
    warned = repo.run("blast", "one", "--on-stale", "warn", "--json")
    assert (json.loads(warned.stdout)["stale"], json.loads(warned.stdout)["total"]) == (True, 1)
    assert "app.py changed" in warned.stderr
    refused = repo.run("blast", "one", "--on-stale", "refuse")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "graphy eat" in refused.stderr
    assert not repo.open().check().ok


def test_a_committed_edit_is_stale(repo):
    repo.write("app.py", EDITED)
    repo.commit()
    assert repo.git("status", "--porcelain") == ""
    assert repo.open(on_stale="warn").blast("one").stale


def test_what_leaves_the_code_as_it_was_is_fresh(repo):
    repo.write("todo.txt", "later")
    os.utime(repo.root / "lib.py")
    repo.git("switch", "-q", "-c", "other")
    repo.write("app.py", EDITED)
    repo.git("commit", "-qam", "Edit")
    repo.git("switch", "-q", "main")
    for mode in ("refuse", "refresh"):
        done = repo.run("blast", "one", "--on-stale", mode)
        assert (done.returncode, done.stderr) == (0, "")
    assert repo.open().check().ok


def test_an_edit_of_the_same_size_and_time_is_seen(repo):
    path, estate = repo.root / "app.py", repo.open()
    for text, called in 10 * [(EDITED, "lib.two"), (FILES["app.py"], "lib.one")]:
        before = path.stat()
        path.write_text(text)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert names(estate.descend("main")) == [called]


def test_a_long_lived_estate_sees_each_kind_of_change_at_once(repo, install, tmp_path):
    os.link(repo.root / "lib.py", tmp_path / "other-name.py")
    estate = repo.open()

    def found(name):
        answers = [
            estate.hunt(name).total for _ in range(4)
        ]  # it has settled into not looking by the last
        assert len(set(answers)) == 1
        return answers[0]

    assert found("fresh") == 0
    repo.write("new/deep/er.py", "import dep\ndef fresh(): ...\n")
    assert found("fresh") == 1
    repo.write("new/deep/er.py", "import dep\ndef fresh(): ...\ndef fresher(): ...\n")
    assert found("fresh") == 2
    install({"dep.py": "def freshest(): ...\n"})
    assert found("fresh") == 3
    with (tmp_path / "other-name.py").open("a") as file:
        file.write("def freshly(): ...\n")
    assert found("fresh") == 4
    repo.run("eat", "--ring", "none")
    assert found("fresh") == 3
    repo.write(".gitignore", "new/\n")
    assert found("fresh") == 1


def test_settings_and_installed_packages_count(project, install):
    repo = project({"app.py": "import dep\ndef main(): dep.work()\n"})
    repo.eat()
    install(
        {"dep/__init__.py": "def work(): ...\n", "dep-1.0.dist-info/RECORD": "dep/__init__.py,,\n"}
    )
    assert not repo.open().check().ok
    assert names(repo.open().descend("main")) == ["dep.work"]
    install({"dep/__init__.py": "from dep.core import work\n", "dep/core.py": "def work(): ...\n"})
    assert names(repo.open().descend("main")) == ["dep.core.work"]
    repo.write("graphy.toml", 'ring = "none"\n')
    assert not repo.open().check().ok
    assert names(repo.open().descend("main")) == []


@pytest.mark.parametrize("carry", [shutil.copytree, shutil.move])
def test_an_estate_travels_with_its_repo(repo, tmp_path, carry):
    moved = Repo(carry(repo.root, tmp_path / "elsewhere"))
    assert moved.run("blast", "one").stderr == ""
    assert moved.column("SELECT DISTINCT repo FROM nodes") == ["elsewhere"]
    moved.write("app.py", EDITED)
    assert names(moved.open().descend("main")) == ["lib.two"]


def test_a_query_does_not_wait_long_for_another_update_and_a_second_eat_does(repo):
    repo.write("app.py", EDITED)
    with FileLock(repo.root / ".graphy/lock"):
        done = repo.run("blast", "one", "--json")
        assert json.loads(done.stdout)["stale"]
        assert "another process" in done.stderr
        second = subprocess.Popen(
            [GRAPHY, "eat"],
            cwd=repo.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert "waiting" in second.stderr.readline()
    second.communicate(timeout=120)
    assert second.returncode == 0
    assert repo.open().check().ok


def test_watch_keeps_the_estate_current_and_takes_a_burst_as_one(repo, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as stream:
        watcher = subprocess.Popen(
            [GRAPHY, "watch"], cwd=repo.root, stdin=subprocess.DEVNULL, stderr=stream
        )
    try:
        wait_until(lambda: "watching" in log.read_text())
        repo.write("app.py", EDITED)
        wait_until(lambda: repo.open().check().ok)
        for number in range(40):
            repo.write(f"burst/m{number}.py", "def made(): ...\n")
        wait_until(lambda: repo.open().check().ok)
        assert repo.open(on_stale="refuse").hunt("made").total == 40
        assert log.read_text().count("updated") < 10
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 0
    finally:
        watcher.kill()
