"""Where the archive is, and which conversations in it are the user's.

It is `.claude/recovery/`, unless the repo came with files or links there. Writing to those would
show the user's words to git, or touch another folder. So they are left as they are, and the archive
is the first free one of `.claude-recovery/`, `.claude-recovery-2/` and so on.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from graphy.features.memory import archive, ownership
from graphy.features.memory.archive import Refusal
from graphy.features.memory.ownership import Checkout

USUAL = os.path.join(".claude", "recovery")
SESSIONS, OFFSETS = "sessions", "offsets"
IGNORE = ".gitignore"
LOCK = "lock"
TAIL = "reseed_tail.md"
REFUSED = "refused.txt"  # why the last capture failed
RECEIPT = "installed.json"  # what `shell install` changed
_FILES = (IGNORE, LOCK, TAIL, REFUSED, RECEIPT)
_SPARE = ".claude-recovery"
_MOST_SPARES = 20


def root_of(start: str) -> str:
    """The nearest folder upward with an archive or a git repo, or else with an estate."""
    home = os.path.realpath(os.path.expanduser("~"))
    folder = os.path.realpath(start)
    estate = ""
    while folder != home and folder != os.path.dirname(folder):
        if any(os.path.exists(os.path.join(folder, name)) for name in (USUAL, _SPARE, ".git")):
            return folder
        if not estate and os.path.isdir(os.path.join(folder, ".graphy")):
            estate = folder
        folder = os.path.dirname(folder)
    return estate or os.path.realpath(start)


def exists(root: str) -> bool:
    return any(os.path.isdir(os.path.join(folder, SESSIONS)) for folder in _candidates(root))


def to_write(root: str) -> str:
    """The folder for new conversations, which may not exist yet."""
    checkout = Checkout(root)
    for folder in _candidates(checkout.root):
        if _is_free(checkout, folder):
            return folder
    raise Refusal(f"the repo has files of its own in {USUAL} and in each {_SPARE} folder")


def prepare(root: str) -> str:
    """Makes the folder for new conversations, hidden from git."""
    folder = to_write(root)
    os.makedirs(folder, 0o700, exist_ok=True)
    if not _ignores_itself(folder):
        archive.write(os.path.join(folder, IGNORE), b"*\n")
    return folder


def conversations(root: str) -> list[os.DirEntry[str]]:
    """Those that can be searched, by name: all but what git brought."""
    checkout = Checkout(root)
    found = {}
    for folder in filter(os.path.isdir, _candidates(checkout.root)):
        sessions = os.path.join(folder, SESSIONS)
        if any(_is_foreign_way_out(checkout, link) for link in _links_to(checkout, sessions)):
            continue
        real = os.path.realpath(sessions)
        tracked = checkout.tracked(real)
        with suppress(OSError), os.scandir(sessions) as entries:
            for entry in entries:
                if not entry.name.endswith(".md") or not entry.is_file():
                    continue
                is_tracked = tracked and checkout.relative(f"{real}{os.sep}{entry.name}") in tracked
                if not is_tracked or ownership.is_registered(_identity(entry.path)):
                    found[entry.name] = entry
    return [found[name] for name in sorted(found)]


def is_own(checkout: Checkout, conversation: str) -> bool:
    """Whether it is surely the user's. Only such a one is added to, or shown unasked."""
    sessions = os.path.realpath(os.path.dirname(conversation))
    path = os.path.join(sessions, os.path.basename(conversation))
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    if checkout.relative(path) in checkout.tracked(sessions):
        return False
    if ownership.is_registered(_identity(path)):
        return True
    # Hooks make their folder private, which git and most unpackers do not.
    is_private = os.stat(os.path.dirname(os.path.dirname(conversation))).st_mode & 0o077 == 0
    if is_private and ownership.is_as_written(path):
        return True
    return checkout.was_added_by_user(path) and not checkout.was_ever_committed(path)


def claim(conversation: str) -> None:
    ownership.register(_identity(conversation))


def _identity(conversation: str) -> bytes:
    """Its name, and its start as far as the key of the first message."""
    with suppress(OSError), open(conversation, "rb") as stream:
        start = stream.read(200).split(b"-->")[:2]
        return b"\0".join([os.fsencode(os.path.basename(conversation)), *start])
    return b""


