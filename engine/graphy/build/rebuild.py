"""From one layout to the next: binds the files that an edit can affect, and writes their parts."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from graphy import __version__
from graphy.build import blind_spots, invalidation, state
from graphy.build.closure import Closures
from graphy.build.index_update import IndexUpdate
from graphy.build.state import Layout, Library, Pack, Record
from graphy.build.tasks import Bind, Bound, Build
from graphy.build.work import Work
from graphy.store import tables
from graphy.store.generation import FORMAT, TABLES, Manifest, Member, Part
from graphy.store.home import Home
from graphy_resolvers.binding.layout import PRELUDE, RING

_PRELUDE_PART = f"{PRELUDE} 1/1"
_KeysByPart = dict[str, list[str]]


class Previous(NamedTuple):
    manifest: Manifest
    layout: Layout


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
        self._old_library: Library | None = None
        self.adopted: set[str] = set()  # those of `rebound` whose rows the cache supplied
        if not previous:
            self.rebound = {key for key, record in layout.records.items() if record.has_rows}
            return
        self._old_keys = _by_part(previous.layout.records)
        self._old_parts = previous.manifest["parts"]
        self._old_packs = {name: part["blobs"]["facts"] for name, part in self._old_parts.items()}
        self._old_packs[_PRELUDE_PART] = previous.manifest["blobs"].get("prelude", "")
        self._old_library = Library.on_disk(home.path, previous.layout, self._old_packs)
        reads = map(self._reads_of, self._old_parts.values())
        self.rebound = invalidation.dirty_files(
            previous.layout, layout, self._old_library, work.blobs, reads
        )

    def run(self, fingerprint: str, options: dict[str, Any]) -> Manifest:
        home, layout = self._home, self._layout
        packs = {name: self._facts_pack(name) for name in self._keys}
        blobs = {"layout": home.put("derived/layout", state.dump(layout))}
        if prelude := packs.get(_PRELUDE_PART):
            blobs["prelude"] = prelude
        index = self._index_update()
        parts = self._parts(Build(str(home.path), blobs["layout"], packs), index)
        layers = index.write()
        files = tables.from_rows("files", _file_rows(self._records.values()))
        blobs["files"] = tables.write(home, "files", files)
        blobs["shards"] = tables.write(home, "shards", tables.from_rows("shards", layout.shards))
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
            index=layers,
            blind_spots=blind_spots.of_bound(layout),
            members={
                name: Member(path=each.path, problem=each.problem, listed_as=each.listed_as)
                for name, each in layout.members.items()
            },
        )

    def _index_update(self) -> IndexUpdate:
        if not self._previous:
            return IndexUpdate(self._home, None, ())
        old = self._previous.layout.records
        gone = [record for key, record in old.items() if record != self._records.get(key)]
        changed = chain(gone, self._records_of(self.rebound))
        return IndexUpdate(self._home, self._previous.manifest["index"][0], changed)

    def _parts(self, build: Build, index: IndexUpdate) -> dict[str, Part]:
        """Each comes from the cache, is written anew, or stays as it was."""
        dirty = {
            name: [key for key in keys if key in self.rebound]
            for name, keys in self._keys.items()
            if not name.startswith(PRELUDE)
        }
        cache_keys = self._cache_keys(dirty)
        cached = {
            name: part
            for name, key in cache_keys.items()
            if (part := self._from_cache(name, key, build.packs[name]))
        }
        parts: dict[str, Part] = {}
        uncached = {name: keys for name, keys in dirty.items() if name not in cached}
        for name, bound in self._bound(uncached, build):
            parts[name] = self._write_part(name, bound, build.packs[name], index)
        for name in cache_keys.keys() & parts.keys():
            self._to_cache(name, cache_keys[name], parts[name])
        self._work.close()  # the workers' memory is better used for the index
        for name in dirty:
            if name not in parts:
                parts[name] = cached.get(name) or self._old_parts[name]
                index.add_stored(parts[name], self._records_of(self._keys[name]))
        return parts

    def _facts_pack(self, name: str) -> str:
        keys, work, old = self._keys[name], self._work, self._old_library
        if keys == self._old_keys.get(name) and work.contents.keys().isdisjoint(keys):
            return self._old_packs[name]
        entries = {key: work.blobs.get(key) or (old.blobs(key) if old else ()) for key in keys}
        return self._home.put("derived/facts", state.pack(entries))

    def _bound(self, dirty: _KeysByPart, build: Build) -> Iterator[tuple[str, Bound]]:
        """Each part that must be written again, with the new rows of its dirty files."""
        binds = [Bind(build, name, keys) for name, keys in dirty.items() if keys]
        sizes = {
            task.part: sum(record.content.size for record in self._records_of(task.keys))
            for task in binds
        }
        binds.sort(key=lambda task: sizes[task.part], reverse=True)
        library = Library.on_disk(self._home.path, self._layout, build.packs)
        failures: dict[str, str] = {}
        for name, bound in self._work.bind(binds, library, sum(sizes.values())):
            failures |= bound.failures
            yield name, bound
        if failures:
            raise BindingFailed(failures)
        for name, keys in dirty.items():
            has_lost_files = not keys and build.packs[name] != self._old_packs.get(name)
            if has_lost_files:
                yield name, Bound.empty()

    def _write_part(self, name: str, bound: Bound, pack: str, index: IndexUpdate) -> Part:
        home, old = self._home, self._old_parts.get(name)
        rows = {table: tables.from_columns(table, bound.columns[table]) for table in TABLES}
        reads = dict(bound.reads)
        kept = [key for key in self._with_rows(name) if key not in self.rebound]
        if kept and old:
            files = pa.array([record.place.file for record in self._records_of(kept)])
            for table, fresh in rows.items():
                before = tables.read(home, old["blobs"][table])
                unchanged = before.filter(pc.is_in(before["file"], files))
                rows[table] = pa.concat_tables([unchanged, fresh])
            old_reads = self._reads_of(old)
            reads |= {key: b"".join(old_reads.get(key)) for key in kept}
        rows = {table: made.take(pc.sort_indices(made["file"])) for table, made in rows.items()}
        blobs = {table: tables.write(home, table, made) for table, made in rows.items()}
        blobs["facts"] = pack
        packed_reads = state.pack({key: [reads[key]] for key in sorted(reads)})
        blobs["reads"] = home.put("derived/reads", packed_reads)
        index.add(rows)
        origin, _, _ = name.partition(" ")
        counts = {table: made.num_rows for table, made in rows.items()}
        return Part(origin=origin, blobs=blobs, rows=counts)

    def _cache_keys(self, dirty: _KeysByPart) -> dict[str, list[str]]:
        """For the ring's parts that are bound whole. One that an edit touches is not worth it."""
        whole = [
            name
            for name, keys in dirty.items()
            if name.startswith(RING) and keys and keys == self._with_rows(name)
        ]
        if not whole:
            return {}
        closures = Closures(self._layout)
        return {name: closures.digests(name) for name in whole}

    def _from_cache(self, name: str, key: list[str], pack: str) -> Part | None:
        found = self._work.cache.get("part", name, key)
        if not found:
            return None
        blobs = {table: tables.put(self._home, table, found[table]) for table in TABLES}
        blobs |= {"facts": pack, "reads": self._home.put("derived/reads", found["reads"])}
        self.adopted.update(self._keys[name])
        return Part(origin=RING, blobs=blobs, rows=found["counts"])

    def _to_cache(self, name: str, key: list[str], part: Part) -> None:
        entry: dict[str, object] = {"counts": part["rows"]}
        for kind in (*TABLES, "reads"):
            entry[kind] = (self._home.path / part["blobs"][kind]).read_bytes()
        self._work.cache.put(entry, "part", name, key)

    def _reads_of(self, part: Part) -> Pack:
        return Pack(self._home.path / part["blobs"]["reads"])

    def _with_rows(self, part: str) -> list[str]:
        return [key for key in self._keys[part] if self._records[key].has_rows]

    def _records_of(self, keys: Iterable[str]) -> Iterator[Record]:
        return map(self._records.__getitem__, keys)


def _by_part(records: dict[str, Record]) -> _KeysByPart:
    keys: _KeysByPart = {}
    for key, record in records.items():
        keys.setdefault(record.part, []).append(key)
    return keys


class _FileRow(NamedTuple):
    corpus: str
    origin: str
    file: str
    language: str
    sha256: str | None
    status: str
    problem: str | None


def _file_rows(records: Iterable[Record]) -> Iterator[_FileRow]:
    for record in records:
        place, content = record.place, record.content
        if place.origin != PRELUDE:
            yield _FileRow(
                corpus=place.corpus,
                origin=place.origin,
                file=place.file.encode("utf-8", "backslashreplace").decode(),
                language=place.language,
                sha256=content.sha256 or None,
                status=content.status,
                problem=content.problem or None,
            )
