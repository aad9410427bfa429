"""Scores `graphy upgrade` against what mypy and tsc newly reject once the upgrade is really made.

    python tests/bench/upgrades.py [PAIR...] [--show]

The pairs are in upgrades.toml, and the method is in README.md.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
import tomllib
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from corpora import GRAPHY, HERE, Work, add_work_option, run

PAIRS = tomllib.loads((HERE / "upgrades.toml").read_text("utf-8"))
TYPESCRIPT = "typescript@5.9.3"
GRIFFE = "griffe==1.14.0"
NPM = ("npm", "install", "--silent", "--ignore-scripts", "--legacy-peer-deps", "--save-exact")
TSCONFIG = {
    "strict": True,
    "noEmit": True,
    "skipLibCheck": True,
    "esModuleInterop": True,
    "jsx": "preserve",
    "target": "esnext",
    "module": "esnext",
    "moduleResolution": "bundler",
    "types": [],
}
# A missing name, or an argument's count or name.
MYPY_CODES = {"attr-defined", "name-defined", "import-not-found", "call-arg"}
TSC_COUNTS = {"2554", "2555", "2575"}
TSC_CODES = {
    *("2305", "2307", "2339", "2551", "2614", "2694", "2724", "2459", "2460", "2613", "1192"),
    *("2353", "2561", *TSC_COUNTS),
}
MYPY_ERROR = re.compile(
    r"(?m)^(?P<file>[^:\n]+):(?P<line>\d+): error: (?P<text>.*)\[(?P<code>.*)]$"
)
TSC_ERROR = re.compile(
    r"(?m)^(?P<file>.+?)\((?P<line>\d+),\d+\): error TS(?P<code>\d+): (?P<text>.*)"
)
LONGEST_STATEMENT = 30  # lines. mypy names a statement's first line, and graphy the name's
COUNT_BREAKAGES = """
import sys, griffe
old, new, *packages = sys.argv[1:]
def load(package, site):
    return griffe.load(package, search_paths=[site], allow_inspection=False)
