"""A `.graphy` that came with a repo is never believed, and never leads graphy outside that repo."""

import hashlib
import json
import os
import shutil
import tarfile
import zlib

import pytest

from graphy_producers import compression
from support import Repo, names, run_script

RULE = '[[rules]]\nname = "apart"\nforbid = { from = "app", to = "secret" }\n'
KEEPS_RULE = {"graphy.toml": RULE, "secret.py": "def key(): ...\n", "app.py": "def main(): ...\n"}
BREAKS_RULE = "import secret\ndef main(): secret.key()\n"

# The real command, which reports each piece of data that it gives to `marshal`.
NOTING_LOADS = """
import sys
import graphy.api, graphy.build.rebuild, graphy.features.check.check
def hook(event, arguments):
    if event == "marshal.loads" and b"PLANTED" in bytes(arguments[0]):
        print("loaded what was planted", file=sys.stderr)
sys.addaudithook(hook)
from graphy.cli.main import main
main()
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def as_another_user(monkeypatch, tmp_path):
    monkeypatch.setenv("GRAPHY_HOME", str(tmp_path / "another-user"))


def cloned(repo, folder):
    repo.git("clone", "-q", repo.root, folder)
    return Repo(folder)


def unpacked(repo, folder):
    with tarfile.open(archive := folder.with_suffix(".tar"), "w") as packing:
        packing.add(repo.root, folder.name)
    with tarfile.open(archive) as unpacking:
        unpacking.extractall(folder.parent, filter="fully_trusted")
    return Repo(folder)


def unpacked_and_looked_at(repo, folder):
    """The archive holds `.git`, which does not track the estate, and git has since refreshed its index."""
    repo.git("rm", "-rq", "--cached", ".graphy")
    copy = unpacked(repo, folder)
    copy.git("status")
    return copy


def unpacked_without_git(repo, folder):
    shutil.rmtree(repo.root / ".git")
    return unpacked(repo, folder)


CARRIERS = [cloned, unpacked, unpacked_and_looked_at, unpacked_without_git]


def commit_with_estate(repo):
    repo.commit()
    repo.git("add", "-f", ".graphy")
    repo.commit()


def forge(repo):
    """Puts the edges of the code that keeps the rule in the estate of code that breaks it."""
    folder = repo.root / ".graphy"
    repo.eat()
    innocent, files = json.loads((folder / "manifest.json").read_text()), contents(folder)
    repo.write("app.py", BREAKS_RULE)
    repo.write("PLANTED.py", "")
    repo.eat()
    for path, data in files.items():
        if path.parent.name in ("shards", "derived"):
            path.write_bytes(data)
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["index"] = innocent["index"]
    for name, part in manifest["parts"].items():
        part["blobs"]["adj"] = innocent["parts"][name]["blobs"]["adj"]
    land(folder, manifest)


def land(folder, manifest):
    (held,) = (folder / "generations").iterdir()
    data = json.dumps(manifest).encode()
    (folder / "manifest.json").write_bytes(data)
    name = f"manifest-{hashlib.sha256(data).hexdigest()[:24]}.json"
    (folder / "generations" / name).write_text(json.dumps(json.loads(held.read_text()) | manifest))
    held.unlink()


@pytest.mark.parametrize("carry", CARRIERS)
def test_forged_rows_are_neither_believed_nor_loaded(project, tmp_path, monkeypatch, carry):
    theirs = project(KEEPS_RULE)
    forge(theirs)
    commit_with_estate(theirs)
    as_another_user(monkeypatch, tmp_path)
    mine = carry(theirs, tmp_path / "mine")
    first = run_script(NOTING_LOADS, "check", cwd=mine.root)
    assert first.returncode == 1
    if (
        "damaged" in first.stdout
    ):  # else it has built an estate of its own, which names that file too
        assert "planted" not in first.stderr
    mine.eat()
    assert [row["rule"] for row in mine.open().check().rows] == ["apart"]
    assert names(mine.open().blast("key")) == ["app.main"]


def test_a_tracked_estate_is_left_as_it_is_and_eat_says_where_its_own_is(project, tmp_path):
    theirs = project(KEEPS_RULE)
    theirs.eat(packages=["secret"])
    commit_with_estate(theirs)
    mine = cloned(theirs, tmp_path / "mine")
    before = contents(mine.root)
    done = mine.run("eat")
    assert "git tracks .graphy" in done.stdout and "2 Python files" in done.stdout
    for verb in (("blast", "key"), ("explore", "key"), ("health",), ("history",), ("showcase",)):
        assert mine.run(*verb).returncode == 0
    assert "nothing changed" in mine.run("eat").stdout
    assert "git tracks .graphy" in mine.run("eat", "--provision").stderr
    assert contents(mine.root) == before


def test_a_branch_that_brings_its_own_estate_does_not_replace_the_users(project, tmp_path):
    theirs = project(KEEPS_RULE)
    theirs.commit()
    mine = cloned(theirs, tmp_path / "mine")
    mine.eat()
    estate = mine.open()
    assert [estate.blast("key").total for _ in range(3)] == [0, 0, 0]
    forge(theirs)
    commit_with_estate(theirs)
    mine.git("pull", "-q")
    assert names(estate.blast("key")) == ["app.main"]
    assert not estate.check().ok
    assert mine.git("status", "--porcelain") == ""


def test_a_cache_restored_into_a_fresh_checkout_is_reused(project, tmp_path, monkeypatch):
    first_run = project(KEEPS_RULE)
    first_run.commit()
    first_run.eat()
    as_another_user(monkeypatch, tmp_path)
    second_run = cloned(first_run, tmp_path / "runner" / "repo")
    shutil.copytree(first_run.root / ".graphy", second_run.root / ".graphy")
    second_run.write("app.py", BREAKS_RULE)
    assert second_run.eat().parsed == {"app.py"}
    assert [row["rule"] for row in second_run.open().check().rows] == ["apart"]


@pytest.mark.parametrize("in_git", [False, True])
def test_junk_that_is_named_by_its_hash_is_rebuilt(project, in_git):
    repo = project(KEEPS_RULE | {"app.py": BREAKS_RULE})
    if in_git:
        repo.commit()
    repo.eat()
    folder, junk = repo.root / ".graphy", b"junk"
    name = f"derived/layout-{hashlib.sha256(junk).hexdigest()[:24]}"
    (folder / name).write_bytes(junk)
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["blobs"]["layout"] = manifest["index"][0]["blob"] = name
    land(folder, manifest)
    assert repo.run("check").returncode == 1
    done = repo.run("blast", "key")
    assert (done.returncode, "rebuilt" in done.stderr, "app.main" in done.stdout) == (0, True, True)


@pytest.mark.parametrize("carry", [cloned, unpacked_without_git])
@pytest.mark.parametrize("target", ["other", "neighbour/.graphy"])
def test_a_link_that_came_with_the_repo_touches_nothing_outside(project, tmp_path, carry, target):
    project({"shards/precious.txt": "", "manifest.json": "mine", ".gitignore": "mine"}, "other")
    project({"a.py": ""}, "neighbour").eat()
    theirs = project(KEEPS_RULE)
    (theirs.root / ".graphy").symlink_to(f"../{target}")
    theirs.commit()
    mine, before = carry(theirs, tmp_path / "mine"), contents(tmp_path / target)
    assert mine.run("eat", ".").returncode == 0
    assert mine.run("blast", "key").returncode == 0
    assert contents(tmp_path / target) == before


def test_links_and_pipes_inside_an_unpacked_estate_lead_nowhere(project, tmp_path):
    outside = project(
        {"site-packages/precious.txt": "", "x.json": "", "x/precious.txt": "", "file": "mine"},
        "outside",
    )
    repo = project(KEEPS_RULE | {".graphy/clones/...json": ""})
    for name in ("env", "shards", "search", "history", "members", "traversals", "showcase"):
        (repo.root / ".graphy" / name).symlink_to(outside.root)
    for name in ("lock", "marker", ".gitignore"):
        (repo.root / ".graphy" / name).symlink_to(outside.root / "file")
    for name in ("tenant.json", "manifest.json", "stamps"):
        os.mkfifo(repo.root / ".graphy" / name)
    before = contents(outside.root)
    for verb in (("eat", "."), ("blast", "key"), ("explore", "key"), ("showcase",), ("check",)):
        assert repo.run(*verb).returncode == 0
    assert contents(outside.root) == before


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("is_eaten", [False, True])
def test_a_users_own_link_keeps_the_estate_on_another_disk(project, tmp_path, in_git, is_eaten):
    repo, disk = project(KEEPS_RULE), tmp_path / "disk"
    if in_git:
        repo.commit()
    if is_eaten:
        repo.eat()
        shutil.move(repo.root / ".graphy", disk)
    disk.mkdir(exist_ok=True)
    (repo.root / ".graphy").symlink_to(disk)
    result = repo.eat()
    assert (result.problems, result.changed) == ([], not is_eaten)
    assert result.generation in (disk / "manifest.json").read_text()
    assert repo.run("hunt", "key", "--tenant", repo.root / ".graphy/tenant.json").returncode == 0


@pytest.mark.parametrize("carry", CARRIERS)
def test_a_url_that_a_stranger_remembered_is_not_fetched(project, tmp_path, monkeypatch, carry):
    remote = project({"far.py": "def far(): ..."}, "remote")
    remote.commit()
    theirs = project(KEEPS_RULE)
    theirs.eat(repos=[remote.root.as_uri()])
    shutil.rmtree(theirs.root / ".graphy/clones")
    commit_with_estate(theirs)
    as_another_user(monkeypatch, tmp_path)
    mine = carry(theirs, tmp_path / "mine")
    for _ in range(2):
        done = mine.run("eat", ".")
        assert (done.returncode, "Note: " in done.stdout) == (0, True)
    assert not list(tmp_path.glob("**/clones/*"))
    assert mine.files() == ["app.py", "secret.py"]


def test_the_users_own_url_is_still_fetched_after_a_copy(project, tmp_path):
    remote = project({"far.py": "def far(): ..."}, "remote")
    remote.commit()
    tenant = project(name="tenant")
    tenant.eat(repos=[remote.root.as_uri()])
    remote.write("far.py", "def farther(): ...")
    remote.commit()
    copy = Repo(shutil.copytree(tenant.root, tmp_path / "copy"))
    assert copy.eat().problems == []
    assert names(copy.open().hunt("farther")) == ["far.farther"]


@pytest.mark.parametrize("in_settings", [False, True])
def test_a_password_serves_the_fetch_and_is_not_stored(project, tmp_path, monkeypatch, in_settings):
    remote = project({"far.py": "def far(): ..."}, "remote")
    remote.commit()
    # Only the URL with the password leads anywhere.
    login = "https://me:hunter2@example.invalid/"
    remote.git("config", "--global", f"url.{tmp_path.as_uri()}/.insteadOf", login)
    remote.git("config", "--global", "protocol.https.allow", "never")
    tenant = project({"graphy.toml": f'repos = ["{login}remote"]'} if in_settings else {}, "tenant")
    done = tenant.run("eat", *([] if in_settings else [f"{login}remote"]))
    assert (done.returncode, tenant.files()) == (0, ["far.py"])
    for path, data in contents(tenant.root / ".graphy").items():
        if path.name.startswith("layout-"):
            data = compression.decompress(data)
        elif path.parent.name == "members":
            data = zlib.decompress(data)
        assert b"hunter2" not in data, path


def test_a_copy_that_cannot_be_shown_to_be_the_users_keeps_its_clones_unfetched(
    project, tmp_path, monkeypatch
):
    remote = project({"far.py": "def far(): ..."}, "remote")
    remote.commit()
    tenant, url = project(name="tenant"), remote.root.as_uri()
    tenant.eat(repos=[url])
    remote.write("far.py", "def farther(): ...")
    remote.commit()
    as_another_user(monkeypatch, tmp_path)
    copy = Repo(shutil.copytree(tenant.root, tmp_path / "copy"))
    for options in ({}, {"reset": True}):
        assert f"`graphy eat {url}`" in copy.eat(**options).problems[0]
        assert names(copy.open().hunt("far.far")) == ["far.far"]
    assert copy.eat(repos=[url]).problems == []
    assert names(copy.open().hunt("far.far")) == ["far.farther"]


def test_a_repo_that_cannot_be_written_has_its_estate_in_the_cache(project, monkeypatch):
    repo, access = project(KEEPS_RULE), os.access
    # Permissions do not stop root, who runs the tests in containers.
    monkeypatch.setattr(os, "access", lambda path, mode: path != repo.root and access(path, mode))
    assert "cannot be written" in repo.eat().problems[0]
    assert names(repo.open().hunt("key")) == ["secret.key"]
    assert not (repo.root / ".graphy").exists()
