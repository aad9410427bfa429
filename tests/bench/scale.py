"""Time, memory and disk with heavy dependencies, and on ten copies of Django.

python tests/bench/scale.py [ring] [copies] [--runs N]
"""

import argparse
import os
import re
from statistics import median

from corpora import GRAPHY, Work, add_work_option
from measure import cost, forget, megabytes, show

import graphy

DJANGO = "django-5.2.7"
HEAVY_RING = ("numpy", "scipy", "pandas", "networkx", "sqlalchemy", "fastapi")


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


def copies(work, runs):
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
    benchmarks = {"ring": ring, "copies": copies}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "names",
        nargs="*",
        metavar="BENCHMARK",
        help=f"any of {', '.join(benchmarks)}; all by default",
    )
    parser.add_argument("--runs", type=int, default=3, help="of each smaller build")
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
