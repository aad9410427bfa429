"""Turns a folder of records, one for each test file, into the functions that each test ran.

A record names the functions of each script, and says which were called. It covers the whole life
of a test file, imports too, since each file loads its own copy of every module.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from graphy.build import languages
from graphy.errors import GraphyError
from graphy.features.impact import coverage_data, runs
from graphy.store.observations import Observations
from graphy.store.own import FUNCTIONS, Definition, Label, Own, Use
from graphy_resolvers.plugins.runner import CalledFunction, FileRecording, FileRun, Test


class Recorded(NamedTuple):
    observations: Observations
    started: dict[str, float]  # by the test's name
    unmatched: int  # how many records were left out


def record(own: Own, tests: Sequence[Test], folder: Path, recording: FileRecording) -> Recorded:
    records = list(_read(folder, recording))
    paths = {path for each in records for path in (each.test, *each.functions)}
    files = coverage_data.in_repos(paths, folder.resolve(), own.generation.repos, own.modules)
    by_file = {test.module.file: test for test in tests}
    by_test: dict[str, FileRun] = {}
    for each in sorted(records, key=lambda each: each.started):
        test = by_file.get(files.get(each.test, ""))
        if test and _is_complete(own, each, files):
            by_test[test.name] = _in_estate(each, files)
    if not by_test:
        raise GraphyError("bad-coverage", f"{folder} has no whole run of a test file of this repo")
    code = _Code(own, recording)
    by_name = {test.name: test for test in tests}
    executed = {name: code.executed_in(run) for name, run in by_test.items()}
    ran = {
        name: runs.Ran(ids, loaded=[own.modules[file].id for file in by_test[name].loaded])
        for name, ids in executed.items()
        if code.leaving_the_run.isdisjoint(ids | {by_name[name].module.id})
    }
    set_up_unseen = {id for name in ran for id in by_name[name].loads if id not in ran[name].loaded}
    outside = runs.may_run(own, set_up_unseen)
    observations = runs.observations_of(own, tests, ran, code.measured(by_test.values()), outside)
    started = {name: by_test[name].started for name in ran}
    return Recorded(observations, started, unmatched=len(records) - len(ran))


def _read(folder: Path, recording: FileRecording) -> Iterator[FileRun]:
    for path in sorted(folder.glob("*.json")):
        try:
            yield recording.read(path.read_bytes())
        except ValueError as error:
            raise GraphyError("bad-coverage", f"{path} cannot be used: {error}") from None


def _is_complete(own: Own, run: FileRun, files: Mapping[str, str]) -> bool:
    """Not if it ran a built copy of the repo's code, which hides what it runs of the source."""
    roots = own.generation.repos.values()
    return run.is_whole and not any(
        languages.of_file(path) and any(map(Path(path).is_relative_to, roots))
        for path in run.loaded - files.keys()
    )


def _in_estate(run: FileRun, files: Mapping[str, str]) -> FileRun:
    functions: dict[str, list[CalledFunction]] = defaultdict(list)
    for path in run.functions.keys() & files.keys():
        functions[files[path]] += run.functions[path]
    return run._replace(functions=functions, loaded={files[p] for p in run.loaded if p in files})


class _Code:
    def __init__(self, own: Own, recording: FileRecording) -> None:
        self._functions: dict[str, dict[str, list[Definition]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for node in own.nodes.values():
            if node.kind in FUNCTIONS and (holder := own.parent(node.id)):
                self._functions[node.file][recording.name_of(node, holder)].append(node)
        self._computed: dict[str, set[str]] = defaultdict(set)  # variables, by file
        self.leaving_the_run: set[str] = set()
        uses: list[Use | Label] = [*own.uses, *own.labels]
        for use in uses:
            user = own.nodes.get(use.src)
            if not user or use.edge_type != "calls":
                continue
            if user.kind == "var":
                self._computed[user.file].add(user.id)
            if recording.unseen_runners.holds(use.referent.name):
                self.leaving_the_run.add(user.id)

    def executed_in(self, run: FileRun) -> set[str]:
        """Namesakes in a file count together. Loading a file computes its variables."""
        found = {id for file in run.loaded for id in self._computed[file]}
        for file, functions in run.functions.items():
            names = {function.name for function in functions if function.was_called}
            found.update(node.id for name in names for node in self._functions[file].get(name, ()))
        return found

    def measured(self, all_runs: Iterable[FileRun]) -> set[str]:
        """Those that would be seen to run: a record lists as many of their name as the file has.

        A file that was loaded before a record began may have run unseen.
        """
        found: set[str] = set()
        loaded_unseen: set[str] = set()
        for run in all_runs:
            loaded_unseen |= run.functions.keys() - run.loaded
            for file, functions in run.functions.items():
                listed = Counter(
                    name for name, _ in {(each.name, each.start) for each in functions}
                )
                for name, nodes in self._functions[file].items():
                    if listed[name] >= len(nodes):
                        found.update(node.id for node in nodes)
        for file in loaded_unseen:
            found -= {node.id for nodes in self._functions[file].values() for node in nodes}
        return found
