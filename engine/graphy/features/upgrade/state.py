"""The repo with one version of its dependencies, ready to be bound. Nothing is stored."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cache

from graphy.build import languages, layouts
from graphy.build.disk import Disk
from graphy.build.state import Content, Layout, Library, Pack
from graphy.build.stored_layout import layout_of
from graphy.build.tenancy import Tenancy
from graphy.build.work import Work
from graphy.features.impact.libraries import current_library
from graphy.store.generation import Generation
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import NoModule, Source
from graphy_resolvers.binding.served import RouteLists
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.compatibility import Compatibility
from graphy_resolvers.kits.objects import ObjectSemantics


class State:
    def __init__(self, layout: Layout, library: Library, disk: Disk) -> None:
        self.layout, self.library, self.disk = layout, library, disk
        self._judge_of = cache(self._new_judge)

    @staticmethod
    def stored(generation: Generation, disk: Disk) -> State:
        return State(layout_of(generation), current_library(generation), disk)

    @property
    def has_whole_ring(self) -> bool:
        return not any(
            not isinstance(target, str) and NoModule.of(target).reason == reasons.OUTSIDE_RING
            for record in self.layout.records.values()
            for target in record.links.values()
        )

    def located_on(self, disk: Disk, generation: Generation) -> State:
        """With the whole ring, since a package may pass on the definitions of another."""
        work = Work(disk, None, lambda *_: None, generation.manifest["fingerprint"], None)

        def contents(sources: Sequence[Source]) -> Mapping[str, Content]:
            known = {x.key: content for x in sources if (content := self._same_on(disk, x))}
            work.produce([x for x in sources if x.key not in known and x.key not in work.contents])
            return {x.key: known.get(x.key) or work.contents[x.key] for x in sources}

        chosen = {**generation.manifest["options"], "ring": "all"}
        tenancy = Tenancy(disk, generation.home, self.layout, may_drop=False)
        with closing(work):
            layout = layouts.work_out(disk, chosen, contents, tenancy)
        return State(layout, _Overlaid(layout, work, self.library), disk)

    def _same_on(self, disk: Disk, source: Source) -> Content | None:
        record = self.layout.records.get(source.key)
        is_same = record and record.content.sha256 == disk.digest(source.path)
        return record.content if record and is_same else None

    def judge(self, key: str) -> Compatibility | None:
        """For the language of this file, if that has the same kind of names as a package has."""
        return self._judge_of(languages.named(self.library.place(key).language).name)

    def _new_judge(self, name: str) -> Compatibility | None:
        ev = languages.semantics(name)(self.library, languages.semantics)
        if not isinstance(ev, ObjectSemantics):
            return None
        ev.frameworks_of = languages.frameworks_of
        language = languages.named(name)
        arity = language.arity.load()(ev, lambda definition: []) if language.arity else None
        return language.compatibility.load()(ev, arity, self._text_of)

    def _text_of(self, unit: Unit) -> str:
        text = self.disk.text(self.layout.records[unit.key].path) or ""
        code = languages.named(unit.place.language).reader_of(unit.place.language).code
        return code.load()(text) if code else text


class _Overlaid(Library):
    """The facts of the files that were just produced, over those of another state."""

    def __init__(self, layout: Layout, work: Work, below: Library) -> None:
        super().__init__(layout, lambda part: Pack(b""))
        self._work, self._below = work, below

    def blobs(self, key: str) -> list[bytes]:
        if key in self._work.contents:
            return list(self._work.blobs.get(key, ()))
        return self._below.blobs(key) if key in self._layout.records else []

    def route_lists(self) -> RouteLists:
        return self._below.route_lists()
