"""Times graphy beside an earlier release, codegraph and codingest, turn by turn in one run.

python tests/bench/speed.py RELEASE/bin/graphy [--compiled COMPILED/bin/graphy] [--runs N]
"""

import argparse
import contextlib
import io
import itertools
import os
import sys
import time
from pathlib import Path
from statistics import median

import queries
from corpora import GRAPHY, HERE, Work, add_work_option
from measure import cost, forget, megabytes, seconds, show

import graphy

DJANGO = "django-5.2.7"
EDITED, SYMBOL = "django/utils/text.py", "django.utils.text.slugify"
TOOLS = ("graphy", "compiled", "release", "codegraph", "codingest")
CODINGEST = "codingest==0.2.33"
FLASK_IMPORTS = (
    *("flask", "flask_babel", "flask_login", "flask_mail", "flask_migrate", "flask_sqlalchemy"),
    *("flask_wtf", "elasticsearch", "jwt", "redis", "requests", "rq"),
)
_edits = itertools.count()


class Table:
    """Each row has the median and the spread of each tool that can do the work."""

    def __init__(self):
        self.rows = []

    def add(self, title, samples, unit="s"):
        ours = median(samples["graphy"])
        cells = []
        for tool in TOOLS:
            values = samples.get(tool)
            cell = f"{_short(median(values))} {unit}" if values else ""
            if values and len(values) > 1:
                cell += f" ({_short(min(values))} to {_short(max(values))})"
            if values and tool != "graphy":
                cell += f": {median(values) / ours:.2f}x"
            cells.append(cell)
        self.rows.append([title, *cells])

    def add_costs(self, title, costs):
        self.add(title, {tool: [each.seconds for each in costs[tool]] for tool in costs})


