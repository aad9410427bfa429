"""Whatever happens to an eat or to its files, an answer is right or is an error that says what to run."""

import json
import os
import signal
import subprocess
import threading
from contextlib import suppress

import psutil
import pytest

from support import GRAPHY, names, run_script, wait_until

BEFORE = {
    "lib.py": "def one(): ...\ndef two(): ...\n",
    "app.py": "import lib\ndef main(): lib.one()\n",
}
AFTER = "import lib\ndef main(): lib.two()\n"

# The real command, which meets a fate at the nth file that it opens for writing, renames or removes in the estate.
FATED = """
import errno, os, signal, sys
fate, left = sys.argv.pop(1), int(sys.argv.pop(1))
def hook(event, arguments):
    global left
    is_write = event == "open" and isinstance(arguments[2], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (is_write or event in ("os.rename", "os.remove")) and ".graphy" in str(arguments[0]):
        left -= 1
        if left < 0 and fate == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        if left < 0 and is_write:
            raise OSError(getattr(errno, fate), os.strerror(getattr(errno, fate)))
sys.addaudithook(hook)
from graphy.cli.main import main
main()
"""


def fated(repo, fate, step, *arguments):
    return run_script(FATED, fate, step, *arguments, cwd=repo.root)


@pytest.fixture
def repo(project):
    repo = project(BEFORE)
    repo.eat()
    return repo


@pytest.mark.parametrize("fate", ["killed", "ENOSPC"])
def test_an_eat_that_fails_at_any_write_leaves_the_old_generation_or_the_new(repo, fate):
    seen = set()
    for step in range(200):
        repo.write("app.py", AFTER)
        done = fated(repo, fate, step, "eat")
        if done.returncode == 0:
            break
        if fate == "ENOSPC":
            assert done.returncode == 2
            assert [
                "No space left" in line and "graphy eat" in line
                for line in done.stderr.splitlines()
            ] == [True]
        answer = repo.open(on_stale="warn").descend("main")
        seen.add((*names(answer), answer.stale))
        assert names(repo.open().descend("main")) == ["lib.two"]
        assert repo.open().check().ok
        repo.write("app.py", BEFORE["app.py"])
        repo.eat()
    assert seen == {("lib.one", True), ("lib.two", False)}
    assert not list((repo.root / ".graphy").rglob("*.tmp"))


def test_a_first_eat_that_is_killed_is_finished_by_the_next_query(project):
    repo = project(BEFORE)
    assert fated(repo, "killed", 8, "eat", ".").returncode == -signal.SIGKILL
    assert names(repo.open().descend("main")) == ["lib.one"]


def test_a_read_only_estate_answers_and_warns_only_when_stale(repo):
    os.utime(repo.root / "app.py")
    fresh = fated(repo, "EROFS", 0, "descend", "main", "--json")
    assert (json.loads(fresh.stdout)["stale"], fresh.stderr) == (False, "")
    repo.write("app.py", AFTER)
    stale = fated(repo, "EROFS", 0, "descend", "main", "--json")
    assert (stale.returncode, json.loads(stale.stdout)["stale"]) == (0, True)
    assert "stale" in stale.stderr and "Read-only" in stale.stderr


HARMS = {
    "halved": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "emptied": lambda path: path.write_bytes(b""),
    "altered": lambda path: path.write_bytes(
        bytes(byte ^ (at % 50 == 20) for at, byte in enumerate(path.read_bytes()))
    ),
    "removed": lambda path: path.unlink(),
}


@pytest.mark.parametrize("harm", HARMS)
def test_harm_to_any_file_of_the_estate_gives_no_wrong_answer(repo, harm):
    folder, rows = repo.root / ".graphy", repo.rows()
    repo.open().descend("main")
    kinds = {path.name.partition("-")[0] for path in folder.rglob("*") if path.is_file()}
    assert kinds >= {
        "manifest.json",
        "tenant.json",
        "stamps",
        "nodes",
        "adj",
        "index",
        "facts",
        "reads",
        "layout",
    }
    for kind in sorted(kinds):
        for path in [path for path in folder.rglob(f"{kind}*") if path.is_file()]:
            HARMS[harm](path)
        assert names(repo.open().descend("main")) == ["lib.one"], kind
        assert repo.rows() == rows, kind
        repo.write("app.py", AFTER)
        assert names(repo.open().descend("main")) == ["lib.two"], kind
        repo.write("app.py", BEFORE["app.py"])
        repo.eat()
        assert repo.open().check().ok, kind


def test_a_damaged_estate_that_may_not_be_rebuilt_says_what_to_run(repo):
    for path in (repo.root / ".graphy/derived").glob("index-*"):
        HARMS["halved"](path)
    done = repo.run("descend", "main", "--on-stale", "warn")
    assert (done.returncode, done.stdout) == (2, "")
    assert ["graphy eat" in line for line in done.stderr.splitlines()] == [True]


def test_an_estate_of_another_format_is_rebuilt(repo):
    folder = repo.root / ".graphy"
    for path in (folder / "manifest.json", *(folder / "generations").iterdir()):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 0}))
    done = repo.run("descend", "main")
    assert "lib.one" in done.stdout and "rebuilt" in done.stderr
    assert json.loads((folder / "manifest.json").read_text())["format"] > 0


