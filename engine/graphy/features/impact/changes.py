"""Which definitions a diff changes, whatever it does to comments and formatting."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graphy.build import languages, options, tasks
from graphy.build.disk import Disk
from graphy.build.members import CLONES
from graphy.build.state import SKIPPED
from graphy.build.update import layout_of
from graphy.errors import GraphyError
from graphy.features.impact.revisions import ChangedFile, changed_files
from graphy.features.walks.results import ChangeRow
from graphy.prefixes import shared_start
from graphy.store.generation import Generation
from graphy_producers.facts.ids import bare, node_id, segment
from graphy_producers.syntax.shapes import FileShape, Shape
from graphy_resolvers.binding.layout import OWN, Place

ADDED, REMOVED, RENAMED, RESIGNED, CHANGED, IMPORTS = (
    "added",
    "removed",
    "renamed",
    "re-signed",
    "changed",
    "imports",
)
_ORDER = (REMOVED, RENAMED, RESIGNED, CHANGED, IMPORTS, ADDED)
_NOTHING = FileShape({}, {}, "")

# Files that no test can be expected to read, unless they lie among tests.
_PROSE = re.compile(
    r"\.(md|rst|adoc)$|(^|/)(readme|licen[cs]e|copying|notice|authors|changelog|changes|codeowners)(\.txt)?$|^docs?/",
    re.IGNORECASE,
)
_HARMLESS = re.compile(
    r"(^|/)(\.git(hub|ignore|attributes|lab-ci\.yml)|\.(claude|cursor|codex|vscode|idea|editorconfig|mcp\.json)"
    r"|\.pre-commit-config\.yaml|__pycache__|\.\w+_cache|\.graphy|graphy\.toml|graphy-baseline\.txt"
    r"|\.coverage(\.[^/]*)?|\.DS_Store|\.?venv|node_modules|[^/]+\.egg-info)(/|$)"
)
_TOOL_SCRIPT = re.compile(
    r"(^|/)(setup\.py|sitecustomize\.py|[^/]*\.(config|conf|setup)\.[cm]?[jt]s|setupTests\.\w+)$"
)


class Change(NamedTuple):
    row: ChangeRow
    is_body_only: bool  # so only what runs it can notice
    is_unhooked: bool = (
        False  # it had decorators and no longer has those, so what they did on import is undone
    )
    is_minor: bool = False  # an imported name or a field, whose removal is worth a word only if something still uses it


class Diff(NamedTuple):
    changes: list[Change]
    unbounded: list[str]  # changed files whose effect no graph of code shows


def diff(generation: Generation, revision: str) -> Diff:
    from pathspec import GitIgnoreSpec

    layout, settings = (
        layout_of(generation),
        options.table(Disk(generation.home.root, {}), lambda problem: None)[1],
    )
    patterns = settings.get("untested", [])
    if not isinstance(patterns, list) or not all(isinstance(each, str) for each in patterns):
        raise GraphyError(
            "bad-setting", f"the setting `untested` must be a list of patterns, not {patterns!r}"
        )
    rules = settings["rules"] if isinstance(settings.get("rules"), list) else ()
    ours = [rule.get("snapshot") for rule in rules if isinstance(rule, dict)] + [
        settings.get("baseline")
    ]
    is_ignored = GitIgnoreSpec.from_lines(
        [*patterns, *(f"/{path}" for path in ours if path)]
    ).match_file
    files, unbounded = _changed_in_each(generation, revision)
    places = {r.place.file: r.place for r in layout.records.values() if r.place.origin == OWN}
    skipped = {
        r.place.file
        for r in layout.records.values()
        if r.place.origin == OWN and r.content.status == SKIPPED
    }
    changes: list[tuple[Change, Shape]] = []
    for file in files:
        is_gone = file.old is not None and not generation.path_of(file.path).exists()
        place = places.get(file.path) or (_former_place(file.path, places) if is_gone else None)
        found = (
            _of_file(file, place) if place and file.is_plain and file.path not in skipped else None
        )
        is_bounded = found is not None and not (found and _TOOL_SCRIPT.search(file.path))
        if found and place and languages.named(place.language).is_schema:
            from graphy.features.impact import schemas

            found = list(schemas.placed(layout, found))
            is_bounded = schemas.is_bounded(generation.index, found)
        changes += found or ()
        if (
            not is_bounded
            and not _is_harmless(file.path.partition("/")[2] if generation.members else file.path)
            and not is_ignored(file.path)
        ):
            unbounded.append(file.path)
    ordered = sorted(
        _with_renames(_without_moves(changes)),
        key=lambda c: (_ORDER.index(c.row["change"]), c.row["file"], c.row["line"]),
    )
    return Diff(ordered, unbounded)


def _changed_in_each(generation: Generation, revision: str) -> tuple[list[ChangedFile], list[str]]:
    """The changed files of every repo, and the repos that cannot be compared so."""
    files, refusals = [], {}
    repos = {
        prefix: root
        for prefix, root in generation.repos.items()
        if root.parent != generation.home.root / CLONES
    }
    for prefix, root in (repos or generation.repos).items():
        try:
            found = changed_files(
                root, revision, lambda path: languages.language_of(path) is not None
            )
        except GraphyError as refusal:
            refusals[prefix] = refusal
        else:
            files += [file._replace(path=prefix + file.path) for file in found]
    if len(refusals) == len(repos or generation.repos):
        raise next(iter(refusals.values()))
    return files, list(refusals)


def _is_harmless(path: str) -> bool:
    return bool(
        _HARMLESS.search(path)
        or (_PROSE.search(path) and not re.search(r"(^|/)_*(tests?|fixtures)_*/", path))
    )


def _former_place(path: str, places: dict[str, Place]) -> Place | None:
    """A deleted file has no place in the estate, so it is named after the way its nearest neighbour is."""
    language = languages.language_of(path)
    kin = [
        p
        for p in places.values()
        if language and languages.family_of(p.language) == languages.family_of(language)
    ]
    if not language or not kin:
        return None

    def names(file: str) -> list[str]:
        stem = re.sub(r"(\.d)?\.\w+$", "", file).removesuffix("/__init__")
        return [segment(name) for name in stem.split("/")]

    near = max(
        kin, key=lambda p: (len(shared_start(names(p.file), names(path))), -len(p.file), p.file)
    )
    if near.scope is not None:  # its package is its folder's, or what it says itself
        name = segment(posixpath.basename(path))
        folders = [
            segment(each)
            for each in posixpath.relpath(
                posixpath.dirname(f"/{path}"), posixpath.dirname(f"/{near.file}")
            ).split("/")
            if each != "."
        ]
        above = near.dotted.split(".")[: -1 - folders.count("~~")] + [
            each for each in folders if each != "~~"
        ]
        return Place(
            OWN,
            language,
            path,
            near.corpus,
            ".".join([*above, name]),
            scope=near.scope and ".".join(above),
        )
    in_path, in_name = names(near.file), near.dotted.split(".")
    while in_path and in_name and in_path[-1] == in_name[-1]:
        in_path, in_name = in_path[:-1], in_name[:-1]
    own = names(path)
    dotted = [*in_name, *(own[len(in_path) :] if own[: len(in_path)] == in_path else own)] or own
    corpus = near.corpus if in_name or near.dotted.partition(".")[0] == dotted[0] else dotted[0]
    return Place(OWN, language, path, corpus, ".".join(dotted))


def _of_file(file: ChangedFile, place: Place) -> list[tuple[Change, Shape]] | None:
    """None if either side cannot be read."""
    old, new = (
        _NOTHING if data is None else tasks.shapes(place.language, data, file.path)
        for data in file[1:3]
    )
    if not old or not new:
        return None
    found: list[tuple[Change, Shape]] = []

    def note(path: str, shape: Shape, change: str, is_body_only: bool = False) -> None:
        dotted = place.dotted_of(path)
        id = node_id(place.corpus, shape.kind, dotted)
        row = ChangeRow(
            id=id,
            kind=shape.kind,
            dotted=dotted,
            file=file.path,
            line=shape.line,
            change=change,
            to=None,
        )
        was, now = (side.shapes.get(path) for side in (old, new))
        is_unhooked = bool(was and was.decorators and was.decorators != (now and now.decorators))
        is_minor = not shape.size and (shape.kind in ("var", "import") or path in resigned)
        if not is_minor or change == REMOVED:
            found.append((Change(row, is_body_only, is_unhooked, is_minor), shape))

    resigned = _resigned(old, new)
    for path, before in old.shapes.items():
        after = new.shapes.get(path)
        if path in resigned:  # its old id is worth a word only if some call still fits nothing else
            note(path, before._replace(size=0), REMOVED)
            note(resigned[path], new.shapes[resigned[path]], RESIGNED)
        elif not after:
            note(path, before, REMOVED)
        elif (before.kind, before.head) != (after.kind, after.head):
            note(
                path,
                after,
                RESIGNED,
                before.decorators == after.decorators and before.kind == after.kind,
            )
        elif (before.decorators, before.body) != (after.decorators, after.body):
            note(path, after, CHANGED, before.decorators == after.decorators)
    for path, after in new.shapes.items():
        if path not in old.shapes and path not in resigned.values():
            note(path, after, ADDED)
    module = new.shapes.get("")
    if module and old.shapes and not any(change.row["kind"] == "module" for change, _ in found):
        if new.problem and file.old != file.new:  # what the parser made of it cannot be relied on
            note("", module, CHANGED)
        elif _imports_matter(old, new):
            note("", module, IMPORTS)
    for name in (old.imports.keys() - new.imports.keys() - new.shapes.keys()) if module else ():
        if name.isidentifier():
            note(name, Shape("import", name, 1, (), "", "", "", "", 0), REMOVED)
    return found


def _resigned(old: FileShape, new: FileShape) -> dict[str, str]:
    """Where parameter types are part of a path: each that went, with the one namesake that came in its place."""
    sides: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for path in old.shapes.keys() ^ new.shapes.keys():
        sides[bare(path)][path in new.shapes].append(path)
    return {gone[0]: came[0] for gone, came in sides.values() if len(gone) == len(came) == 1}


def _imports_matter(old: FileShape, new: FileShape) -> bool:
    """An import that the file's own code uses shows as a change to that code. Any other is there for its effect."""
    for name in old.imports.keys() | new.imports.keys():
        sides = [side for side in (old.imports.get(name), new.imports.get(name)) if side]
        is_same = len(sides) == 2 and sides[0].target == sides[1].target
        is_offered = len(sides) == 2 and sides[1].is_reexport
        if not is_same and (is_offered or not all(side.is_used for side in sides)):
            return True
    return False


