"""A Python web application against itself: its live URL table, and a recorded run of its tests.

    python tests/bench/applications.py CHECKOUT --python INTERPRETER --run FILE -- manage.py test

The first time, this runs the project's code in the checkout, so give it a copy. The run is kept in
FILE and used again. README.md says how each figure is scored.
"""

import argparse
import ast
import os
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import real_calls
from real_calls import Call, Graph

import graphy

_ROUTES = """
    SELECT r.method, r.path, r.certainty, n.file, n.dotted
    FROM routes r LEFT JOIN nodes n ON n.id = r.handler
    WHERE r.file LIKE '%.py'  -- a front end's pages are not in the recorded table
"""
_ROLES = "SELECT file, role FROM files WHERE origin = 'own'"
_ASK_FOR_PACKAGES = "import sysconfig; print(sysconfig.get_path('purelib'))"


def _share(part, whole):
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else "none of none"


def score_routes(estate, run, product, samples):
    """Only the served routes whose handler is product code count. Any may show one to be false."""
    served = real_calls.records_in(run, "route")
    listed = defaultdict(list)
    for row in estate.sql(_ROUTES).rows:
        listed[re.sub(r"\{[^}]*\}", "{}", row["path"])].append(row)

    def is_listed(method, path, file, name):
        return any(
            row["file"] == file and row["dotted"].endswith(f".{name}")
            for row in listed.get(path.replace("/?", "/"), ())
            if "*" in (method, row["method"]) or method == row["method"]
        )

    def is_served(method, path):
        if method in ("*", "HEAD", "OPTIONS"):  # the frameworks add the last two to every route
            return bool(methods[path])
        return not methods[path].isdisjoint({"*", method})

    own = sorted(route for route in served if route[2] in product)
    missed = [route for route in own if not is_listed(*route)]
    methods = defaultdict(set)
    for method, path, *_ in served:
        methods[path.replace("/?", "/")].add(method)
    sure = [(path, row) for path in listed for row in listed[path] if row["certainty"] == "sure"]
    false = [f"{row['method']} {path}" for path, row in sure if not is_served(row["method"], path)]
    print(f"served routes listed with their handler: {_share(len(own) - len(missed), len(own))}")
    print(f"sure routes that are not served: {len(false)} of {len(sure)}")
    for line in [*(f"missed: {each}" for each in missed[:samples]), *false[:samples]]:
        print(" ", line)


def wrappers_in(root, file):
    """The lines of each nested function that calls a parameter of a function around it."""

    def within(node, parameters):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
                yield from within(child, parameters)
                continue
            called = [each.func for each in ast.walk(child) if isinstance(each, ast.Call)]
            yield from (each.lineno for each in called if getattr(each, "id", None) in parameters)
            yield from within(child, parameters | {each.arg for each in child.args.args})

    return set(within(ast.parse((root / file).read_bytes()), set()))


def score_calls(estate, graph, run, product, root, samples):
    """A decorator's wrapper calls whatever it wraps, and its callers have an edge to that."""
    # Jinja runs a template as Python code, whose lines are not the template's.
    product = {file for file in product if file.endswith(".py")}
    calls = real_calls.calls_in(run)
    files = {call.file for call in calls} & product
    wrapper_lines = {file: wrappers_in(root, file) for file in files}
    wrappers = {
        graph.caller_at(file, line) for file, lines in wrapper_lines.items() for line in lines
    }
    every = real_calls.score(graph, calls)
    pairs = every.direct | every.dispatched | every.missed

    def file_of(id):
        return graph.functions[id].file if id in graph.functions else id

    counted = {
        pair
        for pair in pairs
        if file_of(pair.caller) in product and file_of(pair.callee) in product
        if pair.caller not in wrappers and pair.callee not in wrappers
    }
    missed = sorted(counted & every.missed)
    judged = len(every.confirmed) + len(every.contradicted)
    with_edge = _share(len(counted) - len(missed), len(counted))
    print(f"calls in product code that have an edge: {with_edge}")
    print(f"sure edges contradicted: {_share(len(every.contradicted), judged)}")
    print(f"sure edges unjudged: {_share(len(every.unjudged), judged + len(every.unjudged))}")
    for edge in sorted(every.contradicted)[:samples]:
        print(f"  contradicted: {edge.file}:{edge.line} calls {edge.dst}")
    for pair in Random(0).sample(missed, min(samples, len(missed))):
        print(f"  missed: {pair.caller} -> {pair.callee}")


