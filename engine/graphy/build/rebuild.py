"""From one layout to the next: binds the files that an edit can have changed, and rewrites their parts."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from graphy import __version__
from graphy.build import state, tasks
from graphy.build.closure import Closures
from graphy.build.state import SKIPPED, Layout, Library, Pack, Record
from graphy.build.work import Work
from graphy.store import index_build, tables
from graphy.store.frames import FIELD
from graphy.store.generation import FORMAT, TABLES, Layer, Manifest, Member, Part
from graphy.store.home import Home
from graphy_producers.facts import decode_summary
from graphy_resolvers.binding import changes
from graphy_resolvers.binding.layout import PRELUDE, RING

_NOTHING_BOUND: tasks.Bound = ({table: {} for table in TABLES}, {}, {})
_MAX_REPLACED_FILES = 150  # past this, the walk index is built whole again


class Previous(NamedTuple):
    manifest: Manifest
    layout: Layout


class BindingFailed(Exception):
    def __init__(self, failures: dict[str, str]) -> None:
        self.failures = failures


class Rebuild:
    def __init__(self, home: Home, previous: Previous | None, layout: Layout, work: Work) -> None:
        self._home, self._previous, self._layout, self._work = home, previous, layout, work
        self._old = previous.layout.records if previous else {}
        self._old_parts = previous.manifest["parts"] if previous else {}
        packs = {name: part["blobs"]["facts"] for name, part in self._old_parts.items()}
        if previous:
            packs |= {f"{PRELUDE} 1/1": previous.manifest["blobs"].get("prelude", "")}
        self._old_library = Library.on_disk(home.path, previous.layout, packs) if previous else None
        self._old_packs = packs
        self._members = _by_part(layout.records)
        self._old_members = _by_part(self._old)
        self.rebound = self._dirty()
        self.adopted: set[str] = set()  # those of them whose rows the cache supplied

    def run(self, fingerprint: str, options: dict[str, Any]) -> Manifest:
        home, records = self._home, self._layout.records
        packs = {name: self._facts_pack(name) for name in self._members}
        blobs = {"layout": home.put("derived/layout", state.dump(self._layout))}
        if prelude := packs.get(f"{PRELUDE} 1/1"):
            blobs["prelude"] = prelude
        names = [name for name in self._members if not name.startswith(PRELUDE)]
        dirty = {
            name: [key for key in self._members[name] if key in self.rebound] for name in names
        }
        replaced = self._replaced_files()
        is_whole = len(replaced) > _MAX_REPLACED_FILES or not self._previous
        index_rows = index_build.Rows()
        cache_keys = self._cache_keys(dirty)
        ready = {
            name: part
            for name, key in cache_keys.items()
            if (part := self._from_cache(name, key, packs[name]))
        }
        parts: dict[str, Part] = {}
        dirty = {name: keys for name, keys in dirty.items() if name not in ready}
        for name, bound in self._bound(dirty, (str(home.path), blobs["layout"], packs), packs):
            parts[name], rows = self._write_part(name, bound, packs[name])
            index_rows.add(rows if is_whole else _only(rows, replaced))
        for name in cache_keys.keys() & parts.keys():
            self._to_cache(name, cache_keys[name], parts[name])
        self._work.close()
        for name in (name for name in names if name not in parts):
            parts[name] = ready.get(name) or self._old_parts[name]
            if is_whole or any(_file_key(records[key]) in replaced for key in self._members[name]):
                rows = {
                    t: tables.read(home, parts[name]["blobs"][t], index_build.COLUMNS[t])
                    for t in TABLES
                }
                index_rows.add(rows if is_whole else _only(rows, replaced))
        layers = [Layer(blob=home.put("derived/index", index_build.build(index_rows)), replaced=[])]
        if self._previous and not is_whole:
            layers.insert(
                0,
                Layer(blob=self._previous.manifest["index"][0]["blob"], replaced=sorted(replaced)),
            )
        blobs["files"] = tables.write(home, "files", tables.from_rows("files", _file_rows(records)))
        blobs["shards"] = tables.write(
            home, "shards", tables.from_rows("shards", self._layout.shards)
        )
        truth = [
            blobs["files"],
            *(parts[name]["blobs"][table] for name in sorted(parts) for table in TABLES),
        ]
        return Manifest(
            format=FORMAT,
            version=__version__,
            fingerprint=fingerprint,
            generation=hashlib.sha256(" ".join(truth).encode()).hexdigest()[:16],
            options=options,
            parts=parts,
            blobs=blobs,
            index=layers,
            blind_spots=list(self._layout.findings.blind_spots),
            members={
                name: Member(path=each.path, problem=each.problem, listed_as=each.listed_as)
                for name, each in self._layout.members.items()
            },
        )

    def _dirty(self) -> set[str]:
        """The files that changed, and those that read something that changed."""
        records = self._layout.records
        dirty = {key for key, record in records.items() if record != self._old.get(key)}
        if changed := set(self._changed_reads(dirty)):
            for part in self._old_parts.values():
                dirty.update(Pack(self._home.path / part["blobs"]["reads"]).readers(changed))
        return {key for key in dirty if key in records and _has_rows(records[key])}

    def _changed_reads(self, dirty: set[str]) -> Iterator[int]:
        if not self._previous or not self._old_library:
            return
        yield from map(changes.of_place, self._old.keys() - self._layout.records.keys())
        for key in dirty:
            old, new = self._old.get(key), self._layout.records[key]
            if (
                not old
                or old.place != new.place
                or SKIPPED in (old.content.status, new.content.status)
            ):
                yield changes.of_place(key)
                continue
            yield from changes.of_links(key, old.links, new.links)
            if old.content.sha256 != new.content.sha256 and (
                before := self._old_library.summary(key)
            ):
                summary, _ = self._work.blobs[key]
                yield from changes.of_summary(key, before, decode_summary(summary))
        modules, old_modules = self._layout.modules, self._previous.layout.modules
        for key in modules.keys() | old_modules.keys() if modules is not old_modules else ():
            if modules.get(key) != old_modules.get(key):
                yield from changes.of_module(key, old_modules.get(key), modules.get(key))

    def _cache_keys(self, dirty: dict[str, list[str]]) -> dict[str, list[str]]:
        """For the ring's parts that must be bound whole. A part that an edit touches is not worth keeping."""
        records = self._layout.records
        whole = [
            name
            for name, keys in dirty.items()
            if name.startswith(RING)
            and keys
            and len(keys) == sum(_has_rows(records[k]) for k in self._members[name])
        ]
        closures = Closures(self._layout) if whole else None
        return {name: closures.digests(name) for name in whole if closures}

    def _from_cache(self, name: str, key: list[str], pack: str) -> Part | None:
        if not (found := self._work.cache.get("part", name, key)):
            return None
        contents, rows = found
        blobs = {table: tables.put(self._home, table, contents[table]) for table in TABLES}
        blobs |= {"facts": pack, "reads": self._home.put("derived/reads", contents["reads"])}
        self.adopted.update(self._members[name])
        return Part(origin=RING, blobs=blobs, rows=rows)

    def _to_cache(self, name: str, key: list[str], part: Part) -> None:
        contents = {
            kind: (self._home.path / part["blobs"][kind]).read_bytes()
            for kind in (*TABLES, "reads")
        }
        self._work.cache.put((contents, part["rows"]), "part", name, key)

    def _facts_pack(self, name: str) -> str:
        members, fresh = self._members[name], self._work.blobs
        if members == self._old_members.get(name) and not any(
            key in self._work.contents for key in members
        ):
            return self._old_packs[name]
        old = self._old_library
        entries = {key: fresh.get(key) or (old.blobs(key) if old else ()) for key in members}
        return self._home.put("derived/facts", state.pack(entries))

    def _bound(
        self, dirty: dict[str, list[str]], build: tasks.Build, packs: dict[str, str]
    ) -> Iterator[tuple[str, tasks.Bound]]:
        """Each part that must be written again, with the new rows of its dirty files."""
        records = self._layout.records
        sizes = {
            name: sum(records[key].content.size for key in keys)
            for name, keys in dirty.items()
            if keys
        }
        largest_first = {
            name: dirty[name] for name in sorted(sizes, key=sizes.__getitem__, reverse=True)
        }
        library = Library.on_disk(self._home.path, self._layout, packs)
        failures: dict[str, str] = {}
        for name, bound in self._work.bind(build, library, largest_first, sum(sizes.values())):
            failures |= bound[-1]
            yield name, bound
        if failures:
            raise BindingFailed(failures)
        for name, keys in dirty.items():
            if not keys and packs[name] != self._old_packs.get(name):
                yield name, _NOTHING_BOUND

    def _write_part(
        self, name: str, bound: tasks.Bound, pack: str
    ) -> tuple[Part, dict[str, pa.Table]]:
        columns, reads, _ = bound
        records, old = self._layout.records, self._old_parts.get(name)
        kept = [
            key
            for key in self._members[name]
            if key not in self.rebound and _has_rows(records[key])
        ]
        rows = {table: tables.from_columns(table, columns[table]) for table in TABLES}
        if kept and old:
            files = pa.array([records[key].place.file for key in kept])
            for table, fresh in rows.items():
                before = tables.read(self._home, old["blobs"][table])
                rows[table] = pa.concat_tables(
                    [before.filter(pc.is_in(before["file"], files)), fresh]
                )
            old_reads = Pack(self._home.path / old["blobs"]["reads"])
            reads = reads | {key: b"".join(old_reads.get(key)) for key in kept}
        rows = {table: made.take(pc.sort_indices(made["file"])) for table, made in rows.items()}
        blobs = {table: tables.write(self._home, table, made) for table, made in rows.items()}
        blobs["facts"] = pack
        blobs["reads"] = self._home.put(
            "derived/reads", state.pack({key: [reads[key]] for key in sorted(reads)})
        )
        return Part(origin=name.partition(" ")[0], blobs=blobs, rows=_counts(rows)), rows

    def _replaced_files(self) -> set[str]:
        """The files whose rows in the first layer of the walk index are out of date."""
        if not self._previous:
            return set()
        records = self._layout.records
        gone = [old for key, old in self._old.items() if old != records.get(key)]
        changed = [*gone, *(records[key] for key in self.rebound)]
        return {
            *self._previous.manifest["index"][0]["replaced"],
            *(_file_key(r) for r in changed if _has_rows(r)),
        }


def _by_part(records: dict[str, Record]) -> dict[str, list[str]]:
    members: dict[str, list[str]] = {}
    for key, record in records.items():
        members.setdefault(record.part, []).append(key)
    return members


def _has_rows(record: Record) -> bool:
    return record.content.status != SKIPPED and record.place.origin != PRELUDE


def _file_key(record: Record) -> str:
    return FIELD.join((record.place.origin, record.place.corpus, record.place.file))


def _only(rows: dict[str, pa.Table], files: set[str]) -> dict[str, pa.Table]:
    wanted = pa.array(sorted(files), pa.string())
    return {
        table: made.filter(pc.is_in(index_build.file_keys(made), wanted))
        for table, made in rows.items()
    }


def _counts(rows: dict[str, pa.Table]) -> dict[str, int]:
    return {table: made.num_rows for table, made in rows.items()}


def _file_rows(records: dict[str, Record]) -> Iterator[tuple[str | None, ...]]:
    for _, place, content, _, _ in records.values():
        if place.origin != PRELUDE:
            file = place.file.encode("utf-8", "backslashreplace").decode()
            yield (
                place.corpus,
                place.origin,
                file,
                place.language,
                content.sha256 or None,
                content.status,
                content.problem or None,
            )