print(sum(len(list(griffe.find_breaking_changes(load(p, old), load(p, new)))) for p in packages))
"""


class Error(NamedTuple):
    file: str
    line: int
    code: str
    text: str


def output(*command, cwd, env=None):
    """Of a program whose exit code says what it found."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=3600,
    )
    if done.returncode and not done.stdout:
        sys.exit(f"{command[0]} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def prepare(work, name, pair):
    """Two copies of the project, `old` and `new`, and what the checker newly rejects."""

    def make(scratch):
        old, new = scratch / "pair/old", scratch / "pair/new"
        source = work.source(pair["project"], from_npm=pair.get("npm", False))
        shutil.copytree(source / pair["code"], old / pair["code"])
        judge = Tsc(work) if pair.get("npm") else Mypy(work)
        judge.start(old)
        judge.install(old, pair["installed"])
        shutil.copytree(old, new, symlinks=True)
        judge.install(new, pair["upgrade"])
        before = {(each.file, each.line, each.code) for each in judge.errors(old, pair["code"])}
        errors = [
            x for x in judge.errors(new, pair["code"]) if (x.file, x.line, x.code) not in before
        ]
        found = {"errors": errors, "griffe": judge.breakages(old, new, pair["upgrade"])}
        (scratch / "pair/judged.json").write_text(json.dumps(found))
        return scratch / "pair"

    folder = work._once(f"upgrades/{name}", make)
    judged = json.loads((folder / "judged.json").read_text())
    return folder / "old", [Error(*each) for each in judged["errors"]], judged["griffe"]


class Mypy:
    def __init__(self, work):
        self.work = work

    def start(self, project):
        run(sys.executable, "-m", "venv", "--without-pip", project / ".venv")

    def install(self, project, packages):
        pip = (sys.executable, "-m", "pip", "--python", project / ".venv/bin/python")
        run(*pip, "install", "--quiet", "--no-compile", *packages)

    def errors(self, project, code):
        options = ("--check-untyped-defs", "--follow-untyped-imports", "--follow-imports=silent")
        options += ("--python-executable", ".venv/bin/python", "--cache-dir=/dev/null")
        text = output(sys.executable, "-m", "mypy", *options, code, cwd=project)
        return _errors(MYPY_ERROR, text)

    def breakages(self, old, new, upgrade):
        def make(scratch):
            run(sys.executable, "-m", "pip", "install", "--target", scratch / "griffe", GRIFFE)
            return scratch / "griffe"

        sites = [next(each.glob(".venv/lib/*/site-packages")) for each in (old, new)]
        packages = [each.partition("==")[0].replace("-", "_") for each in upgrade]
        tools = self.work._once("upgrades/griffe", make)
        return int(run(sys.executable, "-c", COUNT_BREAKAGES, *sites, *packages, cwd=tools))


class Tsc:
    def __init__(self, work):
        self.tsc = work.node_modules("typescript", [TYPESCRIPT])

    def start(self, project):
        (project / "package.json").write_text('{"name": "project", "private": true}')
        (project / "tsconfig.json").write_text(json.dumps({"compilerOptions": TSCONFIG}))

    def install(self, project, packages):
        run(*NPM, *packages, cwd=project)

    def errors(self, project, code):
        tsc = next(self.tsc.glob("**/typescript/bin/tsc"))
        return _errors(TSC_ERROR, output("node", tsc, "--pretty", "false", cwd=project))

    def breakages(self, old, new, upgrade):
        return None  # griffe reads only Python


def _errors(pattern, text):
    return [Error(x["file"], int(x["line"]), x["code"], x["text"]) for x in pattern.finditer(text)]


def is_about(project, row, error):
    if row["file"] != error.file:
        return False
    if row["line"] < error.line:  # tsc names the line of the first argument that is too many
        return error.code in TSC_COUNTS and is_call_open(project, row, error.line)
    names = {row["text"].rpartition(".")[2], *re.findall(r"\w+", row["detail"] or "")}
    is_quoted = not names.isdisjoint(re.findall(r'"(\w+)"', error.text))
    return row["line"] == error.line or (
        row["line"] - error.line <= LONGEST_STATEMENT and is_quoted
    )


def is_call_open(project, row, line):
    """Whether the row's call goes on to this line."""
    lines = (project / row["file"]).read_text("utf-8").split("\n")[row["line"] - 1 : line - 1]
    after_callee = "\n".join(lines).partition(row["text"].rpartition(".")[2] + "(")[2]
    depths = accumulate({"(": 1, ")": -1}.get(each, 0) for each in after_callee)
    return row["change"] == "extra-argument" and min(depths, default=0) >= 0


def timed(work, project, *arguments):
    start = time.perf_counter()
    return output(GRAPHY, *arguments, cwd=project, env=work.env), time.perf_counter() - start


def score(work, name, pair, show):
    project, errors, griffe = prepare(work, name, pair)
    for folder in (project / ".graphy", work.cache):
        shutil.rmtree(folder, ignore_errors=True)
    _, cold = timed(work, project, "eat", ".")
    answer, seconds = timed(work, project, "upgrade", *pair["upgrade"], "--json", "--limit", "0")
    rows = json.loads(answer)["rows"]
    is_at = partial(is_about, project)
    breaking = [row for row in rows if row["breaks"]]
    wanted = [each for each in errors if each.code in MYPY_CODES | TSC_CODES]
    missed = [each for each in wanted if not any(is_at(row, each) for row in rows)]
    as_breaks = sum(any(is_at(row, each) for row in breaking) for each in wanted)
    # A checker rejects the import of a missing name, and says nothing of its uses.
    rejected = {row["target"] for row in breaking if any(is_at(row, each) for each in errors)}
    unconfirmed = [
        row
        for row in breaking
        if not any(is_at(row, each) for each in errors)
        if not (row["change"] == "removed" and row["target"] in rejected)
    ]
    cells = [len(wanted), len(wanted) - len(missed), as_breaks, len(breaking), len(unconfirmed)]
    cells += ["" if griffe is None else griffe, f"{seconds / cold:.1f}"]
    print(f"| {name} | {' | '.join(map(str, cells))} |", flush=True)
    for each in missed if show else ():
        print(f"    missed {each.file}:{each.line} {each.text[:150]}")
    for row in unconfirmed if show else ():
        said = (row["target"], row["change"], row["detail"] or "")
        print(f"    unconfirmed {row['file']}:{row['line']} {' '.join(said)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs", nargs="*", metavar="PAIR", help=", ".join(PAIRS))
    parser.add_argument("--show", action="store_true", help="list the disagreements")
    add_work_option(parser)
    arguments = parser.parse_args()
    work = Work(arguments.work)
    columns = ("rejected", "listed", "as breaks", "breaks", "unconfirmed", "griffe", "time / eat")
    print(f"| pair | {' | '.join(columns)} |")
    for name in arguments.pairs or PAIRS:
        score(work, name, PAIRS[name], arguments.show)


if __name__ == "__main__":
    main()
