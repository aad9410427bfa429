"""Times this graphy beside another installed version, turn by turn in one run, on Django.

python tests/bench/versions.py PATH/TO/bin/graphy [--runs N]
"""

import argparse
from statistics import median

from corpora import GRAPHY, Work, add_work_option
from measure import cost, megabytes, show
from speed import DJANGO, SYMBOL, add_function, forget


def forget_walks(root):
    forget(root / ".graphy/traversals")


def forget_estate(root):
    forget(root / ".graphy")


def as_it_is(root):
    pass


QUESTIONS = (
    ("update, nothing changed", ("eat", "."), as_it_is),
    ("update, one function added", ("eat", "."), add_function),
    ("first-time blast", ("blast", SYMBOL), forget_walks),
    ("explain", ("explain", SYMBOL), as_it_is),
    ("a SQL query", ("estate", "SELECT count(*) FROM nodes"), as_it_is),
)


def row(title, theirs, ours, unit):
    spread = [
        f"{median(each):.3g} {unit} ({min(each):.3g} to {max(each):.3g})" for each in (theirs, ours)
    ]
    return [title, *spread, f"{median(ours) / median(theirs):.2f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other version's command")
    parser.add_argument(
        "--runs", type=int, default=3, help="cold builds; the rest run thrice as often"
    )
    add_work_option(parser)
    options = parser.parse_args()
    work = Work(options.work)
    source, nothing = work.source(DJANGO), work.site_packages("empty", [])
    roots = {options.other: work.copy(source, "other"), GRAPHY: work.copy(source, "this")}

    def in_turns(arguments, before, runs, **measures):
        costs = {command: [] for command in roots}
        for _ in range(runs):
            for command, root in roots.items():
                before(root)
                costs[command].append(cost(command, *arguments, cwd=root, env=work.env, **measures))
        return list(costs.values())

    cold = in_turns(
        ("eat", ".", "--site-packages", nothing), forget_estate, options.runs, with_memory=True
    )
    rows = [
        row("cold build", *([each.seconds for each in side] for side in cold), "s"),
        row("peak memory", *([each.megabytes for each in side] for side in cold), "MB"),
        row("disk", *([megabytes(root / ".graphy")] for root in roots.values()), "MB"),
    ]
    for title, arguments, before in QUESTIONS:
        sides = in_turns(arguments, before, 3 * options.runs)
        rows.append(row(title, *([each.seconds for each in side] for side in sides), "s"))
    show([f"work on {DJANGO}", "the other", "this", "this over the other"], rows)


if __name__ == "__main__":
    main()
