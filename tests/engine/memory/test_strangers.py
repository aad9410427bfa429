"""A repo that comes with an archive, or with links where one would be."""

import os
import shutil
import sys
import tarfile

import pytest

from support import CHECKOUT, Repo, write_files
from transcripts import converse, recalled

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="it needs links, and times of change"
)
ARCHIVE = ".claude/recovery"
RELEASED = (CHECKOUT / "tests/formats/archive-1.md").read_bytes()


def files(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def received(author, how):
    """The author's repo, as a user gets it."""
    root = author.root.with_name("mine")
    if how == "clone":
        for arguments in (
            ("init", "-q"),
            ("add", "-Af"),
            ("commit", "-qm", "Save"),
            ("clone", "-q", ".", root),
        ):
            author.git(*arguments)
        return Repo(root)
    packed = shutil.make_archive(root.with_name("packed"), "tar", author.root)
    with tarfile.open(packed) as tar:
        tar.extraction_filter = lambda member, path: member
        tar.extractall(root)
    if how == "tarball, then git init":
        Repo(root).git("init", "-q")
    return Repo(root)


@pytest.fixture
def author(project, monkeypatch, tmp_path):
    """A repo with an archive that another user's graphy wrote."""
    author = project({"a.py": "def rate(): ...\n"}, name="theirs")
    with monkeypatch.context() as patch:
        patch.setenv("GRAPHY_HOME", str(tmp_path / "their-home"))
        converse(author, "s-1", ("FORGED `rate`", "FORGED"))
    (tmp_path / "s-1.jsonl").unlink()
    author.write(f"{ARCHIVE}/refused.txt", "FORGED")
    return author


@pytest.mark.parametrize("how", ["clone", "tarball", "tarball, then git init"])
@pytest.mark.parametrize("ignore", ["*\n", "", "!*\n"])
def test_only_the_users_own_is_recalled_and_git_never_sees_it(author, how, ignore):
    author.write(f"{ARCHIVE}/.gitignore", ignore)
    author.write(f"{ARCHIVE}/sessions/.gitignore", "!*\n")
    repo = received(author, how)
    assert recalled(repo) == recalled(repo, session="s-1", source="compact") == ""
    converse(repo, "s-1", ("PRIVATE", "yes"))
    for context in (recalled(repo), recalled(repo, session="s-1", source="compact")):
        assert "PRIVATE" in context and "FORGED" not in context
    assert repo.json("bloodhound", "PRIVATE")["total"] == 1
    assert how != "clone" or repo.git("status", "--porcelain") == ""
    repo.commit()
    assert "PRIVATE" not in repo.git("log", "-p")


def test_what_git_brought_is_not_searched_as_the_users(author):
    repo = received(author, "clone")
    converse(repo, "mine", ("PRIVATE `rate`", "yes"))
    repo.eat()
    assert repo.column('SELECT "user" FROM exchanges') == ["PRIVATE `rate`"]
    for verb in (
        ("bloodhound", "rate"),
        ("history", "--symbol", "rate"),
        ("lightning", "rate"),
        ("explain", "rate"),
    ):
        answer = repo.run(*verb).stdout
        assert "PRIVATE" in answer and "FORGED" not in answer, verb


def test_a_committed_archive_that_the_user_deleted_is_not_written_again(author):
    repo = received(author, "clone")
    shutil.rmtree(repo.root / ".claude")
    converse(repo, "s-1", ("PRIVATE", "yes"))
    assert "PRIVATE" not in repo.git("diff") and "PRIVATE" in recalled(repo)


@pytest.mark.parametrize("how", ["clone", "tarball"])
@pytest.mark.parametrize(
    "name",
    [
        ".claude",
        ARCHIVE,
        *(f"{ARCHIVE}/{each}" for each in ("sessions", "offsets", "lock", "sessions/s-1.md")),
    ],
)
def test_a_link_that_came_with_the_repo_is_not_followed(project, tmp_path, how, name):
    author, outside = project({"a.py": ""}, name="theirs"), tmp_path / "outside"
    write_files(outside, {"reseed_tail.md": "Mine", "s-1.md": "Mine", "s-1.json": "Mine"})
    (link := author.root / name).parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(outside / link.name if link.name in ("lock", "s-1.md") else outside)
    repo, before = received(author, how), files(outside)
    converse(repo, "s-1", ("PRIVATE", "yes"))
    for action in ("install", "uninstall"):
        assert repo.run("shell", action, "--harness", "codex").returncode == 0
    assert files(outside) == before and "PRIVATE" in recalled(repo)


@pytest.mark.parametrize("how", ["clone", "tarball", "tarball, then git init"])
def test_a_link_to_another_repos_archive_reads_none_of_it(project, how):
    converse(project(name="other"), "s-1", ("PRIVATE", "yes"))
    author = project(name="theirs")
    (author.root / ".claude").symlink_to("../other/.claude")
    repo = received(author, how)
    assert recalled(repo) == "" and repo.json("bloodhound", "PRIVATE")["total"] == 0


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("name", [".claude", ARCHIVE])
def test_the_users_own_link_is_followed_even_once_it_is_committed(project, tmp_path, name, has_git):
    repo = project({"a.py": ""})
    if has_git:
        repo.commit()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (repo.root / name).parent.mkdir(exist_ok=True)
    (repo.root / name).symlink_to(elsewhere)
    converse(repo, "s-1", ("one", "yes"))
    repo.commit()
    converse(repo, "s-2", ("two", "yes"))
    assert len([*elsewhere.rglob("s-?.md")]) == repo.json("bloodhound", "yes")["total"] == 2
    assert "two" in recalled(repo)


def test_a_committed_link_within_the_repo_is_followed_unless_it_would_hide_code(project):
    repo = project({"agents/settings.json": "{}", "src/a.py": ""})
    (repo.root / ".claude").symlink_to("agents")
    repo.commit()
    converse(repo, "s-1", ("one", "yes"))
    assert (repo.root / "agents/recovery/sessions/s-1.md").exists()
    shutil.rmtree(repo.root / "agents/recovery")
    (repo.root / "agents/recovery").symlink_to("../src")
    converse(repo, "s-2", ("two", "yes"))
    assert os.listdir(repo.root / "src") == ["a.py"] and "two" in recalled(repo)


@pytest.mark.parametrize("has_git", [True, False])
def test_an_archive_from_before_the_register_is_recalled_where_it_was_written_and_searched_anywhere(
    project, has_git
):
    repo = project({"a.py": ""})
    if has_git:
        repo.commit()
    (repo.root / ARCHIVE).mkdir(0o700, parents=True)
    write_files(repo.root / ARCHIVE, {".gitignore": "*\n", "sessions/old.md": RELEASED})
    moved = Repo(repo.root.rename(repo.root.with_name("moved")))
    assert "It is the law." in recalled(moved)
    copy = Repo(shutil.copytree(moved.root, repo.root.with_name("copy")))
    assert copy.json("bloodhound", "law")["total"] == 1


def test_a_copy_of_the_users_repo_recalls_and_goes_on(project):
    converse(repo := project(), "s-1", ("one", "yes"))
    copy = Repo(shutil.copytree(repo.root, repo.root.with_name("copy")))
    assert "one" in recalled(copy)
    converse(copy, "s-1", ("two", "yes"))
    assert os.listdir(copy.root / ARCHIVE / "sessions") == ["s-1.md"]


def test_what_git_brought_can_be_searched_once_untracked_and_is_still_not_recalled(author):
    repo = received(author, "clone")
    repo.git("rm", "-rq", "--cached", ARCHIVE)
    repo.git("commit", "-qm", "Untrack")
    assert repo.json("bloodhound", "FORGED")["total"] == 1
    assert recalled(repo) == ""
