"""Times graphy beside codegraph, turn by turn in one run, and prints medians and ratios.

python tests/bench/speed.py [django] [ring] [scale] [--runs N]
"""

import argparse
import contextlib
import io
import itertools
import os
import re
import shutil
import time
from statistics import median

from corpora import GRAPHY, Work, add_work_option
from measure import cost, megabytes, seconds, show

import graphy

DJANGO = "django-5.2.7"
EDITED, SYMBOL = "django/utils/text.py", "django.utils.text.slugify"
HEAVY_RING = ("numpy", "scipy", "pandas", "networkx", "sqlalchemy", "fastapi")
_edits = itertools.count()


def add_function(root):
    with (root / EDITED).open("a") as file:
        file.write(f"\n\ndef added_{next(_edits)}(value):\n    return slugify(value)\n")


def forget(*folders):
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def cold_build(work, root, site_packages, from_cache=False):
    forget(root / ".graphy", *([] if from_cache else [work.cache]))
    return cost(
        GRAPHY,
        "eat",
        ".",
        "--site-packages",
        site_packages,
        cwd=root,
        env=work.env,
        with_memory=True,
    )


def parse_and_visit(root):
    """The floor for a cold build: one core parses every Python file and visits each node once."""
    from tree_sitter_language_pack import get_parser

    parser = get_parser("python")
    for path in root.rglob("*.py"):
        pending = [parser.parse(path.read_bytes()).root_node]
        while pending:
            pending += pending.pop().children


def compared(title, pairs, unit):
    theirs, ours = (median(column) for column in zip(*pairs, strict=True))
    return [
        title,
        f"{theirs:.3g} {unit}" if unit == "s" else f"{theirs:.0f} {unit}",
        f"{ours:.3g} {unit}",
        f"{theirs / ours:.1f}",
    ]


def django(work, runs):
    source, peer, nothing = work.source(DJANGO), work.peer(), work.site_packages("empty", [])
    theirs, ours = work.copy(source, "peer"), work.copy(source, "graphy")

    def turn(their_arguments, our_arguments, before=lambda root: None):
        before(theirs)
        their_cost = cost(peer, *their_arguments, cwd=theirs, env=work.env)
        before(ours)
        return their_cost.seconds, cost(GRAPHY, *our_arguments, cwd=ours, env=work.env).seconds

    cold = []
    for _ in range(runs):
        forget(theirs / ".codegraph")
        cold.append(
            (
                cost(peer, "init", "-y", ".", cwd=theirs, env=work.env, with_memory=True),
                cold_build(work, ours, nothing),
            )
        )
    disk = [(megabytes(theirs / ".codegraph"), megabytes(ours / ".graphy", work.cache))]
    short_runs = range(2 * runs + 1)
    unchanged = [turn(["sync"], ["eat", "."]) for _ in short_runs]
    edited = [turn(["sync"], ["eat", "."], add_function) for _ in short_runs]
    blasts = [
        turn(
            ["impact", "slugify"],
            ["blast", SYMBOL],
            lambda root: forget(root / ".graphy/traversals"),
        )
        for _ in short_runs
    ]
    warm_blasts, warm_edits = warm(ours, 7 * runs)
    floor = seconds(lambda: parse_and_visit(source))
    cold_seconds = [(a.seconds, b.seconds) for a, b in cold]
    their_edit = median(peer_seconds for peer_seconds, _ in edited)
    show(
        ["work on Django 5.2.7", "codegraph 1.6.1", "graphy", "ratio"],
        [
            compared("cold build", cold_seconds, "s"),
            compared("update, nothing changed", unchanged, "s"),
            compared("update, one function added", edited, "s"),
            compared("first-time blast of `slugify`, whole process", blasts, "s"),
            compared("disk", disk, "MB"),
            compared("peak memory", [(a.megabytes, b.megabytes) for a, b in cold], "MB"),
            compared(
                "an edit seen by a warm process, beside the peer's update",
                [(their_edit, t) for t in warm_edits],
                "s",
            ),
        ],
    )
    print(f"\nFirst-time depth-3 blast in a warm process: {1000 * median(warm_blasts):.1f} ms.")
    ratio = median(our_seconds for _, our_seconds in cold_seconds) / floor
    print(
        f"The floor is {floor:.1f} s on one core; "
        f"the cold build on {os.cpu_count()} takes {ratio:.1f} times that."
    )


