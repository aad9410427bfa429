"""Wires graphy into an agent's settings for one repo, and takes that back.

A receipt keeps each file as it was, so that one which has not changed since is restored byte for
byte. From any other, only graphy's own entries are removed.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypedDict

from graphy.errors import GraphyError
from graphy.features.memory import archive, folders
from graphy.features.memory.harnesses import HARNESSES as HARNESSES
from graphy.features.memory.harnesses import OUR_COMMAND, SettingsFile, files_of
from graphy.features.memory.ownership import Checkout
from graphy.store.home import replace

_BYTE_ORDER_MARK = "\ufeff"


class _Kept(TypedDict):
    """A file before and after the install, with a character for each byte. None if it is absent."""

    old: str | None
    new: str | None


_Receipt = dict[str, _Kept]  # by `_target`


class Change(NamedTuple):
    file: str
    what: str
    old: bytes | None
    new: bytes | None


def plan(root: Path, harnesses: tuple[str, ...], is_installing: bool) -> list[Change]:
    """Nothing is written, so a file that cannot be understood stops all of it."""
    receipt = _receipt(root)  # raises if the archive has no place
    changes = _installs(root, harnesses) if is_installing else _removals(root, harnesses, receipt)
    real = {_target(root, change.file): change for change in changes if change.new != change.old}
    return list(real.values())


def _installs(root: Path, harnesses: tuple[str, ...]) -> Iterator[Change]:
    for harness in harnesses:
        for file in files_of(harness):
            target = _target(root, file.name)
            if not target:
                fault = f"{file.name} is a link that leaves the repo"
                raise GraphyError("refused", f"{fault}; edit it yourself, as the docs show")
            path = root / target
            if _is_obstructed(path):
                fault = f"{file.name} is not a plain file"
                raise GraphyError("refused", f"{fault}; mend it first. Nothing was changed")
            old = path.read_bytes() if path.exists() else None
            yield Change(file.name, file.what, old, _edited(file, old, is_installing=True))


def _removals(root: Path, harnesses: tuple[str, ...], receipt: _Receipt) -> Iterator[Change]:
    staying = [each for each in HARNESSES if each not in harnesses and _is_wired(root, each)]
    still_read = {_target(root, file.name) for harness in staying for file in files_of(harness)}
    for harness in harnesses:
        has_receipt = any(_target(root, file.name) in receipt for file in files_of(harness))
        for file in files_of(harness):
            target = _target(root, file.name)
            if not target or not (root / target).is_file() or target in still_read:
                continue
            kept = receipt.get(target)
            if has_receipt and not kept:  # the install found graphy there already
                continue
            old = (root / target).read_bytes()
            new = _edited(file, old, is_installing=False)
            if kept and _text(old) == kept["new"]:
                new = _bytes(kept["old"])
            yield Change(file.name, file.what, old, new)


def _is_obstructed(path: Path) -> bool:
    is_parent_in_the_way = os.path.lexists(path.parent) and not path.parent.is_dir()
    return is_parent_in_the_way or (os.path.lexists(path) and not path.is_file())


def apply(root: Path, changes: list[Change], is_installing: bool) -> None:
    receipt = _receipt(root)
    for change in changes:
        target = _target(root, change.file)
        if is_installing:
            receipt[target] = _Kept(old=_text(change.old), new=_text(change.new))
        else:
            receipt.pop(target, None)
    folder = Path(folders.prepare(str(root)) if is_installing else folders.to_write(str(root)))
    if is_installing:
        replace(folder / folders.RECEIPT, json.dumps(receipt).encode())
    for change in changes:
        path = root / _target(root, change.file)
        if change.new is None:
            path.unlink()
            continue
        path.parent.mkdir(exist_ok=True)
        mode = path.stat().st_mode if path.exists() else None
        replace(path, change.new)
        if mode:
            path.chmod(mode)
    if not is_installing:
        _tidy(root, folder, receipt)


def _tidy(root: Path, folder: Path, receipt: _Receipt) -> None:
    if receipt:
        replace(folder / folders.RECEIPT, json.dumps(receipt).encode())
    elif (folder / folders.RECEIPT).exists():
        (folder / folders.RECEIPT).unlink()
        if os.listdir(folder) == [folders.IGNORE]:
            (folder / folders.IGNORE).unlink()
    for each in (folder, root / ".claude", root / ".codex", root / ".cursor"):
        with suppress(OSError):
            each.rmdir()


def _target(root: Path, file: str) -> str:
    """The file that a name leads to: `CLAUDE.md` may link to `AGENTS.md`. Empty if outside."""
    real = os.path.realpath(root / file)
    return Path(real).relative_to(root).as_posix() if Checkout(str(root)).has_inside(real) else ""


def _text(data: bytes | None) -> str | None:
    return None if data is None else data.decode("latin-1")


def _bytes(text: str | None) -> bytes | None:
    return None if text is None else text.encode("latin-1")


def _receipt(root: Path) -> _Receipt:
    """Empty if it is missing or damaged."""
    saved = archive.read(os.path.join(folders.to_write(str(root)), folders.RECEIPT))
    with suppress(ValueError, AttributeError, TypeError, LookupError, RecursionError):
        receipt: _Receipt = json.loads(saved)
        for kept in receipt.values():
            _bytes(kept["old"])  # raises unless it is as `_text` made it
            _bytes(kept["new"])
        return {_target(root, file): kept for file, kept in receipt.items()}
    return {}


def _is_wired(root: Path, harness: str) -> bool:
    hooks = archive.read(root / files_of(harness).hooks.name)
    return bool(OUR_COMMAND.search(hooks.decode("utf-8", "replace")))


def _edited(file: SettingsFile, old: bytes | None, is_installing: bool) -> bytes | None:
    """With the byte order mark and line ends that it had. None if nothing is left in it."""
    raw = (old or b"").decode("utf-8", "surrogateescape")
    text = raw.removeprefix(_BYTE_ORDER_MARK).replace("\r\n", "\n")
    try:
        if "\0" in text:
            raise ValueError("it is not UTF-8")
        new = file.edit(text, is_installing)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        fault = f"{file.name} cannot be understood ({error})"
        raise GraphyError("bad-setting", f"{fault}; mend it first. Nothing was changed") from None
    if new == text:
        return old
    if "\r\n" in raw:
        new = new.replace("\n", "\r\n")
    if raw.startswith(_BYTE_ORDER_MARK):
        new = _BYTE_ORDER_MARK + new
    return None if new.strip() in ("", "{}") else new.encode("utf-8", "surrogateescape")
