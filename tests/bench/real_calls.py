"""Call edges against the calls that happen while a Python project's own tests run.

    python tests/bench/real_calls.py CHECKOUT --python INTERPRETER -- manage.py test

This runs the project's code, in a copy. README.md says how the calls are scored.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import graphy

RECORDER = Path(__file__).parent / "oracles/recorder"
_ASK_FOR_PACKAGES = "import sysconfig; print(sysconfig.get_path('purelib'))"
_FUNCTIONS = """
    SELECT id, name, file, line, end_line FROM nodes
    WHERE origin = 'own' AND language = 'python' AND kind IN ('func', 'method')
"""
_EDGES = """
    SELECT DISTINCT file, line, dst, certainty = 'sure' AS is_sure,
           coalesce((attrs ->> 'exact') = 'true', false) AS is_exact
    FROM adj WHERE origin = 'own' AND edge_type IN ('calls', 'decorates')
"""
_OVERRIDES = "SELECT src, dst FROM adj WHERE edge_type = 'overrides'"
_TEST_FILES = "SELECT DISTINCT file FROM nodes WHERE origin = 'own' AND kind = 'module' AND is_test"


class Call(NamedTuple):
    """One that happened."""

    file: str
    line: int
    name: str
    callee_file: str  # relative only if it is in the project; empty for a builtin
    callee_line: int  # where it begins, with its decorators


class Function(NamedTuple):
    id: str
    name: str
    file: str
    line: int
    end_line: int


class Edge(NamedTuple):
    file: str
    line: int
    dst: str
    is_sure: bool
    is_exact: bool


class Pair(NamedTuple):
    caller: str  # the id of the function around the call, or else the file
    callee: str


class Score(NamedTuple):
    direct: set[Pair]
    dispatched: set[Pair]
    missed: set[Pair]
    by_tests: set[Pair]  # those of the three whose caller is in a test file
    confirmed: list[Edge]
    contradicted: dict[Edge, list[Call]]  # each with the calls that happened in its place
    unjudged: list[Edge]


class Graph:
    def __init__(self, functions, edges, overrides, test_files):
        self.functions = {each.id: each for each in functions}
        self.edges = edges
        self.test_files = set(test_files)
        self._in_file = defaultdict(list)
        for each in sorted(functions, key=lambda function: function.line):
            self._in_file[each.file].append(each)
        self._overridden = defaultdict(set)
        for src, dst in overrides:
            self._overridden[src].add(dst)

    @classmethod
    def of(cls, estate):
        def rows(query):
            return estate.sql(query).rows

        return cls(
            functions=[Function(**row) for row in rows(_FUNCTIONS)],
            edges=[Edge(**row) for row in rows(_EDGES)],
            overrides=[(row["src"], row["dst"]) for row in rows(_OVERRIDES)],
            test_files=[row["file"] for row in rows(_TEST_FILES)],
        )

    def caller_at(self, file, line):
        around = [each.id for each in self._in_file[file] if each.line <= line <= each.end_line]
        return around[-1] if around else file

    def callee_of(self, call):
        """None for a lambda, and for what is not in the project."""
        for each in self._in_file[call.callee_file]:
            if each.name == call.name and call.callee_line <= each.end_line:
                return each.id
        return None

    def overridden_by(self, id):
        found, pending = set(), [id]
        while pending:
            fresh = self._overridden[pending.pop()] - found
            found |= fresh
            pending += fresh
        return found

    def leads_to(self, edge, callee):
        return edge.dst == callee or (not edge.is_exact and edge.dst in self.overridden_by(callee))


def score(graph, calls):
    found = Score(set(), set(), set(), set(), [], {}, [])
    _score_calls(graph, calls, found)
    _score_sure_edges(graph, calls, found)
    return found


def _score_calls(graph, calls, found):
    edges_of = defaultdict(list)
    for edge in graph.edges:
        edges_of[graph.caller_at(edge.file, edge.line)].append(edge)
    for call in calls:
        if not (callee := graph.callee_of(call)):
            continue
        pair = Pair(graph.caller_at(call.file, call.line), callee)
        if any(edge.dst == callee for edge in edges_of[pair.caller]):
            found.direct.add(pair)
        elif any(graph.leads_to(edge, callee) for edge in edges_of[pair.caller]):
            found.dispatched.add(pair)
        else:
            found.missed.add(pair)
        if call.file in graph.test_files:
            found.by_tests.add(pair)


def _score_sure_edges(graph, calls, found):
    calls_at, edges_at = defaultdict(list), defaultdict(list)
    for call in calls:
        calls_at[call.file, call.line].append(call)
    for edge in graph.edges:
        edges_at[edge.file, edge.line].append(edge)
    for edge in graph.edges:
        if not edge.is_sure or edge.dst not in graph.functions:
            continue
        name, line = graph.functions[edge.dst].name, (edge.file, edge.line)
        namesakes = {call: graph.callee_of(call) for call in calls_at[line] if call.name == name}
        unexplained = [
            call
            for call, callee in namesakes.items()
            if not any(graph.leads_to(other, callee) for other in edges_at[line])
        ]
        if any(graph.leads_to(edge, callee) for callee in namesakes.values()):
            found.confirmed.append(edge)
        elif unexplained:
            found.contradicted[edge] = unexplained
        else:
            found.unjudged.append(edge)


def record(root, python, arguments, output, packages=()):
    """Runs the command, whose records go to a file. Gives its exit code."""
    settings = {
        "PYTHONPATH": os.pathsep.join(map(str, [RECORDER, *packages])),
        "RECORDED_ROOT": str(root.resolve()),
        "RECORDED_TO": str(output),
    }
    done = subprocess.run(
        [python, *arguments],
        cwd=root,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        timeout=3600,
    )
    text = output.read_text().replace(json.dumps(f"{root.resolve()}/")[1:-1], "")
    output.write_text(text)
    return done.returncode


def records_in(output, kind):
    every = map(json.loads, output.read_text().splitlines())
    return {tuple(fields) for its_kind, *fields in every if its_kind == kind}


def calls_in(output):
    def plain(path):
        return os.path.normpath(path) if path else ""

    calls = (Call(*fields) for fields in records_in(output, "call"))
    return {c._replace(file=plain(c.file), callee_file=plain(c.callee_file)) for c in calls}


def recorded(root, python, arguments, packages=()):
    """The distinct calls, and the command's exit code."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "records")
        exit_code = record(root, python, arguments, output, packages)
        return calls_in(output), exit_code


