"""How safe and how small the tests that `blast --tests` chooses are.

python tests/bench/selection.py [static] [mutations] [--samples N]
"""

import argparse
import ast
import contextlib
import gzip
import io
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from random import Random
from statistics import mean

from accuracy import eaten
from corpora import GRAPHY, HERE, Work, add_work_option, run
from measure import show

import graphy

FLASK, CLICK = "flask-3.1.2", "click-8.2.1"
_SWAPS = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}


def import_closure(estate):
    """For each file, the test files that import it at any distance.

    The way may lead through their packages and conftests too.
    """
    files = [row["file"] for row in estate.sql("SELECT file FROM files WHERE origin = 'own'").rows]
    imports = defaultdict(set)
    query = (
        "SELECT a.file AS src, n.file AS dst FROM adj a JOIN nodes n ON n.id = dst "
        "WHERE edge_type = 'imports'"
    )
    for row in estate.sql(
        f"{query} AND a.origin = 'own' AND n.origin = 'own' AND attrs ->> 'type_only' IS NULL"
    ).rows:
        imports[row["src"]].add(row["dst"])
    for file in files:
        around = (other for other in files if other.endswith(("/__init__.py", "/conftest.py")))
        imports[file].update(
            other for other in around if file.startswith(other.rpartition("/")[0] + "/")
        )
    importers = defaultdict(set)
    for file in files:
        for each in (pending := [file]):
            importers[each].add(file)
            pending += imports[each] - {*pending}
    return importers


def static(work, samples):
    rows = []
    for corpus in (FLASK, CLICK):
        truth = json.loads(gzip.decompress((HERE / f"truth/{corpus}.json.gz").read_bytes()))
        defs, estate = truth["defs"], graphy.open(eaten(work, corpus, "python"))
        nodes = estate.sql(
            "SELECT id, file, line, end_line, name, kind FROM nodes WHERE origin = 'own'"
        ).rows
        by_name = defaultdict(list)
        for node in nodes:
            by_name[node["file"], node["name"]].append(node)

        def id_of(number, defs=defs, by_name=by_name):
            about = defs[number]
            return min(
                by_name[about["file"], about["name"]],
                key=lambda near: abs(near["line"] - about["line"]),
            )["id"]

        needed, suite = (
            defaultdict(set),
            {id_of(test): defs[test]["file"] for test, _ in truth["runtime"]["tests"]},
        )
        for test, executed in truth["runtime"]["tests"]:
            for number in executed:
                if defs[number]["kind"] not in ("class", "module"):
                    needed[id_of(number), defs[number]["file"]].add(id_of(test))
        importers, totals, missed = import_closure(estate), Counter(), []
        for (id, file), tests in needed.items():
            chosen = estate.tests(id, limit=0).rows
            picks = {
                "needed": tests,
                "reached": {row["id"] for row in chosen if row["tier"] == "reached"},
                "chosen": {row["id"] for row in chosen},
                "closure": {
                    test for test, test_file in suite.items() if test_file in importers[file]
                },
            }
            for name, picked in picks.items():
                totals[name, "held"] += len(picked & tests)
                totals[name, "picked"] += len(picked & suite.keys())
            missed += [(id, len(lost), min(lost))] if (lost := tests - picks["chosen"]) else []
        for id, count, test in sorted(missed, key=lambda each: -each[1])[:samples]:
            print(f"    {id} misses {count}, such as {test}")
        pairs, every = totals["needed", "held"], len(needed) * len(suite)
        cells = [
            f"{100 * totals[n, 'held'] / pairs:.1f} / {100 * totals[n, 'picked'] / every:.1f}"
            for n in ("chosen", "reached", "closure")
        ]
        rows.append([corpus, f"{pairs:,}", f"{100 * pairs / every:.1f}", *cells])
    print(
        "\nPercent of the true pairs held / percent of the suite picked, "
        "on average over the functions that tests run."
    )
    show(
        ["corpus", "true pairs", "truly needed", "all tiers", "edges alone", "import closure"], rows
    )