def _without_moves(changes: list[tuple[Change, Shape]]) -> list[tuple[Change, Shape]]:
    """Where ids do not hold a file's name, a definition may move to another file and keep its own."""
    gone = {change.row["id"]: shape for change, shape in changes if change.row["change"] == REMOVED}
    moved = gone.keys() & {
        change.row["id"] for change, _ in changes if change.row["change"] == ADDED
    }
    kept = []
    for change, shape in changes:
        was = gone[change.row["id"]] if change.row["id"] in moved else None
        if not was:
            kept.append((change, shape))
        elif (was.head, was.decorators, was.body) != (shape.head, shape.decorators, shape.body):
            row = change.row | {"change": RESIGNED if was.head != shape.head else CHANGED}
            kept.append((change._replace(row=row), shape))
    return kept


def _with_renames(changes: list[tuple[Change, Shape]]) -> Iterator[Change]:
    """A removed and an added definition are one if they are alike, and nothing else is like them."""
    alike: dict[tuple[str, ...], dict[str, list[Change]]] = defaultdict(
        lambda: {REMOVED: [], ADDED: []}
    )
    for change, shape in changes:
        if (
            change.row["change"] in (REMOVED, ADDED)
            and shape.kind not in ("module", "import")
            and not (change.is_minor and shape.kind != "var")
        ):
            alike[shape.kind, shape.head, shape.body][change.row["change"]].append(change)
    pairs = {
        sides[REMOVED][0].row["id"]: sides[ADDED][0].row["id"]
        for sides in alike.values()
        if len(sides[REMOVED]) == len(sides[ADDED]) == 1
    }
    for change, _ in changes:
        if change.row["change"] == REMOVED and (to := pairs.get(change.row["id"])):
            change = change._replace(row=change.row | {"change": RENAMED, "to": to})
        yield change
