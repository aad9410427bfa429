"""Times `blast --tests` and `bloodhound` as whole commands, beside other versions, turn by turn.

python tests/bench/queries.py OTHER/bin/graphy... [--checkout PATH --site-packages DIR] [--runs N]

Without a checkout, the application is a pinned release of Flask-Admin with its dependencies.
"""

import argparse
import itertools
import json
import shutil
from pathlib import Path
from statistics import median

from corpora import GRAPHY, Work, add_work_option, run
from measure import cost, show
from recall import TERMS, archive_of_conversations, prose

APPLICATION = "flask-admin-1.6.1"
REQUIREMENTS = (
    "flask==2.2.5",
    "werkzeug==2.2.3",
    "jinja2==3.1.6",
    "wtforms==3.0.1",
    "sqlalchemy==1.4.54",
)
_USED_FUNCTIONS = """
    SELECT n.id, n.file, count(*) AS uses FROM nodes n JOIN adj a ON a.dst = n.id
    WHERE n.origin = 'own' AND n.kind = 'func' AND n.language = 'python' AND NOT n.is_test
        AND a.edge_type = 'calls'
    GROUP BY ALL ORDER BY uses DESC, n.id
"""
_edits = itertools.count()


def timings(commands, folder, checkout=None, site_packages=None, runs=5):
    """`{title: {command: [seconds of each run]}}`, for the `graphy` commands given.

    `checkout` is a Python application, which is copied, and `site_packages` has its dependencies.
    """
    work = Work(Path(folder))
    if not checkout:
        checkout = work.source(APPLICATION)
        site_packages = work.site_packages(APPLICATION, REQUIREMENTS)
    site_packages = Path(site_packages or work.site_packages("empty", [])).resolve()
    return {
        **choosing_tests(commands, work, Path(checkout), site_packages, runs),
        **bloodhound(commands, work, runs),
    }


def in_turns(roots, arguments, work, runs, before=None):
    """`roots` has each command's folder. The first round is not counted."""
    seconds = {command: [] for command in roots}
    for _ in range(1 + runs):
        for command, root in roots.items():
            if before:
                before(root)
            seconds[command].append(cost(command, *arguments, cwd=root, env=work.env).seconds)
    return {command: each[1:] for command, each in seconds.items()}


def choosing_tests(commands, work, checkout, site_packages, runs):
    roots = {
        command: eaten(command, work, checkout, site_packages, f"application-{number}")
        for number, command in enumerate(commands)
    }
    command, root = next(iter(roots.items()))
    listing = ("estate", _USED_FUNCTIONS, "--json", "--limit", "0")
    functions = json.loads(run(command, *listing, cwd=root, env=work.env))["rows"]
    widest, narrowest = functions[0], functions[-1]

    def add_caller(root):
        name = widest["id"].rpartition(".")[2]
        with (root / widest["file"]).open("a") as file:
            file.write(f"\n\ndef added_{next(_edits)}():\n    return {name}()\n")

    def timed(*arguments, before=None):
        return in_turns(roots, ("blast", *arguments, "--tests"), work, runs, before)

    return {
        "`blast --tests`, the most called function": timed(widest["id"]),
        "`blast --tests`, a function called once": timed(narrowest["id"]),
        "`blast --diff --tests` after an edit, with the update": timed("--diff", before=add_caller),
        "`blast --diff --tests`, asked again": timed("--diff"),
    }


def eaten(command, work, checkout, site_packages, name):
    """A copy in a git repo of its own, whose one commit holds all of it."""
    root = work.copy(checkout, name)
    for folder in (".git", ".graphy"):
        shutil.rmtree(root / folder, ignore_errors=True)
    (root / ".git").unlink(missing_ok=True)  # that of a linked worktree is a file
    author = ("-c", "user.name=bench", "-c", "user.email=bench@example.com")
    for arguments in (("init", "-q"), ("add", "-A"), (*author, "commit", "-qm", "All")):
        run("git", *arguments, cwd=root, env=work.env)
    run(command, "eat", ".", "--site-packages", site_packages, cwd=root, env=work.env)
    return root


def bloodhound(commands, work, runs):
    roots = dict.fromkeys(commands, archive_of_conversations(work, prose(work)))
    return {
        f"`bloodhound {term} --with {other}`": in_turns(
            roots, ("bloodhound", term, "--with", other), work, runs
        )
        for term, other in TERMS
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("others", nargs="+", help="the other versions' commands")
    parser.add_argument("--checkout", type=Path, help="a Python application")
    parser.add_argument("--site-packages", type=Path, help="where its dependencies are installed")
    parser.add_argument("--runs", type=int, default=5)
    add_work_option(parser)
    options = parser.parse_args()
    commands = [*options.others, GRAPHY]
    found = timings(commands, options.work, options.checkout, options.site_packages, options.runs)
    rows = []
    for title, seconds in found.items():
        cells = [f"{median(s):.3g} s ({min(s):.3g} to {max(s):.3g})" for s in seconds.values()]
        ratio = median(seconds[commands[0]]) / median(seconds[GRAPHY])
        rows.append([title, *cells, f"{ratio:.1f}"])
    show(["work", *options.others, "this", "the first over this"], rows)


if __name__ == "__main__":
    main()
