"""Which files are read as the repo's own."""

import os
import sys

import pytest

from support import make_environment, write_files

CODE = "def work(): ...\n"


def eaten(repo):
    repo.eat()
    return repo.files()


@pytest.fixture(params=["git", "no git"])
def maybe_git(request, project):
    """The same files must be found whether git answers or graphy reads the ignore files itself."""

    def make(files):
        repo = project(files)
        if request.param == "git":
            repo.commit()
        return repo

    return make


def test_awkward_paths_are_read(maybe_git):
    paths = [
        "src/données/a.py",
        "my folder/it's.py",
        'say "hi".py',
        "数据/表.py",
        "-x.py",
        "a[1]*.py",
        "new\nline.py",
    ]
    repo = maybe_git(dict.fromkeys([*paths, "ignoré/é.py"], CODE) | {".gitignore": "ignoré/\n"})
    assert eaten(repo) == sorted(paths)
    assert repo.column("SELECT file FROM nodes WHERE name = 'work' ORDER BY 1") == sorted(paths)


@pytest.mark.parametrize("name", ["my repo", "仓库", "it's [x]*?", "a=1", "100%"])
def test_the_repo_may_be_in_any_folder(project, name):
    repo = project({"app.py": CODE}, name)
    repo.eat()
    assert repo.select("SELECT repo, name FROM nodes WHERE kind = 'func'") == [(name, "work")]


def test_no_folder_is_left_out_for_its_name(maybe_git):
    paths = [
        f"{name}/a.py"
        for name in (".hidden", "build", "deploy", "dist", "env", "target", "vendor", "venv")
    ]
    assert eaten(maybe_git(dict.fromkeys(paths, CODE))) == paths


def test_nested_ignore_files_apply_to_their_own_folder(maybe_git):
    files = dict.fromkeys(
        ["a_gen.py", "out/a.py", "pkg/a_gen.py", "pkg/local.py", "local.py", "pkg/out/a.py"], CODE
    )
    repo = maybe_git(
        files | {".gitignore": "*_gen.py\n/out/\n", "pkg/.gitignore": "local.py\n!a_gen.py\n"}
    )
    assert eaten(repo) == ["local.py", "pkg/a_gen.py", "pkg/out/a.py"]


def test_files_that_are_not_yet_added_are_read_and_deleted_ones_are_not(project):
    repo = project({"kept.py": CODE, "deleted.py": CODE})
    repo.commit()
    repo.write("new/fresh.py", CODE)
    repo.remove("deleted.py")
    assert eaten(repo) == ["kept.py", "new/fresh.py"]


def test_git_decides_about_tracked_files_and_private_excludes(project):
    repo = project({"build/tracked.py": CODE})
    repo.commit()
    write_files(repo.root, {".gitignore": "build/\n", ".git/info/exclude": "mine.py\n"})
    write_files(repo.root, {"build/untracked.py": CODE, "mine.py": CODE})
    assert eaten(repo) == ["build/tracked.py"]