def _candidates(root: str) -> Iterator[str]:
    yield os.path.join(root, USUAL)
    yield os.path.join(root, _SPARE)
    for number in range(2, _MOST_SPARES + 1):
        yield os.path.join(root, f"{_SPARE}-{number}")


def _is_free(checkout: Checkout, folder: str) -> bool:
    """Whether an archive can be written there without showing git anything or harming a file."""
    return (
        not _has_obstacle(folder)
        and not _has_foreign_link(checkout, folder)
        and _can_be_hidden(checkout, folder)
    )


def _has_obstacle(folder: str) -> bool:
    """A file where a folder is needed, or anything but a plain file where one of those is."""
    inner = [os.path.join(folder, name) for name in (SESSIONS, OFFSETS)]
    folders = (os.path.dirname(folder), folder, *inner)
    if any(os.path.lexists(path) and not os.path.isdir(path) for path in folders):
        return True
    files = filter(os.path.lexists, (os.path.join(folder, name) for name in _FILES))
    return any(os.path.islink(path) or not os.path.isfile(path) for path in files)


def _has_foreign_link(checkout: Checkout, folder: str) -> bool:
    for link in _links_to(checkout, folder):
        if not checkout.has_inside(os.path.realpath(link)) and not _is_own_link(checkout, link):
            return True
    real = os.path.realpath(folder)
    inner_links = filter(os.path.islink, (os.path.join(real, name) for name in (SESSIONS, OFFSETS)))
    return not all(_is_own_link(checkout, link) for link in inner_links)


def _can_be_hidden(checkout: Checkout, folder: str) -> bool:
    real = os.path.realpath(folder)
    tracked = checkout.tracked(real)
    if _ignores_itself(folder):
        return tracked <= {checkout.relative(os.path.join(real, IGNORE))}
    if tracked or real == checkout.root:
        return False
    # A link may lead to a folder of the repo's code, which must not be hidden from git.
    is_other_folder = real != folder and checkout.has_inside(real) and os.path.isdir(real)
    return not is_other_folder or {*os.listdir(real)} <= {*_FILES, SESSIONS, OFFSETS}


def _ignores_itself(folder: str) -> bool:
    return archive.read(os.path.join(folder, IGNORE)).rstrip(b"\r\n") == b"*"


def _links_to(checkout: Checkout, path: str) -> Iterator[str]:
    """The links on the way from the root to a path, each under its parent's real path."""
    reached = checkout.root
    for name in os.path.relpath(path, checkout.root).split(os.sep):
        if os.path.islink(reached := os.path.join(reached, name)):
            yield reached
            reached = os.path.realpath(reached)


def _is_foreign_way_out(checkout: Checkout, link: str) -> bool:
    """Reading is harmless, so a doubtful link is followed, unless into another repo's archive."""
    if checkout.has_inside(os.path.realpath(link)) or _is_own_link(checkout, link):
        return False
    return bool(checkout.tracked(link)) or _leads_to_other_repo(link)


def _leads_to_other_repo(link: str) -> bool:
    return any(name.startswith(".claude") for name in os.path.realpath(link).split(os.sep)[-3:])


def _is_own_link(checkout: Checkout, link: str) -> bool:
    """Once known as the user's, it stays so, even if they go on to commit it."""
    if ownership.is_registered(identity := _link_identity(link)):
        return True
    if checkout.tracked(link):
        return False
    seems_own = ownership.is_as_written(link) and _is_harmless(link)
    is_own = seems_own or checkout.was_added_by_user(link)
    if is_own:
        ownership.register(identity)
    return is_own


def _is_harmless(link: str) -> bool:
    """Whether a link leads to an empty folder, or to an archive that is kept outside any repo."""
    if _leads_to_other_repo(link) or not os.access(link, os.R_OK):
        return False
    has_archive = any(
        _ignores_itself(each) and os.path.isdir(os.path.join(each, SESSIONS))
        for each in (link, os.path.join(link, "recovery"))
    )
    return has_archive or (os.path.isdir(link) and not os.listdir(link))


def _link_identity(link: str) -> bytes:
    return os.fsencode(f"{link}\0{os.path.realpath(link)}")
