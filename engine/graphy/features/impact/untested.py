"""The files whose change no test can be expected to notice."""

from __future__ import annotations

import os
import posixpath
import re

from pathspec import GitIgnoreSpec

from graphy import git
from graphy.build import languages, options
from graphy.build.disk import Disk
from graphy.errors import GraphyError
from graphy.store.generation import Generation

_PROSE = re.compile(
    r"\.(md|rst|adoc)$|^docs?/"
    r"|(^|/)(readme|licen[cs]e|copying|notice|authors|changelog|changes|codeowners)(\.txt)?$",
    re.IGNORECASE,
)
_AMONG_TESTS = re.compile(r"(^|/)_*(tests?|fixtures)_*/")
_OF_TESTS = re.compile(r"test|spec", re.IGNORECASE)
_OF_OTHER_TOOLS = re.compile(
    r"\.git(hub|ignore|attributes|lab-ci\.yml)|\.pre-commit-config\.yaml"
    r"|\.(claude|cursor|codex|vscode|idea|editorconfig|mcp\.json)"
    r"|\.\w+_cache|\.coverage(\..*)?|\.DS_Store"
    r"|\.graphy|graphy\.toml|graphy-baseline\.txt"
)


class Untested:
    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        self._has_members = bool(generation.members)
        self._spellers: dict[tuple[str, str], list[str]] = {}
        self._by_settings = GitIgnoreSpec.from_lines(_patterns_in_settings(generation))

    def __contains__(self, path: str) -> bool:
        in_repo = path.partition("/")[2] if self._has_members else path
        names = in_repo.split("/")
        if any(map(_OF_OTHER_TOOLS.fullmatch, names)) or self._by_settings.match_file(path):
            return True
        from graphy.query import conventions

        if any(map(conventions.is_artifact, names)):
            return True
        is_prose = _PROSE.search(in_repo) and not _AMONG_TESTS.search(in_repo)
        return bool(is_prose) and not self._may_be_read(path, in_repo)

    def _may_be_read(self, path: str, in_repo: str) -> bool:
        """A test may check a page's examples, and a compiler may take a README for doctests."""
        from graphy.features.impact.possible.other_files import FilesOnDisk
        from graphy.query import conventions

        files = FilesOnDisk(self._generation)
        if not languages.language_of(path) and any(
            runner.may_hold_tests(path, files) for runner in conventions.runners().values()
        ):
            return True
        prefix = path.removesuffix(in_repo)
        name, top = posixpath.basename(in_repo), in_repo.partition("/")[0]
        if self._code_that_spells(prefix, name):
            return True
        ways_to_list_it = {top, f"*{posixpath.splitext(name)[1]}"} - {name, "*"}
        listers = (file for way in ways_to_list_it for file in self._code_that_spells(prefix, way))
        return any(_OF_TESTS.search(file) for file in listers)

    def _code_that_spells(self, prefix: str, ending: str) -> list[str]:
        """The source files with a string that ends so, less those that only build or document."""
        from graphy.query import conventions

        if (prefix, ending) not in self._spellers:
            pattern = f"[\"'`/]{re.escape(ending)}/?[\"']"
            flags = ("-lzIE", "--untracked", "--no-textconv", "--no-recurse-submodules")
            try:
                found = git.run(self._generation.repos[prefix], "grep", *flags, "-e", pattern)
            except git.Failed:  # as it does when nothing matches
                found = b""
            self._spellers[prefix, ending] = [
                file
                for file in os.fsdecode(found).split("\0")
                if languages.language_of(file) and not _PROSE.search(file)
                if not conventions.of_file(file).task_scripts.holds(posixpath.basename(file))
            ]
        return self._spellers[prefix, ending]


def _patterns_in_settings(generation: Generation) -> list[str]:
    """Those of `untested`, and the files that `check` writes."""
    _, settings = options.table(Disk(generation.home.root, {}), lambda problem: None)
    patterns = settings.get("untested", [])
    if not isinstance(patterns, list) or not all(isinstance(each, str) for each in patterns):
        message = f"the setting `untested` must be a list of patterns, not {patterns!r}"
        raise GraphyError("bad-setting", message)
    written = [settings.get("baseline")]
    if isinstance(rules := settings.get("rules"), list):
        written += [rule.get("snapshot") for rule in rules if isinstance(rule, dict)]
    return [*patterns, *(f"/{path}" for path in written if path)]
