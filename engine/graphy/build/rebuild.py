"""From one layout to the next: binds the files that an edit can affect, and writes their parts."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from graphy import __version__
from graphy.build import blind_spots, index_update, invalidation, other_files, route_lists, state
from graphy.build.closure import Closures
from graphy.build.state import Layout, Library, Pack, Previous, Record
from graphy.build.tasks import Bind, Bound, Build, ListRoutes
from graphy.build.work import Work
from graphy.store import mentions, shards
from graphy.store.generation import FORMAT, TABLES, Layer, Manifest, Member, Part
from graphy.store.home import Home
from graphy.store.mentions import STRING, UNREAD_FILE, Mentions, Source
from graphy_resolvers.binding.layout import OWN, PRELUDE, RING

_PRELUDE_PART = f"{PRELUDE} 1/1"
_KeysByPart = dict[str, list[str]]


class BindingFailed(Exception):
    def __init__(self, failures: dict[str, str]) -> None:
        self.failures = failures  # each file's problem


class Rebuild:
    def __init__(self, home: Home, previous: Previous | None, layout: Layout, work: Work) -> None:
        self._home, self._previous, self._layout, self._work = home, previous, layout, work
        self._records = layout.records
        self._keys = _by_part(layout.records)
        self._old_keys: _KeysByPart = {}
        self._old_parts: dict[str, Part] = {}
        self._old_packs: dict[str, str] = {}
        self._old_mentions: dict[str, dict[str, bytes]] = {}  # by part, then by file
        self._old_library: Library | None = None
        self._pieces: dict[str, bytes] = {}  # of the walk index, by part
        self.adopted: set[str] = set()  # those of `rebound` whose rows the cache supplied
        self.rebound: set[str] = set()
        if not previous:
            self._changed = invalidation.Changes(set(layout.records), set())
            return
        self._old_keys = _by_part(previous.layout.records)
        self._old_parts = previous.manifest["parts"]
        self._old_packs = {name: part["blobs"]["facts"] for name, part in self._old_parts.items()}
        self._old_packs[_PRELUDE_PART] = previous.manifest["blobs"].get("prelude", "")
        self._old_library = Library.on_disk(home.path, previous.layout, self._old_packs)
        self._changed = invalidation.changes_between(
            previous.layout, layout, self._old_library, work.blobs
        )

    def run(self, fingerprint: str, options: dict[str, Any]) -> Manifest:
        home, layout = self._home, self._layout
        packs = {name: self._facts_pack(name) for name in self._keys}
        blobs = {"layout": home.put("derived/layout", state.dump(layout))}
        blobs["mentions"] = self._other_files()
        if prelude := packs.get(_PRELUDE_PART):
            blobs["prelude"] = prelude
        build = Build(str(home.path), blobs["layout"], packs)
        self._library = Library.on_disk(home.path, layout, packs)
        blobs |= self._list_routes(build)
        reads = map(self._reads_of, self._old_parts.values())
        self.rebound = invalidation.dirty_files(layout, self._changed, reads)
        parts = self._parts(build._replace(routes=blobs.get(route_lists.ROUTES, "")))
        files = shards.from_columns("files", _files_table(self._records.values()))
        for table, rows in (
            ("files", files),
            ("shards", shards.from_rows("shards", layout.shards)),
        ):
            blobs[table] = shards.put(home, table, shards.encoded(rows))
        of_parts = [parts[name]["blobs"][table] for name in sorted(parts) for table in TABLES]
        all_rows = " ".join([blobs["files"], *of_parts])  # each blob is named by its content
        return Manifest(
            format=FORMAT,
            version=__version__,
            fingerprint=fingerprint,
            generation=hashlib.sha256(all_rows.encode()).hexdigest()[:16],
            options=options,
            parts=parts,
            blobs=blobs,
            index=self._index(),
            blind_spots=blind_spots.of_bound(layout),
            members={
                name: Member(path=each.path, problem=each.problem, listed_as=each.listed_as)
                for name, each in layout.members.items()
            },
        )

    def _list_routes(self, build: Build) -> dict[str, str]:
        """Gives the names of their blobs, and notes what has changed for those who read them."""
        kept = route_lists.Kept.of(self._home, self._previous.manifest if self._previous else None)
        askers = route_lists.askers(self._layout)
        outdated = kept.outdated(askers, self._changed.reads)
        lists = {name: kept.listed(name) for name in askers if name not in outdated}
        tasks = [ListRoutes(build, name, askers[name]) for name in outdated]
        lists |= {task.name: each for task, each in self._work.list_routes(tasks, self._library)}
        if failures := {askers[name]: each.failure for name, each in lists.items() if each.failure}:
            raise BindingFailed(failures)
        if self._previous:
            self._changed.reads.update(kept.changes(lists))
        blobs = route_lists.stored(self._home, lists)
        if blobs:
            self._library.use_routes(Pack(self._home.path / blobs[route_lists.ROUTES]))
        return blobs

    def _index(self) -> list[Layer]:
        fresh = [self._pieces[name] for name in sorted(self._pieces)]
        if not self._previous:
            return index_update.updated(self._home, self._work, (), (), fresh)
        old = self._previous.layout.records
        gone = [was for key, was in old.items() if not was.is_bound_as(self._records.get(key))]
        changed = chain(gone, self._records_of(self.rebound))
        layers = self._previous.manifest["index"]
        return index_update.updated(self._home, self._work, layers, changed, fresh)

    def _parts(self, build: Build) -> dict[str, Part]:
        """Each comes from the cache, is written anew, or stays as it was."""
        parts: dict[str, Part] = {}
        binds = []
        for name in self._keys:
            if name.startswith(PRELUDE):
                continue
            task = self._task(name, build)
            has_lost_files = build.packs[name] != self._old_packs.get(name)
            if task.keys or has_lost_files:
                binds.append(task)
            else:
                parts[name] = self._old_parts[name]
        cache_keys = self._cache_keys(binds)
        for name, key in cache_keys.items():
            if found := self._work.cache.get("part", name, key):
                parts[name] = self._write_part(name, Bound(**found), build, kept=[])
                self.adopted.update(self._keys[name])
        for task, bound in self._bound([task for task in binds if task.part not in parts]):
            name = task.part
            parts[name] = self._write_part(name, bound, build, task.kept)
            if name in cache_keys:
                self._work.cache.put(bound._asdict(), "part", name, cache_keys[name])
        return parts

    def _task(self, name: str, build: Build) -> Bind:
        keys = [key for key in self._keys[name] if self._records[key].has_rows]
        kept = [key for key in keys if key not in self.rebound]
        dirty = [key for key in keys if key in self.rebound]
        if not kept or not self._previous:
            return Bind(build, name, dirty, kept=[], before={}, outdated=[])
        before = {table: self._old_parts[name]["blobs"][table] for table in TABLES}
        old = map(self._previous.layout.records.__getitem__, set(self._old_keys[name]) - set(kept))
        files = {record.place.file for record in (*old, *self._records_of(dirty))}
        return Bind(build, name, dirty, kept, before, sorted(files))

    def _facts_pack(self, name: str) -> str:
        keys, work, old = self._keys[name], self._work, self._old_library
        if keys == self._old_keys.get(name) and work.contents.keys().isdisjoint(keys):
            return self._old_packs[name]
        entries = {key: work.blobs.get(key) or (old.blobs(key) if old else ()) for key in keys}
        return self._home.put("derived/facts", state.pack(entries))

    def _bound(self, binds: list[Bind]) -> Iterator[tuple[Bind, Bound]]:
        """The largest go first, so that the workers end at about the same time."""
        sizes = {
            task.part: sum(record.content.size for record in self._records_of(task.keys))
            for task in binds
        }
        binds.sort(key=lambda task: sizes[task.part], reverse=True)
        failures: dict[str, str] = {}
        for task, bound in self._work.bind(binds, self._library, sum(sizes.values())):
            failures |= bound.failures
            if not bound.failures:
                yield task, bound
        if failures:
            raise BindingFailed(failures)

    def _write_part(self, name: str, bound: Bound, build: Build, kept: list[str]) -> Part:
        reads = dict(bound.reads)
        if kept:
            old_reads = self._reads_of(self._old_parts[name])
            reads |= {key: old_reads.get(key) for key in kept}
        blobs = {table: shards.put(self._home, table, bound.parquet[table]) for table in TABLES}
        blobs["facts"] = build.packs[name]
        packed_reads = state.pack({key: reads[key] for key in sorted(reads)})
        blobs["reads"] = self._home.put("derived/reads", packed_reads)
        self._pieces[name] = bound.piece
        origin, _, _ = name.partition(" ")
        if origin == OWN:
            blobs["mentions"] = self._home.put("derived/mentions", self._mentions(name))
        return Part(origin=origin, blobs=blobs, rows=bound.counts)

    def _mentions(self, part: str) -> bytes:
        texts = {}
        for key in self._keys[part]:
            record = self._records[key]
            if record.has_rows:
                kind = UNREAD_FILE if record.content.status == state.PARTIAL else STRING
                place, text = record.place, self._work.mentions.get(key)
                source = Source(place.file, kind, place.role, record.content.sha256)
                texts[source] = self._old_mentions_of(key) if text is None else text
        return mentions.packed(texts)

    def _old_mentions_of(self, key: str) -> bytes:
        assert self._previous
        record = self._previous.layout.records[key]
        if record.part not in self._old_mentions:
            stored = Mentions(self._home.path / self._old_parts[record.part]["blobs"]["mentions"])
            by_file = {source.file: text for source, text in stored.by_source().items()}
            self._old_mentions[record.part] = by_file
        return self._old_mentions[record.part].get(record.place.file, b"")

    def _other_files(self) -> str:
        before = None
        if self._previous:
            blob = self._previous.manifest["blobs"]["mentions"]
            if self._previous.layout.others == self._layout.others:
                return blob
            before = self._home.path / blob
        data = other_files.packed(self._layout.others, self._work.disk, before)
        return self._home.put("derived/mentions", data)

    def _cache_keys(self, binds: list[Bind]) -> dict[str, list[str]]:
        """For the ring's parts that are bound whole. One that an edit touches is not worth it."""
        of_ring = [task for task in binds if task.part.startswith(RING)]
        whole = [task.part for task in of_ring if task.keys and not task.kept]
        if not whole:
            return {}
        closures = Closures(self._layout)
        return {name: closures.digests(name) for name in whole}

    def _reads_of(self, part: Part) -> Pack:
        return Pack(self._home.path / part["blobs"]["reads"])

    def _records_of(self, keys: Iterable[str]) -> Iterator[Record]:
        return map(self._records.__getitem__, keys)


def _by_part(records: dict[str, Record]) -> _KeysByPart:
    keys: _KeysByPart = {}
    for key, record in records.items():
        keys.setdefault(record.part, []).append(key)
    return keys


def _files_table(records: Iterable[Record]) -> shards.Columns:
    listed = [record for record in records if record.place.origin != PRELUDE]
    places, contents = [each.place for each in listed], [each.content for each in listed]
    return {
        "corpus": [place.corpus for place in places],
        "origin": [place.origin for place in places],
        "file": [place.file.encode("utf-8", "backslashreplace").decode() for place in places],
        "language": [place.language for place in places],
        "sha256": [content.sha256 or None for content in contents],
        "status": [content.status for content in contents],
        "problem": [content.problem or None for content in contents],
        "role": [place.role_of(place.is_test) for place in places],
    }
