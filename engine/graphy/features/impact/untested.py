"""The files whose change no test can be expected to notice."""

from __future__ import annotations

import re

from pathspec import GitIgnoreSpec

from graphy.build import options
from graphy.build.disk import Disk
from graphy.errors import GraphyError
from graphy.store.generation import Generation

_PROSE = re.compile(
    r"\.(md|rst|adoc)$|^docs?/"
    r"|(^|/)(readme|licen[cs]e|copying|notice|authors|changelog|changes|codeowners)(\.txt)?$",
    re.IGNORECASE,
)
_AMONG_TESTS = re.compile(r"(^|/)_*(tests?|fixtures)_*/")
_OF_OTHER_TOOLS = re.compile(
    r"\.git(hub|ignore|attributes|lab-ci\.yml)|\.pre-commit-config\.yaml"
    r"|\.(claude|cursor|codex|vscode|idea|editorconfig|mcp\.json)"
    r"|\.\w+_cache|\.coverage(\..*)?|\.DS_Store"
    r"|\.graphy|graphy\.toml|graphy-baseline\.txt"
)


class Untested:
    def __init__(self, generation: Generation) -> None:
        self._has_members = bool(generation.members)
        self._by_settings = GitIgnoreSpec.from_lines(_patterns_in_settings(generation))

    def __contains__(self, path: str) -> bool:
        in_repo = path.partition("/")[2] if self._has_members else path
        names = in_repo.split("/")
        is_prose = _PROSE.search(in_repo) and not _AMONG_TESTS.search(in_repo)
        if is_prose or any(map(_OF_OTHER_TOOLS.fullmatch, names)):
            return True
        if self._by_settings.match_file(path):
            return True
        from graphy.query import conventions

        return any(map(conventions.is_artifact, names))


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
