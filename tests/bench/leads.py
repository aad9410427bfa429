"""Draws definitions at random, and sorts each line that `git grep -w` finds for their names.

python tests/bench/leads.py CHECKOUT... [--definitions N] [--seed N] [--show]

Each checkout must have been eaten. A line is accounted for if it has an edge to the definition or
is one of its leads, or if the graph says that the name there means something else. `--show` prints
the rest, to be labelled: any of them that really uses the definition is a miss.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from random import Random

from corpora import run
from measure import show

import graphy

DEFINITIONS = """
    SELECT id, name FROM nodes
    WHERE origin = 'own' AND role = 'product' AND kind IN ('func', 'method', 'class')
        AND NOT starts_with(name, '__') AND regexp_full_match(name, '\\w+')
    ORDER BY id
"""
# Each line on which the graph knows a name, and what it takes the name for.
KNOWN = """
    SELECT a.file, a.line, n.name, a.dst AS id FROM adj a JOIN nodes n ON n.id = a.dst
    WHERE a.origin = 'own'
    UNION SELECT file, line, name, '' FROM labels WHERE origin = 'own'
"""
ASIDE = "SELECT file FROM files WHERE origin = 'own' AND role IN ('vendored', 'generated')"
PROSE = re.compile(r"\.(md|rst|po|pot)$")
KINDS = ("edge", "lead", "another's name", "documents and vendored", "to be labelled")


def sorted_lines(root, count, seed):
    """Each line's kind, the definition, and the line as grep prints it."""
    estate = graphy.open(root)
    definitions = estate.sql(DEFINITIONS).rows
    meanings = {}
    for row in estate.sql(KNOWN).rows:
        meanings.setdefault((row["file"], row["line"], row["name"]), set()).add(row["id"])
    aside = {row["file"] for row in estate.sql(ASIDE).rows}
    for each in Random(seed).sample(definitions, min(count, len(definitions))):
        leads = {(x["file"], x["line"]) for x in estate.blast(each["id"], depth=1, limit=0).leads}
        found = run("git", "grep", "-I", "-n", "-z", "-w", "-F", "-e", each["name"], cwd=root)
        for file, number, text in re.findall(r"([^\0\n]*)\0(\d+)\0([^\n]*)", found):
            meant = meanings.get((file, int(number), each["name"]), ())
            tests = (each["id"] in meant, (file, int(number)) in leads, meant)
            outcomes = (*tests, file in aside or PROSE.search(file), True)
            kind = next(kind for kind, holds in zip(KINDS, outcomes, strict=True) if holds)
            column = max(0, text.find(each["name"]) - 60)
            yield kind, each["id"], f"{file}:{number}: {text[column : column + 140].strip()}"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--definitions", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print the lines to be labelled")
    options = parser.parse_args()
    rows = []
    for root in options.checkouts:
        counts = Counter()
        for kind, id, line in sorted_lines(root, options.definitions, options.seed):
            counts[kind] += 1
            if options.show and kind == KINDS[-1]:
                print(f"{id}  {line}")
        rows.append([root.name, *(f"{counts[kind]:,}" for kind in KINDS)])
    show(["lines in", *KINDS], rows)


if __name__ == "__main__":
    main()
