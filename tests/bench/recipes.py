"""Whether the documented recipe fails whenever the whole suite does, and what it saves.

python tests/bench/recipes.py [PROJECT...] [--mutations N] [--seed N] [--checkout PROJECT=PATH]

Each project gets seeded mutations, one at a time. It exits 1 if the recipe and the whole suite ever
disagree. It needs Node.js and Go on the PATH, and runs the projects' tests: see README.md.
"""

import argparse
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import NamedTuple

from corpora import GRAPHY, Work, add_work_option, run
from measure import show

_PYTEST = (sys.executable, "-S", "-m", "pytest", "-q", "--tb=no")
_PYTEST_PACKAGES = ("pytest==8.4.2", "pytest-cov==7.0.0", "pytest-testmon==2.1.3")
_JEST = ("node", "node_modules/jest/bin/jest.js", "--runInBand", "--silent")
_TESTMON, _RELATED = "pytest-testmon", "jest --findRelatedTests"
_SECONDS = 60  # a mutation may make a loop endless
_MOST_BYTES_OF_PYTHON = 2 << 30  # or make it fill the memory


class Project(NamedTuple):
    release: str
    runner: str
    command: tuple[str, ...]
    sources: str  # a glob
    whole: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    peer: str = ""
    files: tuple[tuple[str, str], ...] = ()  # what its release leaves out, and its tests need


PROJECTS = {
    "itsdangerous": Project(
        "itsdangerous-2.2.0",
        "pytest",
        _PYTEST,
        "src/**/*.py",
        packages=(*_PYTEST_PACKAGES, "freezegun==1.5.5"),
        peer=_TESTMON,
    ),
    "toolz": Project(
        "toolz-1.0.0", "pytest", _PYTEST, "toolz/[!_]*.py", packages=_PYTEST_PACKAGES, peer=_TESTMON
    ),
    "cachetools": Project(
        "cachetools-5.5.2", "unittest", (sys.executable, "-S", "-m", "unittest"), "src/**/*.py"
    ),
    "css-to-react-native": Project(
        "css-to-react-native-3.2.0",
        "js",
        _JEST,
        "src/**/*.js",
        packages=(
            *("jest@29.7.0", "@babel/plugin-transform-modules-commonjs@7.27.1"),
            *("camelize@1.0.1", "css-color-keywords@1.0.0", "postcss-value-parser@4.2.0"),
        ),
        peer=_RELATED,
        files=((".babelrc", '{"plugins": ["@babel/plugin-transform-modules-commonjs"]}'),),
    ),
    "go-humanize": Project("go-humanize-1.0.1", "go", ("go", "test"), "**/*.go", whole=("./...",)),
}

_COMMENT = re.compile(r"\s*(#|//|/?\*|>>>|\.\.\.)")
_SWAPS = (
    *((" == ", " != "), (" != ", " == "), (" === ", " !== "), (" !== ", " === ")),
    *((" < ", " >= "), (" > ", " <= "), (r" \+ ", " - "), (" - ", " + "), (" is not ", " is ")),
    *(
        (" and ", " or "),
        (" or ", " and "),
        (" && ", " || "),
        (r" \|\| ", " && "),
        ("if not ", "if "),
    ),
    *(
        (r"\bTrue\b", "False"),
        (r"\bFalse\b", "True"),
        (r"\btrue\b", "false"),
        (r"\bfalse\b", "true"),
    ),
    (r"(?<![\w.])[1-9]\d*(?![\w.])", r"1\g<0>"),
    (r"""(["'])([\w. -]+)\1""", r"\1X\2\1"),
    (r"\b(def|func|function|class|const) (\w+)", r"\1 \2X"),  # its users are left behind
    (r"^(\s+)return [^,([{]+$", r"\1return"),
)


class Mutation(NamedTuple):
    file: Path
    line: int
    text: str  # of that line