def _share(part, whole):
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else "none of none"


def report(found, samples):
    pairs = found.direct | found.dispatched | found.missed
    for title, chosen in (("calls", pairs), ("calls made outside tests", pairs - found.by_tests)):
        with_edge = _share(len(chosen - found.missed), len(chosen))
        dispatched = len(chosen & found.dispatched)
        yield f"{title} that have an edge: {with_edge}, {dispatched:,} of them through overrides"
    judged = len(found.confirmed) + len(found.contradicted)
    yield f"sure edges contradicted: {_share(len(found.contradicted), judged)} that were judged"
    yield f"sure edges unjudged: {_share(len(found.unjudged), judged + len(found.unjudged))}"
    for edge, calls in sorted(found.contradicted.items()):
        ran = ", ".join(f"{call.callee_file or 'builtin'}:{call.callee_line}" for call in calls)
        yield f"  contradicted: {edge.file}:{edge.line} calls {edge.dst}, but ran {ran}"
    step = max(1, len(found.missed) // samples) if samples else 1
    for pair in sorted(found.missed)[::step][:samples]:
        yield f"  missed: {pair.caller} -> {pair.callee}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("command", nargs="+", help="the interpreter's arguments, after --")
    parser.add_argument("--python", default=sys.executable, help="the project's interpreter")
    parser.add_argument(
        "--site-packages",
        type=Path,
        action="append",
        default=[],
        help="the dependencies, if the interpreter does not have them; repeatable",
    )
    parser.add_argument("--ring", default="all", help="as for graphy eat")
    parser.add_argument("--samples", type=int, default=0, help="missed calls to show")
    options = parser.parse_args()
    python = os.path.abspath(shutil.which(options.python) or options.python)
    packages = [each.resolve() for each in options.site_packages]
    installed = subprocess.check_output([python, "-c", _ASK_FOR_PACKAGES], text=True, timeout=60)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, options.checkout.resolve().name)
        left_out = shutil.ignore_patterns(".git", ".graphy", ".venv", "node_modules")
        shutil.copytree(options.checkout, root, symlinks=True, ignore=left_out)
        graphy.eat(root, site_packages=packages or installed.strip(), ring=options.ring)
        graph = Graph.of(graphy.open(root))
        calls, exit_code = recorded(root, python, options.command, packages)
    print(f"the tests exited with {exit_code}")
    print(*report(score(graph, calls), options.samples), sep="\n")


if __name__ == "__main__":
    main()