def tests_by_function(graph, run, product):
    """Both as ids."""
    by_name = {
        (each.file, *each.id.rpartition("/")[2].split(".")[-depth:]): each.id
        for each in graph.functions.values()
        for depth in (1, 2)
    }
    needed, suite = defaultdict(set), set()
    for test, name, file, line in real_calls.records_in(run, "ran"):
        test_id = by_name.get(tuple(test.partition("[")[0].split("::")))
        function = graph.callee_of(Call("", 0, name, os.path.normpath(file), line))
        if test_id:
            suite.add(test_id)
        if test_id and function and file in product:
            needed[function].add(test_id)
    return needed, suite


def score_selection(estate, graph, run, product, functions, samples):
    needed, suite = tests_by_function(graph, run, product)
    chosen = Random(0).sample(sorted(needed), min(functions, len(needed)))
    totals, notes = Counter(), []
    for function in chosen:
        rows = [row for row in estate.tests(function, limit=0).rows if row["id"] in suite]
        picks = {
            "default": {row["id"] for row in rows},
            "reached": {row["id"] for row in rows if row["tier"] == "reached"},
        }
        totals["needed"] += len(needed[function])
        for tier, picked in picks.items():
            totals[tier, "held"] += len(picked & needed[function])
            totals[tier, "picked"] += len(picked)
            if lost := needed[function] - picked:
                notes.append((tier, len(lost), f"{function}, as by {min(lost)}"))
    every = len(chosen) * len(suite)
    print(
        f"{len(chosen)} functions and {len(suite):,} tests: {totals['needed']:,} pairs, "
        f"so {totals['needed'] / every:.1%} of the suite is needed"
    )
    for tier in ("default", "reached"):
        held, picked = totals[tier, "held"] / totals["needed"], totals[tier, "picked"] / every
        print(f"{tier}: holds {held:.1%} of the pairs, and picks {picked:.1%} of the suite")
        for _, count, note in sorted((n for n in notes if n[0] == tier), reverse=True)[:samples]:
            print(f"  loses {count} tests of {note}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("command", nargs="*", help="the interpreter's arguments, after --")
    parser.add_argument("--python", required=True, help="the project's interpreter")
    parser.add_argument("--run", type=Path, required=True, help="where the recorded run is kept")
    parser.add_argument("--ring", default="all", help="as for graphy eat")
    parser.add_argument("--functions", type=int, default=150, help="to choose tests for (150)")
    parser.add_argument("--samples", type=int, default=0, help="misses to show")
    options = parser.parse_intermixed_args()
    root, run = options.checkout.resolve(), options.run.resolve()
    if not run.exists():
        print(
            f"the tests exited with {real_calls.record(root, options.python, options.command, run)}"
        )
    ask = [options.python, "-c", _ASK_FOR_PACKAGES]
    installed = subprocess.check_output(ask, stdin=subprocess.DEVNULL, text=True, timeout=60)
    graphy.eat(root, site_packages=installed.strip(), ring=options.ring)
    estate = graphy.open(root)
    roles = estate.sql(_ROLES).rows
    product = {row["file"] for row in roles if row["role"] in ("product", "generated")}
    graph = Graph.of(estate)
    score_routes(estate, run, product, options.samples)
    score_calls(estate, graph, run, product, root, options.samples)
    if options.functions:
        score_selection(estate, graph, run, product, options.functions, options.samples)


if __name__ == "__main__":
    main()