class Run(NamedTuple):
    has_failed: bool
    seconds: float  # of CPU
    output: str = ""


class Outcome(NamedTuple):
    whole: Run
    choosing: Run
    chosen: Run
    peer: Run | None


def mutations_of(root, pattern):
    for file in sorted(root.glob(pattern)):
        if "test" in str(file.relative_to(root)):
            continue
        is_in_docstring = False
        for number, line in enumerate(file.read_text("utf-8").split("\n")):
            is_in_docstring ^= line.count('"""') == 1
            if is_in_docstring or '"""' in line or _COMMENT.match(line):
                continue
            for old, new in _SWAPS:
                if re.search(old, line):
                    yield Mutation(file, number, re.sub(old, new, line, count=1))


def _limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES_OF_PYTHON, _MOST_BYTES_OF_PYTHON))


def _cpu_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


class Trial:
    """A copy of one project, whose suite passes."""

    def __init__(self, work, name, checkout):
        self.project = project = PROJECTS[name]
        source = checkout or _source(work, project)
        self.root = root = work.copy(source, f"recipes-{name}")
        self.env = work.env | {"GOPROXY": "off", "GOTOOLCHAIN": "local"}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        for path, text in project.files:
            (root / path).write_text(text)
        eating = ["--ring", "direct"]
        if project.runner == "js":
            shutil.copytree(work.node_modules(name, project.packages), root / "node_modules", True)
        elif project.runner != "go":
            site_packages = work.site_packages(f"recipes-{name}", project.packages)
            self.env["PYTHONPATH"] = os.pathsep.join(map(str, (root / "src", root, site_packages)))
            eating += ["--site-packages", site_packages]
        (root / ".gitignore").write_text("node_modules\n__pycache__\n.testmondata*\n.coverage\n")
        run("git", "init", "-q", cwd=root)
        run("git", "add", "-A", cwd=root)
        identity = ("-c", "user.name=a", "-c", "user.email=a@example.invalid")
        run("git", *identity, "commit", "-qm", "Start", cwd=root)
        run(*project.command, *project.whole, cwd=root, env=self.env)
        run(GRAPHY, "eat", ".", *eating, cwd=root, env=work.env)
        self.work = work
        if project.peer == _TESTMON:
            run(*project.command, "--testmon", cwd=root, env=self.env)
            self.testmon_data = {each: each.read_bytes() for each in root.glob(".testmondata*")}

    def observe(self):
        recording = ("--cov=.", "--cov-context=test", "--cov-report=", "--cov-config=/dev/null")
        env = self.env | {"COVERAGE_CORE": "ctrace"}
        run(*self.project.command, *recording, cwd=self.root, env=env)
        run(GRAPHY, "observe", cwd=self.root, env=self.work.env)

    def timed(self, *command, env=None):
        before = _cpu_seconds()
        with subprocess.Popen(
            list(map(str, command)),
            cwd=self.root,
            env=env or self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            errors="replace",
            start_new_session=True,
            preexec_fn=_limit_memory if command[0] == sys.executable else None,
        ) as process:
            try:
                output, _ = process.communicate(timeout=_SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return Run(has_failed=True, seconds=float("inf"))
        return Run(process.returncode != 0, _cpu_seconds() - before, output)

    def outcome_of(self, mutation, number):
        original = mutation.file.read_text("utf-8")
        lines = original.split("\n")
        lines[mutation.line] = mutation.text
        mutation.file.write_text("\n".join(lines), "utf-8")
        project = self.project
        asked = ("blast", "--diff", "--tests", "--format", "args", "--runner", project.runner)
        choosing = self.timed(GRAPHY, *asked, env=self.work.env)
        assert not choosing.has_failed, f"graphy failed on {mutation}"
        commands = {"whole": project.whole, "chosen": choosing.output.split()}
        if project.peer == _TESTMON:
            self._reset_testmon()
            commands["peer"] = ["--testmon"]
        elif project.peer == _RELATED:
            commands["peer"] = ["--passWithNoTests", "--findRelatedTests", mutation.file]
        # The first to run compiles the edit for the others, so they take turns.
        order = list(commands)
        first = number % len(order)
        runs = {
            name: self.timed(*project.command, *commands[name])
            for name in order[first:] + order[:first]
        }
        mutation.file.write_text(original, "utf-8")
        peer = runs.get("peer")
        if project.peer == _TESTMON and not re.search(r"\d+ (failed|error)", peer.output):
            peer = peer._replace(has_failed=peer.has_failed and "deselected" not in peer.output)
        return Outcome(runs["whole"], choosing, runs["chosen"], peer)

    def _reset_testmon(self):
        for file in self.root.glob(".testmondata*"):
            file.unlink()
        for file, data in self.testmon_data.items():
            file.write_bytes(data)


def _source(work, project):
    if project.runner == "go":
        return work.source(project.release, package="golang-github-dustin-go-humanize")
    return work.source(project.release, from_npm=project.runner == "js")


def _row(name, outcomes):
    failing = [each for each in outcomes if each.whole.has_failed]
    assert failing, f"no mutation makes the tests of {name} fail: do they run?"
    ended = [each for each in outcomes if all(r.seconds < float("inf") for r in each if r)]
    whole = sum(each.whole.seconds for each in ended)
    choosing = sum(each.choosing.seconds for each in ended)
    chosen = sum(each.chosen.seconds for each in ended)
    cells = [
        *(name, len(outcomes), len(failing), sum(each.chosen.has_failed for each in failing)),
        sum(each.chosen.has_failed and not each.whole.has_failed for each in outcomes),
        *(f"{seconds:.0f}" for seconds in (whole, chosen, choosing)),
        f"{1 - (chosen + choosing) / whole:.0%}",
    ]
    if peer := PROJECTS[name].peer:
        caught = sum(each.peer.has_failed for each in failing)
        saving = 1 - sum(each.peer.seconds for each in ended) / whole
        return list(map(str, [*cells, peer, caught, f"{saving:.0%}"]))
    return list(map(str, [*cells, "", "", ""]))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="PROJECT", help=", ".join(PROJECTS))
    parser.add_argument("--mutations", type=int, default=40, help="for each project (40)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--static", action="store_true", help="observe no run of pytest first")
    parser.add_argument("--checkout", action="append", default=[], metavar="PROJECT=PATH")
    add_work_option(parser)
    arguments = parser.parse_args()
    work = Work(arguments.work)
    checkouts = dict(each.split("=", 1) for each in arguments.checkout)
    rows, disagreements = [], 0
    for name in arguments.names or PROJECTS:
        trial = Trial(work, name, checkouts.get(name) and Path(checkouts[name]))
        if trial.project.runner == "pytest" and not arguments.static:
            trial.observe()
        possible = list(mutations_of(trial.root, trial.project.sources))
        outcomes = []
        for number, mutation in enumerate(
            Random(arguments.seed).sample(possible, arguments.mutations)
        ):
            outcomes.append(outcome := trial.outcome_of(mutation, number))
            if outcome.whole.has_failed != outcome.chosen.has_failed:
                disagreements += 1
                place = f"{mutation.file.relative_to(trial.root)}:{mutation.line + 1}"
                print(f"{name} disagrees at {place}: {mutation.text.strip()}", flush=True)
        rows.append(_row(name, outcomes))
        print(" | ".join(rows[-1]), file=sys.stderr, flush=True)
    print("\nTimes are CPU seconds, summed over the mutations on which every run ended.")
    show(
        [
            *("project", "mutations", "fail the suite", "of those, the recipe", "only the recipe"),
            *("suite", "selection", "choosing", "net saving", "peer", "caught", "its saving"),
        ],
        rows,
    )
    sys.exit(bool(disagreements))


if __name__ == "__main__":
    main()
