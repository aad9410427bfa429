"""The verb `cache`: how large the per-user cache is, after pruning it if asked to."""

from __future__ import annotations

from contextlib import closing

from graphy.build.cache import Cache, location, size_cap
from graphy.errors import GraphyError
from graphy.features.eat.results import CacheRow
from graphy.query.results import Result


def cache(keep_megabytes: int | None) -> Result[CacheRow]:
    path, entries = location(), 0
    if path.exists():
        with closing(Cache(fingerprint="")) as store:
            entries = store.prune(
                size_cap() if keep_megabytes is None else keep_megabytes * 1_000_000
            )
        if store.problem:
            raise GraphyError("unwritable", store.problem)
        if not entries:
            path.unlink(missing_ok=True)
    row = CacheRow(
        path=str(path), entries=entries, bytes=path.stat().st_size if entries else 0, cap=size_cap()
    )
    return Result(rows=[row], total=1, truncated=False, generation=None, stale=False)
