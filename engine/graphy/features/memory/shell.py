"""The verb `shell`: puts graphy's hooks and server into an agent's settings, or takes them out."""

from __future__ import annotations

import shutil
from pathlib import Path

from graphy.errors import GraphyError
from graphy.features.memory import wiring
from graphy.features.memory.archive import Refusal
from graphy.features.memory.results import ShellResult, WrittenRow


def shell(root: Path, is_installing: bool, harness: str | None, dry_run: bool) -> ShellResult:
    """For the one repo at `root`."""
    if not root.is_dir():
        raise GraphyError("no-such-path", f"{root} is not a folder")
    if root == Path.home().resolve():
        raise GraphyError(
            "refused",
            "this is your home folder, whose settings are the agent's own; name a repo with --repo",
        )
    try:
        changes = wiring.plan(root, _harnesses(harness, is_installing), is_installing)
        if changes and not dry_run:
            wiring.apply(root, changes, is_installing)
    except Refusal as refusal:
        raise GraphyError("refused", str(refusal)) from None
    except OSError as error:
        message = f"cannot change {error.filename}: {error.strerror}"
        raise GraphyError("unwritable", message) from None
    rows = [WrittenRow(file=each.file, change=_effect(each), what=each.what) for each in changes]
    return ShellResult(
        rows=rows,
        total=len(rows),
        truncated=False,
        generation=None,
        stale=False,
        dry_run=dry_run,
        notes=_notes_on_install(harness) if is_installing else [],
    )


def _harnesses(named: str | None, is_installing: bool) -> tuple[str, ...]:
    """If none is named, it installs for Claude Code, and uninstalls for all."""
    if named:
        return (named,)
    return ("claude",) if is_installing else wiring.HARNESSES


def _effect(change: wiring.Change) -> str:
    if change.old is None:
        return "created"
    if change.new is None:
        return "removed"
    return "changed"


def _notes_on_install(harness: str | None) -> list[str]:
    notes = []
    if not shutil.which("graphy"):
        notes.append("graphy is not on the PATH, where the agent will look for it")
    if harness == "codex":
        notes.append("Codex runs hooks once you trust the project and approve them in /hooks")
    return notes
