"""The verb `watch`: keeps the estate current while the code is edited."""

from __future__ import annotations

import os
from collections.abc import Callable

from graphy.build import freshness
from graphy.errors import GraphyError
from graphy.store import stamps
from graphy.store.home import FOLDER, Home

# A burst, such as a branch switch, has ended after this long without a change.
_QUIET_MILLISECONDS = 200
_LONGEST_BURST_MILLISECONDS = 10_000
_RETRY_MILLISECONDS = 1000


def watch(home: Home, say: Callable[[str], None]) -> None:
    """Runs until it is interrupted."""
    freshness.view(home, "refresh", None, say)
    say(f"watching {home.root}; Ctrl-C stops")
    is_polling = False
    while True:
        try:
            _watch_folders(home, _folders(home), is_polling, say)
        except OSError as error:
            if is_polling or not home.root.is_dir():
                raise GraphyError("watch-failed", f"cannot watch {home.root}: {error}") from None
            say(f"polling for changes, since the system cannot report them ({error})")
            is_polling = True


def _watch_folders(
    home: Home, folders: list[str], is_polling: bool, say: Callable[[str], None]
) -> None:
    """Returns when other folders need watching."""
    import watchfiles

    is_behind = True  # the code may have changed before the watcher was listening
    for changes in watchfiles.watch(
        *folders,
        watch_filter=lambda _, path: _matters(path),
        step=_QUIET_MILLISECONDS,
        debounce=_LONGEST_BURST_MILLISECONDS,
        rust_timeout=_RETRY_MILLISECONDS,
        yield_on_timeout=True,
        force_polling=is_polling or None,
        ignore_permission_denied=True,
    ):
        if changes or is_behind:
            view = freshness.view(home, "refresh", None, say)
            is_behind = view.is_stale and bool(changes or view.is_being_updated)
            del view  # its lease would keep this generation's files
            if _folders(home) != folders:
                return


def _matters(path: str) -> bool:
    names = path.replace(os.sep, "/").split("/")
    if FOLDER in names:
        return names[-1] == "tenant.json"
    if ".git" in names:
        return names[-1] in ("index", "exclude")
    return stamps.NOISE.isdisjoint(names)


def _folders(home: Home) -> list[str]:
    """The repo, and the outermost of the folders beyond it that the estate was built from."""
    _, seen = stamps.load(home)
    folders: list[str] = []
    beyond = [path for path in seen if path.endswith("/") and os.path.isabs(path)]
    for path in sorted(filter(os.path.isdir, beyond)):
        if not folders or not path.startswith(folders[-1]):
            folders.append(path)
    return [str(home.root), *folders]