def mutants(root):
    """Each way to flip a comparison, negate a condition or return nothing.

    Gives the file and its new text.
    """
    for path in sorted((root / "src").rglob("*.py")):
        text = path.read_text("utf-8")
        lines = text.split("\n")
        functions = (
            node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)
        )
        for node in {
            (n.lineno, n.col_offset, type(n).__name__): n
            for f in functions
            for n in ast.walk(f)
            if hasattr(n, "lineno")
        }.values():
            old = new = None
            if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _SWAPS:
                old, new = (
                    node,
                    ast.unparse(
                        ast.Compare(node.left, [_SWAPS[type(node.ops[0])]()], node.comparators)
                    ),
                )
            elif isinstance(node, ast.If):
                old, new = node.test, f"not ({ast.unparse(node.test)})"
            elif (
                isinstance(node, ast.Return)
                and node.value
                and not isinstance(node.value, ast.Constant)
            ):
                old, new = node.value, "None"
            if old and old.lineno == old.end_lineno and (line := lines[old.lineno - 1]).isascii():
                changed = line[: old.col_offset] + new + line[old.end_col_offset :]
                yield path, "\n".join([*lines[: old.lineno - 1], changed, *lines[old.lineno :]])


def mutations(work, samples):
    root = work.copy(work.source(FLASK), "mutated")
    requirements = [*(HERE / f"deps/{FLASK}.txt").read_text().split(), "pytest-cov"]
    site_packages = work.site_packages("flask-with-coverage", requirements)
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--upgrade",
        "--target",
        root.parent / "mutated-info",
        root,
    )
    paths = os.pathsep.join(map(str, (root / "src", site_packages, root.parent / "mutated-info")))
    env = work.env | {"PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1"}

    def failures(*arguments):
        command, started = (
            [sys.executable, "-S", "-m", "pytest", "-q", "--tb=no", "-rfE", "-pno:cacheprovider"],
            time.perf_counter(),
        )
        try:
            done = subprocess.run(
                [*command, *arguments],
                cwd=root,
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
            )
        except subprocess.TimeoutExpired:
            return {"timeout"}, time.perf_counter() - started
        named = set(re.findall(r"^(?:FAILED|ERROR) (\S+)", done.stdout, re.MULTILINE))
        return named or ({"no run"} if done.returncode else set()), time.perf_counter() - started

    for arguments in (
        ["init", "-q"],
        ["add", "-A"],
        ["-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "-qm", "Start"],
    ):
        run("git", *arguments, cwd=root)
    graphy.eat(root, site_packages=site_packages)
    failing, _ = failures("--cov=src/flask", "--cov-context=test", "--cov-report=")
    assert "no run" not in failing, "flask's tests do not run"
    print(
        f"\n{graphy.open(root).observe(root / '.coverage').total} tests observed; "
        f"{len(failing)} fail unmutated."
    )
    outcomes = []
    for path, mutated in Random(0).sample(list(mutants(root)), 30):
        original = path.read_text("utf-8")
        path.write_text(mutated, "utf-8")
        started = time.perf_counter()
        arguments = run(GRAPHY, "blast", "--diff", "--tests", "--format", "args", cwd=root).split()
        choosing = time.perf_counter() - started
        with contextlib.redirect_stderr(io.StringIO()):
            result = graphy.open(root).tests(diff="HEAD", limit=1)
        (by_all, all_seconds), (by_chosen, chosen_seconds) = failures(), failures(*arguments)
        outcomes.append(
            (
                bool(by_all - failing),
                bool(by_chosen - failing),
                result.total / result.suite,
                all_seconds,
                chosen_seconds,
                choosing,
            )
        )
        if samples:
            print(
                f"    {result.changes[0]['dotted']}: {result.tiers}, caught {outcomes[-1][:2]}",
                flush=True,
            )
        path.write_text(original, "utf-8")
    by_all, by_chosen, shares, *seconds = zip(*outcomes, strict=True)
    both = sum(a and b for a, b in zip(by_all, by_chosen, strict=True))
    show(
        [
            "mutations",
            "caught by the suite",
            "of those, by the selection",
            "suite picked",
            "whole suite",
            "selection",
            "choosing",
        ],
        [
            [
                "30",
                str(sum(by_all)),
                str(both),
                f"{100 * mean(shares):.0f}%",
                *(f"{sum(each):.0f} s" for each in seconds),
            ]
        ],
    )


def main():
    benchmarks = {"static": static, "mutations": mutations}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "names", nargs="*", metavar="BENCHMARK", help="static or mutations; both by default"
    )
    parser.add_argument("--samples", type=int, default=0, help="show so many of the misses")
    add_work_option(parser)
    arguments = parser.parse_args()
    work = Work(arguments.work)
    os.environ["GRAPHY_HOME"] = str(work.cache)
    for name in arguments.names or benchmarks:
        benchmarks[name](work, arguments.samples)


if __name__ == "__main__":
    main()