def _short(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


class Contest:
    """Each tool works on a copy of its own, with a cache of its own."""

    def __init__(self, work, options, source, tools):
        self.work = work
        tools = [tool for tool in tools if tool != "compiled" or options.compiled]
        self.roots = {tool: work.copy(source, f"{tool}/{source.name}") for tool in tools}
        self.programs = {"graphy": GRAPHY, "compiled": options.compiled, "release": options.release}
        if "codegraph" in tools:
            self.programs |= {"codegraph": work.peer(), "codingest": sys.executable}

    def cache(self, tool):
        return self.work.folder / "caches" / tool

    def run(self, tool, arguments, root=None, **measures):
        env = self.work.env | {"GRAPHY_HOME": str(self.cache(tool))}
        if tool == "codingest":
            env["PYTHONPATH"] = str(self.work.site_packages("codingest", [CODINGEST]))
        root = root or self.roots[tool]
        return cost(self.programs[tool], *arguments, cwd=root, env=env, **measures)

    def in_turns(self, commands, runs, before=lambda tool, root: None, **measures):
        """`commands` has each tool's arguments."""
        costs = {tool: [] for tool in commands if tool in self.roots}
        for _ in range(runs):
            for tool in costs:
                before(tool, self.roots[tool])
                costs[tool].append(self.run(tool, commands[tool], **measures))
        return costs

    def cold(self, site_packages, runs):
        def start_afresh(tool, root):
            forget(root / ".graphy", root / ".codegraph", self.cache(tool))

        eat = ("eat", ".", "--site-packages", site_packages)
        commands = both(*eat) | {
            "compiled": eat,
            "codegraph": ("init", "-y", "."),
            "codingest": ("-c", "import codingest; codingest.build('.').save('../graph.kgl')"),
        }
        return self.in_turns(commands, runs, start_afresh, with_memory=True)


def both(*arguments):
    return {"graphy": arguments, "release": arguments}


def add_function(root):
    with (root / EDITED).open("a") as file:
        file.write(f"\n\ndef added_{next(_edits)}(value):\n    return slugify(value)\n")


def django(work, options, table):
    source, nothing = work.source(DJANGO), work.site_packages("empty", [])
    contest = Contest(work, options, source, TOOLS)
    cold = contest.cold(nothing, options.runs)
    table.add_costs("cold build of Django", cold)
    table.add("its CPU time", {tool: [each.cpu for each in cold[tool]] for tool in cold})
    shares = {tool: [100 * each.own_cpu / each.cpu for each in cold[tool]] for tool in both()}
    table.add("the parent's share of that", shares, "%")
    peaks = {tool: [each.megabytes for each in cold[tool]] for tool in cold}
    table.add("peak memory, all processes summed", peaks, "MB")
    disk = {
        tool: [megabytes(contest.roots[tool] / ".graphy", contest.cache(tool))] for tool in both()
    }
    disk["codegraph"] = [megabytes(contest.roots["codegraph"] / ".codegraph")]
    disk["codingest"] = [(contest.roots["codingest"].parent / "graph.kgl").stat().st_size / 1e6]
    table.add("disk, with the per-user cache", disk, "MB")
    table.add_costs("a second clone", second_clones(contest, source, nothing, options.runs))
    after_a_build(contest, 3 * options.runs, table)
    floor = seconds(lambda: parse_and_visit(source))
    print(f"Parsing Django and visiting each node once takes {floor:.1f} s on one core.")


def second_clones(contest, source, site_packages, runs):
    costs = {tool: [] for tool in both()}
    for _ in range(runs):
        for tool in costs:
            clone = contest.work.copy(source, "second-clone")
            costs[tool].append(
                contest.run(tool, ("eat", ".", "--site-packages", site_packages), clone)
            )
    return costs


def after_a_build(contest, runs, table):
    update = both("eat", ".") | {"codegraph": ("sync",)}
    table.add_costs("update, nothing changed", contest.in_turns(update, runs))
    edited = contest.in_turns(update, runs, lambda tool, root: add_function(root))
    table.add_costs("update after one edit", edited)
    blast = both("blast", SYMBOL) | {"codegraph": ("impact", "slugify")}
    blasts = contest.in_turns(blast, runs, lambda tool, root: forget(root / ".graphy/traversals"))
    table.add_costs("first-time `blast`", blasts)
    table.add_costs("`explain`", contest.in_turns(both("explain", SYMBOL), runs))
    table.add_costs("SQL", contest.in_turns(both("estate", "SELECT count(*) FROM nodes"), runs))
    os.environ["GRAPHY_HOME"] = str(contest.cache("graphy"))
    warm_blasts, warm_edits = warm(contest.roots["graphy"], 2 * runs)
    syncs = [each.seconds for each in edited["codegraph"]]
    title = "an edit seen by a warm process, beside `sync` with the peer's daemon off"
    table.add(title, {"graphy": warm_edits, "codegraph": syncs})
    table.add(
        "first-time `blast` in a warm process",
        {"graphy": [1000 * each for each in warm_blasts]},
        "ms",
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


def parse_and_visit(root):
    """The floor for a cold build: one core parses every Python file and visits each node once."""
    from tree_sitter_language_pack import get_parser

    parser = get_parser("python")
    for path in root.rglob("*.py"):
        pending = [parser.parse(path.read_bytes()).root_node]
        while pending:
            pending += pending.pop().children


def dependencies(work, options, table):
    """The peers do not read dependencies, so they have no figure here."""
    if options.small_application:
        source, site_packages = (path.resolve() for path in options.small_application)
    else:
        pins = (HERE / "deps/flask-application.txt").read_text("utf-8").split()
        site_packages = work.site_packages("flask-application", pins)
        source = work.folder / "sources/flask-application"
        source.mkdir(parents=True, exist_ok=True)
        (source / "app.py").write_text("".join(f"import {name}\n" for name in FLASK_IMPORTS))
    cold = Contest(work, options, source, [*both(), "compiled"]).cold(site_packages, options.runs)
    table.add_costs("cold build of an application that is mostly dependencies", cold)


def verbs(work, options, table):
    commands = {"graphy": GRAPHY, "release": options.release}
    application = options.application or (None, None)
    found = queries.timings(list(commands.values()), work.folder, *application, 2 * options.runs)
    for title, samples in found.items():
        table.add(title, {tool: samples[command] for tool, command in commands.items()})


def main():
    parts = {"django": django, "dependencies": dependencies, "verbs": verbs}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("release", type=os.path.abspath, help="the other version's command")
    parser.add_argument(
        "--compiled", type=os.path.abspath, help="the command of a compiled install"
    )
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument(
        "--runs", type=int, default=3, help="of each cold build; shorter work is run more often"
    )
    for flag, use in (("--application", "choose tests in"), ("--small-application", "build")):
        parser.add_argument(
            flag,
            nargs=2,
            type=Path,
            metavar=("CHECKOUT", "SITE_PACKAGES"),
            help=f"the one to {use}, in place of a pinned one",
        )
    add_work_option(parser)
    options = parser.parse_args()
    work, table = Work(options.work), Table()
    for name in options.only:
        parts[name](work, options, table)
    show(["work", *TOOLS], table.rows)
    print("\nMedians, with the least and the most. After the colon: the figure over graphy's.")


if __name__ == "__main__":
    main()
