import os

import pytest


@pytest.fixture
def repo(project, install):
    install({"dep.py": "A = 1\n"})
    repo = project({"a.py": "import dep\n", "b.py": "B = 1\n", "c.py": ""})
    repo.eat()
    return repo


def faults(repo):
    return [(row["reason"], row["file"], row["change"]) for row in repo.open().check().rows]


def test_each_difference_is_named_and_nothing_is_updated(repo, install):
    assert repo.run("check").returncode == 0
    repo.write("b.py", "B = 2\n")
    repo.remove("c.py")
    repo.write("d.py", "")
    install({"dep.py": "A = 2\n"})
    done = repo.run("check")
    assert (done.returncode, done.stdout.split()[:3]) == (1, ["stale", "b.py", "changed"])
    assert faults(repo) == [
        ("stale", "b.py", "changed"),
        ("stale", "c.py", "removed"),
        ("stale", "d.py", "added"),
        ("stale", "dep.py", "changed"),
    ]
    repo.eat()
    assert faults(repo) == []


def test_content_decides_and_timestamps_do_not(repo):
    before = (repo.root / "b.py").stat()
    os.utime(repo.root / "a.py", (0, 0))
    repo.write("b.py", "B = 2\n")
    os.utime(repo.root / "b.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert faults(repo) == [("stale", "b.py", "changed")]


@pytest.mark.parametrize(
    "harm", [os.unlink, lambda path: path.write_bytes(path.read_bytes()[::-1])], ids=["gone", "bad"]
)
@pytest.mark.parametrize("pattern", ["shards/adj-*", "manifest.json"])
def test_damage_is_named(repo, pattern, harm):
    victim = min((repo.root / ".graphy").glob(pattern))
    harm(victim)
    assert [fault[:2] for fault in faults(repo)] == [
        ("damaged", victim.relative_to(repo.root).as_posix())
    ]
    assert repo.run("check").returncode == 1
