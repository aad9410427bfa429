"""Notes as one repo sees them: which are its own, and whether the code has changed since."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from graphy.errors import GraphyError
from graphy.features.memory import note_store
from graphy.features.memory.note_store import BRIEF, NOTE, Version
from graphy.features.memory.results import PinnedNote
from graphy.store.generation import Generation
from graphy.store.index import Node


class Repo:
    """Known by its remote, so that all its clones share their notes, or else by its folder."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def name(self) -> str:
        """`git@host:shop/api.git` and `https://host/shop/api` both give `host/shop/api`."""
        url = self._git("config", "--get", "remote.origin.url")
        address = re.sub(r"^\w+://|[^/@]*@|\.git/*$|/+$", "", url).replace(":", "/")
        if not address:
            return self.folder
        subfolder = self._git("rev-parse", "--show-prefix")
        return f"{address}/{subfolder}".rstrip("/")

    @property
    def folder(self) -> str:
        return os.fsencode(self.root).decode("utf-8", "backslashreplace")

    @cached_property
    def first_commit(self) -> str:
        return self._git("rev-list", "--max-parents=0", "--first-parent", "HEAD")

    def owns(self, version: Version) -> bool:
        if version.repo in (self.folder, self.name):
            return True
        has_moved = os.path.isabs(version.repo) and not os.path.exists(version.repo)
        if not has_moved or not self.first_commit:
            return False
        return version.fields.get("first_commit") == self.first_commit

    def _git(self, *arguments: str) -> str:
        from graphy import git

        with suppress(git.Failed):
            return git.run(self.root, *arguments).decode("utf-8", "replace").strip()
        return ""


def latest(versions: list[Version]) -> list[Version]:
    return list({version.id: version for version in versions}.values())


class Pins:
    """The notes on a generation's definitions, for `explain` and `explore`."""

    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        self._repo = Repo(generation.home.root)
        self._by_symbol: dict[str, list[Version]] = {}
        self.problem: str | None = None  # why notes may be missing; it stops no answer
        versions: list[Version] = []
        try:
            with note_store.opened(to_write=False) as store:
                versions = store.versions()
        except note_store.Damaged as damage:
            self.problem, versions = damage.message, damage.kept
        except GraphyError as error:
            self.problem = error.message
        for version in latest(versions):
            if version.kind == NOTE:
                self._by_symbol.setdefault(version.fields.get("symbol", ""), []).append(version)

    def on(self, id: str) -> list[PinnedNote]:
        own = filter(self._repo.owns, self._by_symbol.get(id, ()))
        return [
            PinnedNote(
                id=each.id,
                time=each.time,
                text=each.fields.get("text", ""),
                changed=bool(drift(self._generation, each)),
            )
            for each in own
        ]


def digest(generation: Generation, node: Node) -> str:
    """Of a definition with all that it holds, whatever its comments and formatting."""
    from graphy.build import sources, tasks
    from graphy.build.stored_layout import layout_of

    record = next(
        each
        for each in layout_of(generation).records.values()
        if each.place.file == node.file and each.place.corpus == node.corpus
    )
    data = sources.bytes_of(generation.home.root, record)
    made = tasks.shapes(record.place.language, data, node.file) if data is not None else None
    shapes = made.shapes if made else {}
    own_path = record.place.path_of(node.dotted)  # empty for the module
    held = sorted(
        (path, shape.head, shape.decorators, shape.body)
        for path, shape in shapes.items()
        if not own_path or f"{path}.".startswith(f"{own_path}.")
    )
    return hashlib.sha256(ascii(held).encode()).hexdigest()[:16]


def file_digest(root: Path, file: str) -> str:
    """Empty if there is no such file or folder."""
    with suppress(OSError, ValueError):
        path = root / file
        if path.is_file():
            return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        if path.exists():
            return "folder"
    return ""


def surveyed(generation: Generation) -> dict[str, list[str]]:
    """A brief's `stack`, which is languages and imported packages, and its `layout`."""
    from graphy.query.dependencies import foreign_imports
    from graphy.store.own import own_rows

    own = own_rows(generation)
    languages = Counter(module.language for module in own.modules.values())
    packages = Counter(each.package for each in foreign_imports(own))
    folders = Counter(_top_folders(file) for file in own.modules if "/" in file)
    return {
        "stack": [*sorted(languages), *sorted(name for name, _ in packages.most_common(40))],
        "layout": sorted(folder for folder, _ in folders.most_common(20)),
    }


def _top_folders(file: str) -> str:
    """For `src/shop/pay/card`: `src/shop/`."""
    *folders, _name = file.split("/")
    return "/".join(folders[:2]) + "/"


def drift(generation: Generation, version: Version) -> list[str]:
    """What has changed in the code since this version was saved."""
    if symbol := version.fields.get("symbol"):
        node = generation.index.node(symbol)
        if not node:
            return ["its symbol is gone"]
        if digest(generation, node) != version.fields.get("digest"):
            return ["its code has changed"]
        return []
    return list(_drift_of_brief(generation, version)) if version.kind == BRIEF else []


def _drift_of_brief(generation: Generation, brief: Version) -> Iterator[str]:
    fields = brief.fields
    files, digests = fields.get("key_files", ()), fields.get("key_digests", ())
    for file, saved in zip(files, digests, strict=False):
        now = file_digest(generation.home.root, file)
        if now != saved:
            yield f"{file} has changed" if now else f"{file} is gone"
    for name, items in surveyed(generation).items():
        if name in fields.get("written", ()):  # by the user, so it need not match the code
            continue
        before = set(fields.get(name, ()))
        if gained := sorted(set(items) - before):
            yield f"the {name} has gained {', '.join(gained)}"
        if lost := sorted(before - set(items)):
            yield f"the {name} has lost {', '.join(lost)}"
