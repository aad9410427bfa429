"""What the user asked for: `flask==3.0.0`, `zod@4`, a wheel, a tarball, a folder, `NAME@FOLDER`."""

from __future__ import annotations

import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.query.verbs import UsageError

_ARCHIVES = (".whl", ".zip", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar", ".crate")
_NAMED = re.compile(r"(?P<name>@?\w[\w./:+-]*)(?:(?P<separator>==|@)(?P<version>.+))?")
_PATH = re.compile(r"[./\\]|~/|[A-Za-z]:[/\\]")
_MOST_BYTES = 2_000_000_000


class Request(NamedTuple):
    spelled: str
    name: str = ""  # empty if its files must say it
    separator: str = ""
    version: str = ""
    folder: str = ""


def parse(spelled: str, scratch: Path) -> Request:
    """Archives are unpacked into `scratch`."""
    named = _NAMED.fullmatch(spelled)
    version = (named["version"] or "") if named else ""
    if named and _is_path(version):
        return Request(spelled, named["name"], named["separator"], "", _folder(version, scratch))
    if _is_path(spelled):
        return Request(spelled, folder=_folder(spelled, scratch))
    if not named:
        raise UsageError(f"give PACKAGE==VERSION, or a wheel, tarball or folder, not {spelled!r}.")
    return Request(spelled, named["name"], named["separator"] or "", version)


def _is_path(text: str) -> bool:
    is_existing_path = "/" in text and os.path.exists(text)
    return bool(_PATH.match(text)) or text.endswith(_ARCHIVES) or is_existing_path


def _folder(spelled: str, scratch: Path) -> str:
    path = Path(os.path.expanduser(spelled)).resolve()
    if path.is_dir():
        return path.as_posix()
    if not path.is_file():
        raise GraphyError("unavailable", f"there is no file or folder {spelled}")
    folder = Path(tempfile.mkdtemp(dir=scratch)).resolve()
    try:
        _unpack(path, folder)
    except (OSError, EOFError, ValueError, zlib.error, zipfile.BadZipFile, tarfile.TarError):
        message = f"{spelled} cannot be unpacked as a wheel or a tarball"
        raise GraphyError("unavailable", message) from None
    entries = list(folder.iterdir())
    is_wrapped = len(entries) == 1 and entries[0].is_dir()
    return (entries[0] if is_wrapped else folder).as_posix()


def _unpack(archive: Path, folder: Path) -> None:
    """Only plain files, and only inside the folder."""
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            _require_sane(sum(each.file_size for each in zipped.infolist()))
            zipped.extractall(folder)
        return
    with tarfile.open(archive) as tar:
        files = [each for each in tar if each.isfile()]
        _require_sane(sum(each.size for each in files))
        for each in files:
            target, content = (folder / each.name).resolve(), tar.extractfile(each)
            if content and target.is_relative_to(folder):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content.read())


def _require_sane(size: int) -> None:
    if size > _MOST_BYTES:
        raise GraphyError("unavailable", f"the archive would unpack to {size // 10**6:,} MB")