def test_graphyignore_has_the_last_word(maybe_git):
    files = dict.fromkeys(["app.py", "docs/conf.py", "gen/api.py", "gen/junk.py", "tmp/a.py"], CODE)
    repo = maybe_git(
        files | {".gitignore": "gen/\ntmp/\n", ".graphyignore": "docs/\n!gen/api.py\n"}
    )
    assert eaten(repo) == ["app.py", "gen/api.py"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_graphyignore_may_be_saved_on_windows(project, encoding):
    repo = project(
        {
            "a.py": CODE,
            "b.py": CODE,
            "c.py": CODE,
            ".graphyignore": "a.py\r\nb.py\r\n".encode(encoding),
        }
    )
    assert eaten(repo) == ["c.py"]


def test_a_malformed_pattern_does_not_hide_the_others(project):
    assert eaten(project({"a.py": CODE, "b.py": CODE, ".graphyignore": "[z-a\n\\\n!\nb.py\n"})) == [
        "a.py"
    ]


def test_without_the_git_program_ignore_files_still_apply(project, monkeypatch, tmp_path):
    repo = project({"a.py": CODE, "b.py": CODE, ".gitignore": "b.py\n"})
    repo.commit()
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert eaten(repo) == ["a.py"]


def test_a_folder_of_clones_is_read_clone_by_clone(project):
    repo = project(
        {"one/a.py": CODE, "one/b.py": CODE, "one/.gitignore": "b.py\n", "two/b.py": CODE}
    )
    repo.commit("one")
    repo.commit("two")
    assert eaten(repo) == ["one/a.py", "two/b.py"]


def test_a_clone_in_an_ignored_folder_is_not_read(maybe_git):
    repo = maybe_git({"app.py": CODE, ".gitignore": "scratch/\n"})
    for clone in ("scratch/clone", "libs/clone"):
        repo.write(f"{clone}/lib.py", CODE)
        repo.commit(clone)
    assert eaten(repo) == ["app.py", "libs/clone/lib.py"]


def test_a_folder_that_an_outer_repo_ignores_can_be_eaten_itself(project):
    outer = project({".gitignore": "downloads/\n", "downloads/lib/a.py": CODE})
    outer.commit()
    assert eaten(project(name="repo/downloads/lib")) == ["a.py"]


@pytest.mark.parametrize("name", [".venv", "venv"])
def test_an_unignored_environment_is_ring(project, name):
    repo = project({"app.py": "import dep\n", "node_modules/gyp/build.py": CODE})
    make_environment(repo.root / name, {"dep.py": CODE, "other.py": CODE})
    make_environment(repo.root / "tools/py311", {"third.py": CODE})
    repo.commit()
    assert eaten(repo) == ["app.py"]
    assert repo.files("ring") == ["dep.py"]


def test_links_are_read_once_and_never_leave_the_repo(project, tmp_path):
    repo = project({"pkg/a.py": CODE})
    write_files(tmp_path, {"elsewhere/far.py": CODE})
    links = {
        "pkg/loop": "..",
        "itself.py": "itself.py",
        "again": "pkg",
        "alias.py": "pkg/a.py",
        "dangling.py": "gone.py",
        "far.py": "../elsewhere/far.py",
        "away": "../elsewhere",
    }
    for link, target in links.items():
        (repo.root / link).symlink_to(target)
    problems = repo.eat().problems
    assert repo.files() == ["pkg/a.py"]
    assert [problem.split()[0] for problem in problems] == ["away", "far.py"]


def test_a_package_that_is_a_link_into_a_store_is_read_once(
    project, active_site_packages, tmp_path
):
    write_files(tmp_path, {"store/dep/__init__.py": CODE})
    (tmp_path / "store/dep/again").symlink_to(".")
    (active_site_packages / "dep").symlink_to(tmp_path / "store/dep")
    repo = project({"app.py": "import dep\n"})
    assert eaten(repo) == ["app.py"]
    assert repo.files("ring") == ["dep/__init__.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are not text, and pipes")
def test_what_only_looks_like_a_source_file_does_not_stop_the_build(project):
    repo = project({"app.py": CODE, "folder.py/inner.py": CODE, os.fsdecode(b"caf\xe9.py"): CODE})
    os.mkfifo(repo.root / "pipe.py")
    assert {row["status"] for row in repo.eat().rows} == {"skipped"}
    assert repo.column("SELECT file FROM files WHERE status = 'ok' ORDER BY 1") == [
        "app.py",
        "folder.py/inner.py",
    ]
    assert repo.run("eat").returncode == 0
    assert repo.open().check().ok


def test_other_languages_are_counted_and_said_once(project):
    repo = project({"app.py": CODE, "a.hs": "", "b.hs": "", "c.lua": "", "notes.txt": ""})
    assert repo.eat().unread == {"Haskell": 2, "Lua": 1}
    assert repo.run("eat").stdout.count("2 Haskell, 1 Lua") == 1


def test_a_repo_with_no_source_is_an_empty_estate(project):
    repo = project({"notes.txt": ""})
    assert "no source files" in repo.run("eat").stdout
    assert repo.select("SELECT count(*) FROM nodes") == [(0,)]
    assert repo.open().hunt("work").total == 0
