"""The verb `shell`: installs graphy's hooks and server into an agent's settings for one repo, or takes them out."""

from __future__ import annotations

import shutil
from pathlib import Path

from graphy.errors import GraphyError
from graphy.features.memory import wiring
from graphy.features.memory.archive import Refusal
from graphy.features.memory.results import ShellResult, WrittenRow


def shell(root: Path, is_installing: bool, harness: str | None, dry_run: bool) -> ShellResult:
    """Without a harness, it installs for Claude Code, and uninstalls for all."""
    if not root.is_dir():
        raise GraphyError("no-such-path", f"{root} is not a folder")
    if root == Path.home().resolve():
        raise GraphyError(
            "refused",
            "this is your home folder, whose settings are the agent's own; name a repo with --repo",
        )
    harnesses = (harness,) if harness else ("claude",) if is_installing else wiring.HARNESSES
    try:
        changes = wiring.plan(root, harnesses, is_installing)
        if changes and not dry_run:
            wiring.apply(root, changes, is_installing)
    except Refusal as refusal:
        raise GraphyError("refused", str(refusal)) from None
    except OSError as error:
        raise GraphyError(
            "unwritable", f"cannot change {error.filename}: {error.strerror}"
        ) from None
    rows = [
        WrittenRow(
            file=c.file,
            change="created" if c.old is None else "removed" if c.new is None else "changed",
            what=c.what,
        )
        for c in changes
    ]
    notes = (
        []
        if shutil.which("graphy")
        else ["graphy is not on the PATH, where the agent will look for it"]
    )
    notes += ["Codex runs hooks once you trust the project and approve them in /hooks"] * (
        harness == "codex"
    )
    shown = notes if is_installing else []
    return ShellResult(
        rows=rows,
        total=len(rows),
        truncated=False,
        generation=None,
        stale=False,
        dry_run=dry_run,
        notes=shown,
    )
