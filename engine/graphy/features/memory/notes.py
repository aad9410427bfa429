"""Notes as one repo sees them: which are its own, and whether the code has moved on since each was saved."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from graphy import git
from graphy.errors import GraphyError
from graphy.features.memory import note_store
from graphy.features.memory.note_store import BRIEF, NOTE, Version
from graphy.features.memory.results import PinnedNote
from graphy.store.generation import Generation
from graphy.store.index import Node


class Repo:
    """It is known by its remote, so that clones and other machines share its notes, or else by its folder."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def name(self) -> str:
        url = re.sub(
            r"^\w+://|[^/@]*@|\.git/*$|/+$", "", self._git("config", "--get", "remote.origin.url")
        )
        return (
            f"{url.replace(':', '/')}/{self._git('rev-parse', '--show-prefix')}".rstrip("/")
            if url
            else self.folder
        )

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
        return (
            has_moved
            and bool(self.first_commit)
            and version.fields.get("first_commit") == self.first_commit
        )

    def _git(self, *arguments: str) -> str:
        with suppress(git.Failed):
            return git.run(self.root, *arguments).decode("utf-8", "replace").strip()
        return ""


def latest(versions: list[Version]) -> list[Version]:
    return list({version.id: version for version in versions}.values())


class Pins:
    """The notes on a generation's definitions, for `explain` and `explore`."""

    def __init__(self, generation: Generation) -> None:
        self._generation, self._repo = generation, Repo(generation.home.root)
        self._by_symbol: dict[str, list[Version]] = {}
        self.problem: str | None = (
            None  # why notes may be missing; it stops no answer about the code
        )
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
    from graphy.build.update import layout_of

    places = (
        r
        for r in layout_of(generation).records.values()
        if r.place.file == node.file and r.place.corpus == node.corpus
    )
    record = next(places)
    data = sources.bytes_of(generation.home.root, record)
    made = tasks.shapes(record.place.language, data, node.file) if data is not None else None
    path = record.place.path_of(node.dotted)
    shapes = made.shapes.items() if made else ()
    held = sorted(
        (each, s.head, s.decorators, s.body)
        for each, s in shapes
        if not path or f"{each}.".startswith(f"{path}.")
    )
    return hashlib.sha256(ascii(held).encode()).hexdigest()[:16]


def file_digest(root: Path, file: str) -> str:
    with suppress(OSError, ValueError):
        if (root / file).exists():
            return (
                hashlib.sha256((root / file).read_bytes()).hexdigest()[:16]
                if (root / file).is_file()
                else "folder"
            )
    return ""


def surveyed(generation: Generation) -> dict[str, list[str]]:
    """A brief's `stack`, which is languages and imported packages, and its `layout`."""
    from graphy.features.health.declared import foreign_imports
    from graphy.store.own import own_rows

    own = own_rows(generation)
    languages = Counter(module.language for module in own.modules.values())
    packages = Counter(each.package for each in foreign_imports(own))
    folders = Counter(
        "/".join(file.split("/")[:-1][:2]) + "/" for file in own.modules if "/" in file
    )
    return {
        "stack": [*sorted(languages), *sorted(name for name, _ in packages.most_common(40))],
        "layout": sorted(folder for folder, _ in folders.most_common(20)),
    }


def drift(generation: Generation, version: Version) -> list[str]:
    """What has changed in the code since this version was saved."""
    fields = version.fields
    if symbol := fields.get("symbol"):
        node = generation.index.node(symbol)
        return (
            ["its symbol is gone"]
            if not node
            else ["its code has changed"] * (digest(generation, node) != fields.get("digest"))
        )
    if version.kind != BRIEF:
        return []
    found = []
    for file, saved in zip(
        fields.get("key_files", ()), fields.get("key_digests", ()), strict=False
    ):
        if (now := file_digest(generation.home.root, file)) != saved:
            found.append(f"{file} {'has changed' if now else 'is gone'}")
    for name, items in surveyed(generation).items():
        if name not in fields.get("written", ()):
            gained, lost = (
                sorted({*items} - {*fields.get(name, ())}),
                sorted({*fields.get(name, ())} - {*items}),
            )
            found += [
                f"the {name} has {verb} {', '.join(each)}"
                for verb, each in (("gained", gained), ("lost", lost))
                if each
            ]
    return found
