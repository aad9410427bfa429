"""`shell install` and `shell uninstall`."""

import json
import tomllib
from pathlib import Path

import pytest

THEIRS = {
    ".claude/settings.json": '{\n\t"model": "x",\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}\n}',
    ".mcp.json": b'\xef\xbb\xbf{"mcpServers": {"other": {"command": "o"}}}\r\n',
    ".codex/hooks.json": '{"hooks": {}}',
    ".codex/config.toml": '# mine\nmodel = "x"\n[mcp_servers.other]\ncommand = "o"',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "mine"}]}}',
    ".cursor/mcp.json": '{"mcpServers": {"graphy": {"command": "/my/graphy"}}}',
    "CLAUDE.md": b"# R\xe8gles\r\nNo tabs",
    "AGENTS.md": "",
}


def files(root):
    return {
        path.relative_to(root).as_posix(): path.is_file() and path.read_bytes()
        for path in root.rglob("*")
    }


@pytest.mark.parametrize("harness", ["claude", "codex", "cursor"])
@pytest.mark.parametrize("theirs", [{}, THEIRS], ids=["new", "merged"])
def test_an_install_is_said_happens_once_and_is_taken_back_to_the_byte(project, harness, theirs):
    repo, home = project(theirs, name="my 商店"), files(Path.home())
    before = files(repo.root)
    planned = repo.json("shell", "install", "--harness", harness, "--dry-run")["rows"]
    assert files(repo.root) == before
    assert (
        repo.json("shell", "install", "--harness", harness, "--repo", repo.root, cwd="..")["rows"]
        == planned
    )
    installed = files(repo.root)
    changed = {
        file
        for file, data in installed.items()
        if data and data != before.get(file) and "recovery" not in file
    }
    assert changed == {row["file"] for row in planned} and not any(
        "商店".encode() in installed[f] for f in changed
    )
    assert repo.run("shell", "install", "--harness", harness).stdout.startswith("Nothing to change")
    assert files(repo.root) == installed
    repo.run("shell", "uninstall")
    assert (files(repo.root), files(Path.home())) == (before, home)


def test_what_the_user_adds_later_survives_an_uninstall(project):
    repo = project(THEIRS)
    for harness in ("claude", "codex", "cursor"):
        repo.run("shell", "install", "--harness", harness)
    settings = json.loads((repo.root / ".claude/settings.json").read_text())
    assert [each["hooks"][0]["command"] for each in settings["hooks"]["Stop"]] == [
        "mine",
        "graphy hook capture",
    ]
    repo.write(".claude/settings.json", json.dumps(settings | {"later": 1}))
    repo.write(".codex/config.toml", (repo.root / ".codex/config.toml").read_text() + "[later]\n")
    for harness in ("claude", "codex"):
        repo.run("shell", "uninstall", "--harness", harness)
    assert json.loads((repo.root / ".claude/settings.json").read_text()) == json.loads(
        THEIRS[".claude/settings.json"]
    ) | {"later": 1}
    assert tomllib.loads((repo.root / ".codex/config.toml").read_text()) == tomllib.loads(
        THEIRS[".codex/config.toml"]
    ) | {"later": {}}
    assert "graphy:start" in (repo.root / "AGENTS.md").read_text(), "Cursor still reads it"


@pytest.mark.parametrize("broken", ["{", "[]", '{"hooks": {"Stop": 3}}'])
def test_settings_that_cannot_be_understood_stop_the_install_before_it_writes(project, broken):
    repo = project({".claude/settings.json": broken})
    before, done = files(repo.root), repo.run("shell", "install")
    assert (
        done.returncode == 2
        and ".claude/settings.json" in done.stderr
        and files(repo.root) == before
    )


@pytest.mark.parametrize("order", [("claude", "codex"), ("codex", "claude")])
def test_a_guide_that_two_agents_read_through_a_link_stays_until_both_are_gone(project, order):
    repo = project({"AGENTS.md": "# Rules"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    before = files(repo.root)
    for harness in ("claude", "codex"):
        repo.run("shell", "install", "--harness", harness)
    repo.run("shell", "uninstall", "--harness", order[0])
    assert (repo.root / "CLAUDE.md").read_text().count("graphy:start") == 1
    repo.run("shell", "uninstall", "--harness", order[1])
    assert files(repo.root) == before and (repo.root / "CLAUDE.md").is_symlink()


@pytest.mark.parametrize("name", [".claude", ".mcp.json", "CLAUDE.md"])
@pytest.mark.parametrize("target", ["../outside", ".git/description", "loop"])
def test_an_install_writes_through_no_link_to_outside_or_into_git(project, tmp_path, name, target):
    repo = project({".git/description": "{}"})
    (tmp_path / "outside").write_text("{}")
    (repo.root / name).symlink_to(name if target == "loop" else target)
    before, done = files(tmp_path), repo.run("shell", "install")
    assert done.returncode == 2 and name in done.stderr and files(tmp_path) == before


def test_a_committed_receipt_restores_nothing(project):
    receipt = {"CLAUDE.md": {"old": "FORGED", "new": "# Rules"}}
    repo = project({"CLAUDE.md": "# Rules", ".claude/recovery/installed.json": json.dumps(receipt)})
    repo.commit()
    repo.run("shell", "uninstall")
    assert repo.git("status", "--porcelain") == ""