@pytest.fixture
def busy(project):
    """A repo, an eat of it that is under way, and that eat's two workers."""
    body = "".join(f"def f{number}(x): return f{number + 1}(x).y(x)\n" for number in range(50))
    body += "# Work is shared out by size, and a comment is quick to read.\n" * 300
    repo = project({f"p{number}/m.py": body for number in range(24)})
    streams = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "text": True,
    }
    eat = psutil.Popen(
        [GRAPHY, "eat", ".", "--jobs", "2"], cwd=repo.root, start_new_session=True, **streams
    )

    def workers():
        with suppress(psutil.Error):
            found = [
                child
                for child in eat.children()
                if "graphy.build.worker" in " ".join(child.cmdline())
            ]
            return found if len(found) == 2 else None

    yield repo, eat, wait_until(workers)
    with suppress(ProcessLookupError):
        os.killpg(eat.pid, signal.SIGKILL)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_worker_is_replaced_and_nothing_is_lost(busy):
    repo, eat, workers = busy
    workers[0].kill()
    eat.communicate(timeout=300)
    assert eat.returncode == 0
    assert repo.select("SELECT status, count(*) FROM files GROUP BY 1") == [("ok", 24)]
    assert repo.select("SELECT count(*) FROM adj WHERE edge_type = 'calls'") == [(24 * 49,)]


@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_a_stopped_eat_leaves_no_process_behind(busy, stop):
    repo, eat, workers = busy
    os.killpg(eat.pid, signal.SIGINT) if stop == "ctrl-c" else eat.kill()
    _, errors = eat.communicate(timeout=300)
    assert (eat.returncode, errors) == (130 if stop == "ctrl-c" else -signal.SIGKILL, "")
    wait_until(lambda: all(map(has_ended, workers)))
    assert repo.eat().files == {"python": 24}


def test_readers_see_no_error_and_no_mixed_generation_during_eats(project):
    def files(version):
        users = {
            f"u{n}/m.py": f"import lib\ndef use_{version}(): lib.f_{version}()\n" for n in range(5)
        }
        return users | {"lib.py": f"def anchor(): ...\ndef f_{version}(): anchor()\n"}

    repo, answers, faults, is_done = project(files(0)), {}, [], threading.Event()
    versions = {repo.eat().generation: 0}
    query = "SELECT s.name FROM adj a JOIN nodes s ON s.id = a.src JOIN nodes d ON d.id = a.dst WHERE edge_type = 'calls'"

    def read(ask):
        while not is_done.is_set():
            try:
                answer = ask()
                answers.setdefault(answer["generation"], []).append(
                    sorted(row["name"] for row in answer["rows"])
                )
            except Exception as error:
                faults.append(error)

    kept_open = repo.open(on_stale="warn")
    askers = (
        lambda: repo.open(on_stale="warn").sql(query).to_dict(),
        lambda: kept_open.blast("anchor").to_dict(),
        lambda: repo.json("blast", "anchor", "--on-stale", "warn"),
    )
    readers = [threading.Thread(target=read, args=[ask]) for ask in askers]
    for reader in readers:
        reader.start()
    try:
        for version in range(1, 9):
            for path, text in files(version).items():
                repo.write(path, text)
            versions[repo.json("eat")["generation"]] = version
    finally:
        is_done.set()
        for reader in readers:
            reader.join()
    assert faults == []
    assert len(answers) > 2
    for generation, seen in answers.items():
        version = versions[generation]
        assert all(found == [f"f_{version}", *5 * [f"use_{version}"]] for found in seen)


# The real command, with a bug that shows on one file.
BUGGY = """
import sys
from graphy_producers.python import produce
from graphy_resolvers.binding.binder import Binder
owner, name = (produce, "produce") if sys.argv.pop(1) == "read" else (Binder, "bind")
sound = getattr(owner, name)
def with_a_bug(*arguments):
    return 1 / 0 if "app.py" in arguments else sound(*arguments)
setattr(owner, name, with_a_bug)
from graphy.cli.main import main
main()
"""


@pytest.mark.parametrize("step", ["read", "bind"])
def test_a_bug_of_ours_skips_one_file_fails_the_check_and_can_be_traced(project, monkeypatch, step):
    repo = project(
        BEFORE | {"graphy.toml": '[[rules]]\nname = "r"\nforbid = { from = "lib", to = "os" }\n'}
    )
    eaten = run_script(BUGGY, step, "eat", ".", cwd=repo.root)
    assert (eaten.returncode, f"graphy failed to {step} it" in eaten.stdout) == (0, True)
    checked = repo.run("check")
    assert (checked.returncode, "GRAPHY_DEBUG" in checked.stdout, "holds" in checked.stdout) == (
        1,
        True,
        False,
    )
    assert [(row["reason"], row["file"]) for row in repo.json("check")["rows"]] == [
        ("failed", "app.py")
    ]
    assert repo.json("blast", "one")["blind_spots"] == [
        {"reason": "failed-file", "count": 1, "example": "app.py"}
    ]
    assert repo.run("check", "--update-baseline").returncode == 2
    monkeypatch.setenv("GRAPHY_DEBUG", "1")
    assert "in with_a_bug" in run_script(BUGGY, step, "eat", cwd=repo.root).stderr
    assert repo.eat().parsed == {"app.py"}  # a failure may pass, as when memory ran out
    assert repo.open().check().ok


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device here is always full")
@pytest.mark.parametrize(
    "verb",
    [
        ("hunt", "one"),
        ("hunt", "?", "--bad", "--json"),
        ("estate", "FROM range(99999)", "--format=csv"),
    ],
)
def test_a_full_disk_under_the_output_is_one_line(repo, verb):
    with open("/dev/full", "w") as full:
        streams = {"stdin": subprocess.DEVNULL, "stdout": full, "stderr": subprocess.PIPE}
        done = subprocess.run([GRAPHY, *verb], cwd=repo.root, text=True, timeout=300, **streams)
    assert (done.returncode, ["No space left" in line for line in done.stderr.splitlines()]) == (
        2,
        [True],
    )
