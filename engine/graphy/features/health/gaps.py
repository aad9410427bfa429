"""Packages that are imported and not declared, or declared and never imported."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from graphy.build import languages
from graphy.build.stored_layout import layout_of
from graphy.query import dependencies
from graphy.query.dependencies import Declared, Import
from graphy.store.own import Own
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.kits.folders import upward
from graphy_resolvers.plugins.ecosystem import Declaration

Row = dict[str, Any]


def findings(own: Own) -> Iterator[Row]:
    imports = sorted(
        dependencies.foreign_imports(own),
        key=lambda each: (not each.is_firm, own.modules[each.file].is_test, each),
    )
    for prefix in own.prefixes:
        declared = dependencies.declared_in(own, prefix)
        in_repo = [each for each in imports if each.file.startswith(prefix)]
        yield from _undeclared(in_repo, declared)
        for each in declared:
            yield from _unused(own, each, in_repo)


def _undeclared(imports: Sequence[Import], declared: Sequence[Declared]) -> Iterator[Row]:
    """Each package once, at the first of its imports. A file with no project above has no gaps."""
    by_ecosystem = {each.ecosystem.name: each for each in declared}
    reported = set()
    for each in imports:
        project = by_ecosystem[each.ecosystem]
        in_force = _in_force(project, each.file)
        if not in_force or any(_provides(declaration, each) for declaration in in_force):
            continue
        if (each.package, each.ecosystem) not in reported and not _is_inline(project, each):
            reported.add((each.package, each.ecosystem))
            # If it is not installed, a declaration of another name may provide it.
            is_known = project.installed is None or each.package in project.installed
            yield {
                "problem": "undeclared",
                "package": each.package,
                "ecosystem": each.ecosystem,
                "file": each.file,
                "line": each.line,
                "certainty": "sure" if is_known and each.is_firm else "may",
            }


def _is_inline(project: Declared, imported: Import) -> bool:
    file = imported.file.removeprefix(project.prefix)
    inline = project.ecosystem.declared_inline(project.project, file)
    return any(_provides(declaration, imported) for declaration in inline)


def _unused(own: Own, project: Declared, imports: Sequence[Import]) -> Iterator[Row]:
    used = {
        declaration
        for each in imports
        if each.ecosystem == project.ecosystem.name
        for declaration in _in_force(project, each.file)
        if _provides(declaration, each)
    }
    # A sibling in a workspace is declared too, though it is the repo's own code.
    spelled = {
        project.ecosystem.package_of(specifier)
        for record in layout_of(own.generation).records.values()
        if record.place.origin == OWN and record.place.file.startswith(project.prefix)
        for specifier in record.links
    }
    for declaration in project.declarations:
        is_used = declaration in used or declaration.provides & spelled
        if declaration.is_runtime and not is_used:
            file, line = _place_of(project, declaration)
            yield {
                "problem": "unused",
                "package": declaration.name,
                "ecosystem": project.ecosystem.name,
                "file": project.prefix + file,
                "line": line,
                "certainty": "may",
            }


def _in_force(project: Declared, file: str) -> list[Declaration]:
    folders = set(upward(posixpath.dirname(file.removeprefix(project.prefix))))
    return [each for each in project.declarations if each.folder in folders]


def _provides(declaration: Declaration, imported: Import) -> bool:
    return not declaration.provides.isdisjoint({imported.package, imported.package.lower()})


def _place_of(declared: Declared, declaration: Declaration) -> tuple[str, int]:
    """The first line of a project file that has its name, with any separators and in any case."""
    spelling = "[-_.]".join(map(re.escape, declaration.name.split("_")))
    pattern = re.compile(rf"(?<![\w-]){spelling}(?![\w-])", re.IGNORECASE)
    scripts_last = sorted(declared.project.project_files, key=_is_source)
    for path in scripts_last:
        if posixpath.dirname(path) == declaration.folder:
            for number, line in enumerate((declared.project.disk.text(path) or "").split("\n"), 1):
                if pattern.search(line):
                    return path, number
    return declaration.folder or ".", 1


def _is_source(path: str) -> bool:
    return languages.of_file(path) is not None
