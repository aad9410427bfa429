"""Eats large npm packages whole. Prints how many calls are bound, and the files read in part.

python tests/bench/whole.py
"""

import argparse
import os

from corpora import Work, add_work_option, run
from measure import show

import graphy
from graphy_resolvers.binding.reasons import SETTLED

CORPORA = {"effect-3.18.4": ("src", "package.json"), "express-5.1.0": None}
_CALLS = f"""
    WITH bound AS (
        SELECT DISTINCT file, line, col FROM adj WHERE origin = 'own' AND edge_type = 'calls'
        AND NOT implicit
    ), other AS (
        SELECT file, line, col, bool_and(reason IN {tuple(sorted(map(str, SETTLED)))})
        AS is_outside FROM labels
        ANTI JOIN bound USING (file, line, col)
        WHERE origin = 'own' AND edge_type = 'calls' GROUP BY ALL
    )
    SELECT (SELECT count(*) FROM bound) AS bound, count_if(is_outside) AS outside,
           count_if(NOT is_outside) AS unknown
    FROM other
"""


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_work_option(parser)
    work, rows = Work(parser.parse_args().work), []
    os.environ["GRAPHY_HOME"] = str(work.cache)
    for corpus, only in CORPORA.items():
        root = work.copy(work.source(corpus, from_npm=True), corpus, only)
        run(
            "npm",
            "install",
            "--silent",
            "--ignore-scripts",
            "--omit=dev",
            "--no-package-lock",
            cwd=root,
        )
        result = graphy.eat(root)
        (calls,) = graphy.open(root).sql(_CALLS).rows
        total, troubled = (
            sum(calls.values()),
            ", ".join(f"{row['file']} ({row['status']})" for row in result.rows),
        )
        files = f"{sum(result.files.values())} + {result.ring_files}"
        rows.append(
            [
                corpus,
                files,
                f"{total:,}",
                *(f"{100 * n / total:.1f}%" for n in calls.values()),
                troubled or "none",
            ]
        )
    show(
        [
            "package",
            "files + ring",
            "call sites",
            "bound",
            "to the platform",
            "unknown",
            "not read in full",
        ],
        rows,
    )


if __name__ == "__main__":
    main()
