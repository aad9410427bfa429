"""Draws definitions at random, and sorts each line that `git grep -w` finds for their names.

python tests/bench/leads.py CHECKOUT... [--definitions N] [--seed N] [--show] [--beside OTHER]

Each checkout must have been eaten. A line is accounted for if it has an edge to the definition or
is one of its leads, or if the graph says that the name there means something else. `--show` prints
the rest, to be labelled: any of them that really uses the definition is a miss.

`--beside OTHER` also gives the CPU time of a blast of each definition, in turns with another
version's `graphy` command. Both work on copies, eaten with `--ring none`.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from random import Random

from corpora import GRAPHY, Work, add_work_option, run
from measure import cost, forget, show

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


def drawn(estate, count, seed):
    definitions = estate.sql(DEFINITIONS).rows
    return Random(seed).sample(definitions, min(count, len(definitions)))


def sorted_lines(root, count, seed):
    """Each line's kind, the definition, and the line as grep prints it."""
    estate = graphy.open(root)
    meanings = {}
    for row in estate.sql(KNOWN).rows:
        meanings.setdefault((row["file"], row["line"], row["name"]), set()).add(row["id"])
    aside = {row["file"] for row in estate.sql(ASIDE).rows}
    for each in drawn(estate, count, seed):
        leads = {(x["file"], x["line"]) for x in estate.blast(each["id"], depth=1, limit=0).leads}
        found = run("git", "grep", "-I", "-n", "-z", "-w", "-F", "-e", each["name"], cwd=root)
        for file, number, text in re.findall(r"([^\0\n]*)\0(\d+)\0([^\n]*)", found):
            meant = meanings.get((file, int(number), each["name"]), ())
            tests = (each["id"] in meant, (file, int(number)) in leads, meant)
            outcomes = (*tests, file in aside or PROSE.search(file), True)
            kind = next(kind for kind, holds in zip(KINDS, outcomes, strict=True) if holds)
            column = max(0, text.find(each["name"]) - 60)
            yield kind, each["id"], f"{file}:{number}: {text[column : column + 140].strip()}"


def cost_row(work, root, ids, other):
    """Only the definitions that the other version has are timed."""
    copies = {GRAPHY: work.copy(root, "with-leads"), other: work.copy(root, "beside-leads")}
    for command, copy in copies.items():
        forget(copy / ".graphy")
        run(command, "eat", ".", "--ring", "none", cwd=copy, env=work.env)
    listing = ("estate", "SELECT id FROM nodes", "--limit", "0")
    known = set(run(other, *listing, cwd=copies[other], env=work.env).split())
    ids = [id for id in ids if id in known]
    seconds = Counter()
    for id in ids:
        for command, copy in copies.items():
            seconds[command] += cost(command, "blast", id, cwd=copy, env=work.env).cpu
    means = [f"{1000 * seconds[command] / len(ids):.0f} ms" for command in (other, GRAPHY)]
    return [root.name, str(len(ids)), *means, f"{seconds[GRAPHY] / seconds[other]:.2f}"]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--definitions", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print the lines to be labelled")
    parser.add_argument("--beside", metavar="OTHER", help="time blast beside this command")
    add_work_option(parser)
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
    if options.beside:
        rows = []
        for root in options.checkouts:
            ids = [x["id"] for x in drawn(graphy.open(root), options.definitions, options.seed)]
            rows.append(cost_row(Work(options.work), root, ids, options.beside))
        show(["mean CPU time in", "blasts", "other", "this", "ratio"], rows)


if __name__ == "__main__":
    main()