def warm(root, runs):
    estate, blasts, edits = graphy.open(root), [], []
    with contextlib.redirect_stderr(io.StringIO()):
        for _ in range(runs):
            before = estate.blast(SYMBOL, depth=3).total
            add_function(root)
            started = time.perf_counter()
            after = estate.blast(SYMBOL, depth=3).total
            edits.append(time.perf_counter() - started)
            assert after == before + 1, "the edit was not seen"
        for _ in range(runs):
            for kept in (root / ".graphy/traversals").iterdir():
                kept.unlink()
            estate.hunt("nothing changed")
            blasts.append(seconds(lambda: estate.blast(SYMBOL, depth=3)))
    return blasts, edits


def ring(work, runs):
    site_packages, root = (
        work.site_packages("heavy", HEAVY_RING),
        work.folder / "copies/application",
    )
    root.mkdir(parents=True, exist_ok=True)
    (root / "app.py").write_text("".join(f"import {name}\n" for name in HEAVY_RING))
    turns = [
        [cold_build(work, root, site_packages, from_cache) for from_cache in (False, True)]
        for _ in range(runs)
    ]
    rows = [
        [
            title,
            f"{median(c.seconds for c in costs):.1f} s",
            f"{median(c.megabytes for c in costs):.0f} MB",
        ]
        for title, costs in zip(("cold", "from the cache"), zip(*turns, strict=True), strict=True)
    ]
    show([f"an application on {', '.join(HEAVY_RING)}", "time", "peak memory"], rows)
    result = graphy.eat(root)
    disk = (
        f"{megabytes(root / '.graphy'):.0f} MB in the estate and {megabytes(work.cache):.0f} MB "
        "in the cache"
    )
    print(
        f"\n{len(result.dependencies)} packages, {result.ring_files:,} files, "
        f"{result.edges:,} edges; {disk}."
    )


def scale(work, runs):
    """Ten copies of Django, each with its package and its test apps under names of their own."""
    source, nothing = work.source(DJANGO), work.site_packages("empty", [])
    one, ten = work.copy(source, "one"), work.folder / "copies/ten"
    forget(ten)
    for number in range(10):
        copy = work.copy(source, f"ten/project{number}")
        (copy / "django").rename(copy / f"django{number}")
        for path in (*copy.rglob("*.py"), copy / "pyproject.toml"):
            path.write_bytes(re.sub(rb"\bdjango\b", b"django%d" % number, path.read_bytes()))
    small = [cold_build(work, one, nothing) for _ in range(runs)]
    large = cold_build(work, ten, nothing)
    figures = {
        "time (s)": (median(each.seconds for each in small), large.seconds),
        "peak memory (MB)": (median(each.megabytes for each in small), large.megabytes),
        "disk (MB)": (megabytes(one / ".graphy"), megabytes(ten / ".graphy")),
    }
    show(
        ["cold build", "Django", "ten of them", "growth"],
        [[k, f"{a:.0f}", f"{b:.0f}", f"{b / a:.1f}"] for k, (a, b) in figures.items()],
    )


def main():
    benchmarks = {"django": django, "ring": ring, "scale": scale}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "names",
        nargs="*",
        metavar="BENCHMARK",
        help=f"any of {', '.join(benchmarks)}; all by default",
    )
    parser.add_argument(
        "--runs", type=int, default=3, help="of each cold build; shorter work is run more often"
    )
    add_work_option(parser)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(benchmarks):
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    work = Work(arguments.work)
    os.environ["GRAPHY_HOME"] = str(work.cache)
    for name in arguments.names or benchmarks:
        benchmarks[name](work, arguments.runs)


if __name__ == "__main__":
    main()
