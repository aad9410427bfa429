"""Reads which lines each test ran, through coverage.py's API."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy_resolvers.plugins.runner import Recording


class Lines(NamedTuple):
    by_file: dict[str, dict[int, list[str]]]  # the contexts of each line
    contexts: set[str]


def refusal(problem: str, recording: Recording, code: str = "bad-coverage") -> GraphyError:
    return GraphyError(code, f"{problem}; record them with `{recording.command}`")


def read(
    path: Path, repos: Mapping[str, Path], files: Collection[str], recording: Recording
) -> Lines:
    """Of these files of the estate."""
    from coverage import CoverageData, CoverageException

    if not path.is_file():
        raise refusal(f"there is no coverage file {path}", recording, code="no-such-path")
    by_file: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:  # coverage.py may write to a file that it opens
        data = CoverageData(shutil.copy(path, Path(folder, "copy")))
        try:
            data.read()
            contexts = data.measured_contexts()
            places = in_repos(data.measured_files(), path.resolve(), repos, files, recording)
            for measured, file in places.items():
                lines = by_file[file]
                for line, held in data.contexts_by_lineno(measured).items():
                    lines[line] += held
        except CoverageException:
            raise refusal(f"{path} is not a data file of coverage.py", recording) from None
        finally:
            data.close()
    if not contexts - {""}:
        raise refusal(f"{path} has no per-test contexts", recording)
    if not by_file:
        message = f"{path} measures no file of this repo; run the tests here, with --cov=PACKAGE"
        raise GraphyError("bad-coverage", message)
    return Lines(by_file, contexts)


def in_repos(
    measured: Iterable[str],
    data_file: Path,
    repos: Mapping[str, Path],
    files: Collection[str],
    recording: Recording | None = None,
) -> dict[str, str]:
    """The estate's file for each measured path.

    A path that several repos could explain belongs to the one that it, or else the data, lies in.
    """
    found: dict[str, str] = {}
    for prefix in sorted(repos, key=lambda prefix: not data_file.is_relative_to(repos[prefix])):
        root = repos[prefix]
        others = [other for other in repos.values() if not root.is_relative_to(other)]
        for path in measured:
            if path in found or any(map(Path(path).is_relative_to, others)):
                continue
            candidates = (prefix + each for each in _paths_in_repo(path, root, recording))
            if file := next((each for each in candidates if each in files), None):
                found[path] = file
    return found


def _paths_in_repo(measured: str, root: Path, recording: Recording | None) -> Sequence[str]:
    """The data may come from an installed copy, or from a checkout in another place."""
    path = measured.replace("\\", "/")
    if recording and (sources := recording.sources_of_installed(path)):
        return sources
    real = Path(os.path.realpath(root / measured))
    if real.is_relative_to(root):
        return [real.relative_to(root).as_posix()]
    names = path.split("/")
    return ["/".join(names[start:]) for start in range(len(names))]
