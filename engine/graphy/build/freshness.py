"""Gives a query a generation that matches the code, or says that it could not."""

from __future__ import annotations

from collections.abc import Callable, Sized
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from graphy.build import ignores
from graphy.errors import GraphyError
from graphy.store import finding, generation, stamps
from graphy.store.generation import Generation
from graphy.store.home import Home

if TYPE_CHECKING:
    from graphy.store.sentinel import Sentinel

ON_STALE = ("refresh", "warn", "refuse")
_PATIENCE_SECONDS = 3
_BUSY = "another process is updating it"


class View(NamedTuple):
    generation: Generation
    is_stale: bool
    is_being_updated: bool = False


def view(
    home: Home,
    on_stale: str,
    known: Generation | None,
    say: Callable[[str], None],
    sentinel: Sentinel | None = None,
) -> View:
    found = _view(home, on_stale, known, say, sentinel)
    failed = found.generation.failed
    if failed and not found.is_stale:
        name, problem = next(iter(failed.items()))
        message = f"the repo {name}{_and_more(failed)} could not be read ({problem})"
        if on_stale == "refuse":
            remedy = "mend that, or drop it with `graphy eat --force`"
            raise GraphyError("stale", f"{message}; {remedy}")
        if found.generation is not known:
            say(f"{message}, so answers use what was last read of it")
    return found


def _view(
    home: Home,
    on_stale: str,
    known: Generation | None,
    say: Callable[[str], None],
    sentinel: Sentinel | None = None,
) -> View:
    if known and sentinel and sentinel.is_trusted:
        if sentinel.is_quiet():
            return View(known, False)
        sentinel = None  # an update is likely, and watching would have to start over after it
    home = finding.home_of(home.root)  # a checkout may just have brought a `.graphy` of its own
    current = generation.current(home, known)
    comparison = compare(current, sentinel) if current else None
    if current and comparison and not comparison.changed:
        return View(current, False)

    from graphy.build import inspection, update

    is_whole = current is not None and inspection.is_whole(current, comparison)
    why_not = "run `graphy eat` to update it"
    if on_stale == "refresh":
        try:
            with update.writing(home, _PATIENCE_SECONDS if is_whole else None):
                done = update.update(home, None, current, comparison, update.How())
                # Another thread may be reading `known`.
                if current and current not in (known, done.generation):
                    current.release()
                generation.clean(done.generation)
        except update.Busy:
            why_not = _BUSY
        except OSError as error:
            why_not = f"it cannot be updated ({error.strerror or error})"
        else:
            if done.is_changed:
                counts = f"{len(done.parsed):,} read, {len(done.rebound):,} bound"
                say(f"{'updated' if is_whole else 'rebuilt'} the estate (files: {counts})")
            return View(done.generation, False)
    if not current or not is_whole:
        problem = "the estate is damaged, or another version of graphy or another user made it"
        raise GraphyError("damaged", f"{problem}; {why_not}")
    return _without_updating(current, on_stale, why_not, say)


def _without_updating(
    current: Generation, on_stale: str, why_not: str, say: Callable[[str], None]
) -> View:
    from graphy.build import inspection

    differences = inspection.differences(current, trust_stamps=True, with_leads=True)
    if not differences:
        return View(current, False)
    first = differences[0]
    cause = f"{first.file} {first.change}{_and_more(differences)}"
    message = f"the estate is stale ({cause}); {why_not}"
    if on_stale == "refuse":
        raise GraphyError("stale", message)
    say(message)
    return View(current, is_stale=True, is_being_updated=why_not == _BUSY)


def _and_more(items: Sized) -> str:
    """What to say after naming the first of them."""
    return f" and {len(items) - 1:,} more" if len(items) > 1 else ""


def compare(current: Generation, sentinel: Sentinel | None = None) -> stamps.Comparison | None:
    """None if the stamps are lost, or belong to another generation."""
    stamped, seen = stamps.load(current.home)
    if stamped != current.name:
        return None
    if sentinel:
        sentinel.watch(str(current.home.root), seen)
    changed, touched = stamps.compare(current.home, seen)
    changed += [path for path in ignores.users_files() if path not in seen]  # as under another HOME
    if sentinel and not changed:
        sentinel.trust()
    seen |= touched
    if not changed and any(stamp != stamps.RACY for stamp, _ in touched.values()):
        # Only a hint: should it overwrite newer stamps, the next query looks again.
        with suppress(OSError):
            stamps.save(current.home, stamped, seen)
    return stamps.Comparison(stamped, seen, changed)
