"""Whether an eat's work grows as its rows do, on projects of shapes that tempt quadratic work.

    python tests/bench/growth.py [SHAPE...] [--scale N]

Each shape is eaten in this process, at one size and at the size that gives ten times the rows. The
cost of the same shape at size 1 is taken off. Work is a count of calls and returns; CPU time is
the least of a few runs without the counter.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parent.parent))

from shapes import SHAPES, cost_of_eating
from support import Repo


class Measured(NamedTuple):
    rows: int
    work: int
    seconds: float


def measure(files, folder, runs):
    def fresh():
        """With a home of its own, or it could start from the estate of an earlier copy."""
        place = Path(tempfile.mkdtemp(dir=folder))
        os.environ["GRAPHY_HOME"] = str(place / "home")
        return Repo(place / "shop", files)

    times = []
    for _ in range(runs):
        repo = fresh()
        started = time.process_time()
        repo.eat(jobs=1)
        times.append(time.process_time() - started)
    return Measured(*cost_of_eating(fresh()), min(times))


def line_of(name, scale, folder, runs):
    shape = SHAPES[name]
    size = min(shape.size * scale, 30 if shape.rows_are_quadratic else 900)
    sizes = size, shape.tenfold(size)
    fixed = measure(shape.files(1), folder, runs + 1)  # the first run imports the language
    cells = [name, "{:,} → {:,}".format(*sizes)]
    small, large = (measure(shape.files(each), folder, runs) for each in sizes)
    for field, form in (("rows", ","), ("work", ","), ("seconds", ".2f")):
        before, after = (getattr(each, field) - getattr(fixed, field) for each in (small, large))
        cells.append(f"{before:{form}} → {after:{form}} ({after / before:.1f})")
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--scale", type=int, default=10, help="times the size that the tests use")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| shape | size | rows | work | CPU seconds |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.shapes or SHAPES:
            print(line_of(name, options.scale, folder, options.runs), flush=True)


if __name__ == "__main__":
    main()
