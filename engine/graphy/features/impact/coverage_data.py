"""Reads which lines each test ran, through coverage.py's API."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.features.impact.results import Test

RECORD = "record them with `COVERAGE_CORE=ctrace pytest --cov --cov-context=test`"


class Context(NamedTuple):
    tests: tuple[str, ...]  # none for what ran outside any test that is known
    is_setup: bool


class Lines(NamedTuple):
    by_file: dict[str, dict[int, list[str]]]  # the contexts of each line
    contexts: set[str]


def read(path: Path, repos: Mapping[str, Path], files: Iterable[str]) -> Lines:
    from coverage import CoverageData, CoverageException

    if not path.is_file():
        raise GraphyError("no-such-path", f"there is no coverage file {path}; {RECORD}")
    with tempfile.TemporaryDirectory() as folder:  # coverage.py may write to a file that it opens
        data = CoverageData(shutil.copy(path, Path(folder, "copy")))
        try:
            data.read()
            contexts = data.measured_contexts()
            places = _in_repos(data.measured_files(), path.resolve(), repos, set(files))
            by_file: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
            for measured, file in places.items():
                lines = by_file[file]
                for line, held in data.contexts_by_lineno(measured).items():
                    lines[line] += held
        except CoverageException:
            raise GraphyError(
                "bad-coverage", f"{path} is not a data file of coverage.py; {RECORD}"
            ) from None
        finally:
            data.close()
    if not contexts - {""}:
        raise GraphyError("bad-coverage", f"{path} has no per-test contexts; {RECORD}")
    if not by_file:
        raise GraphyError(
            "bad-coverage",
            f"{path} measures no file of this repo; run the tests here, with --cov=PACKAGE",
        )
    return Lines(by_file, contexts)


def _in_repos(
    measured: Iterable[str], data: Path, repos: Mapping[str, Path], files: set[str]
) -> dict[str, str]:
    """A path that several repos could explain belongs to the one that it, or else the data file, lies in."""
    found: dict[str, str] = {}
    for prefix, root in sorted(repos.items(), key=lambda repo: not data.is_relative_to(repo[1])):
        others = [other for other in repos.values() if not root.is_relative_to(other)]
        here = [path for path in measured if not any(map(Path(path).is_relative_to, others))]
        inner = {file.removeprefix(prefix) for file in files if file.startswith(prefix)}
        found = {path: prefix + file for path, file in _in_repo(here, root, inner).items()} | found
    return found


def _in_repo(measured: Iterable[str], root: Path, files: set[str]) -> dict[str, str]:
    """The data may come from a checkout in another place, or from an installed copy."""
    found = {}
    for path in measured:
        names = path.replace("\\", "/").split("/")
        if "site-packages" in names:
            tail = "/".join(names[names.index("site-packages") + 1 :])
            tails: Iterable[str] = (tail, f"src/{tail}")
        elif (real := Path(os.path.realpath(root / path))).is_relative_to(root):
            tails = (real.relative_to(root).as_posix(),)
        else:
            tails = ("/".join(names[start:]) for start in range(len(names)))
        if file := next((tail for tail in tails if tail in files), None):
            found[path] = file
    return found


def tests_of(contexts: Iterable[str], tests: Sequence[Test]) -> dict[str, Context]:
    """pytest-cov writes `file::Class::test[case]|phase`, and coverage.py's own `test_function` a dotted name."""
    by_name: dict[str, set[str]] = defaultdict(set)
    for test in tests:
        file, _, rest = test.name.partition("::")
        folders = file.split("/")
        for start in range(len(folders)):  # pytest's root may lie below the repo's
            tail = "/".join(folders[start:])
            by_name[f"{tail}::{rest}"].add(test.name)
            by_name[f"{tail.removesuffix('.py').replace('/', '.')}.{rest.replace('::', '.')}"].add(
                test.name
            )
    exact, found = {test.name for test in tests}, {}
    for context in contexts:
        plain = re.sub(r"\[.*\]", "", context, flags=re.DOTALL)
        names = [
            name
            for piece in plain.split("|")
            for name in ([piece] if piece in exact else by_name.get(piece, ()))
        ]
        found[context] = Context(
            tuple(names) if len(names) == 1 else (), plain.endswith(("|setup", "|teardown"))
        )
    return found
