"""Scores the calls in the scripts of Vue, Svelte and Astro files against TypeScript's compiler.

python tests/bench/components.py [NAME-VERSION | CHECKOUT ...] [--samples N]

The compiler has Vue's and Svelte's types. graphy gets a copy with nothing installed.
"""

import argparse
import csv
import os
import random
import shutil
from pathlib import Path

import score
from accuracy import quote
from corpora import GRAPHY, HERE, Work, add_work_option, run
from make_truth import CHECKERS

PINNED = ("reka-ui-2.5.0",)
_TOOLS = (*CHECKERS["typescript"], "vue@3.5.22", "svelte@5.39.6")
_TSCONFIG = {"compilerOptions": {"moduleResolution": "bundler", "paths": {"@/*": ["./src/*"]}}}
# A component owns its script's loose statements, which to the compiler are the module's.
_CALLS = """
    SELECT DISTINCT s.file, if(s.kind = 'module' OR s.signature LIKE '<% />', 0, s.line) AS caller,
           n.file AS callee_file, n.line AS callee, a.line
    FROM adj a JOIN nodes s ON s.id = a.src JOIN nodes n ON n.id = a.dst
    WHERE a.edge_type = 'calls' AND NOT a.implicit AND n.origin = 'own' AND n.kind <> 'module'
"""


def copy_of(work, corpus):
    if not Path(corpus).is_dir():
        source = work.source(corpus, from_npm=True)
        return work.copy(source, corpus, ("src", "package.json"), {"tsconfig.json": _TSCONFIG})
    root = work.folder / "checkouts" / Path(corpus).resolve().name
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(corpus, root, ignore=shutil.ignore_patterns(".*", "node_modules"))
    return root


def truth_of(work, root):
    tools, out = work.folder / "component-compilers", work.folder / f"{root.name}.json.gz"
    if not tools.exists():
        run("npm", "install", "--silent", "--ignore-scripts", "--prefix", tools, *_TOOLS)
    env = os.environ | {"NODE_PATH": str(tools / "node_modules")}
    run("node", HERE / "oracles/truth_ts.cjs", root, out, "--components", env=env)
    truth = score.Truth(out)
    truth.calls = {
        pair: line
        for pair, line in truth.calls.items()
        if truth.defs[pair[0]].file in truth.raw["scripts"]
    }
    return truth


def edges_in_scripts(work, root, scripts):
    out = work.folder / f"{root.name}.csv"
    run(GRAPHY, "eat", root, "--ring", "none", env=work.env)
    run(GRAPHY, "estate", "--repo", root, "--sql", _CALLS, "--raw", "--out", out, env=work.env)
    with out.open(newline="", encoding="utf-8") as stream:
        return {
            (row["file"], int(row["caller"]), row["callee_file"], int(row["callee"]))
            for row in csv.DictReader(stream)
            if any(a <= int(row["line"]) <= b for a, b in scripts.get(row["file"], ()))
        }


def measure(work, corpus, samples):
    root = copy_of(work, corpus)
    truth = truth_of(work, root)
    verdicts, _ = score.judge(truth, edges_in_scripts(work, root, truth.raw["scripts"]))
    result = score.tally(truth, verdicts)
    for title, pairs in (("false", result.false), ("missed", result.missed)):
        for caller, callee in sorted(random.Random(0).sample(pairs, min(samples, len(pairs)))):
            print(f"    {title}: {truth.show(caller)} -> {truth.show(callee)}")
            print(f"        {quote(truth, root, caller, callee)}")
    figures = f"{100 * result.precision:.1f} / {100 * result.recall:.1f}"
    counts = (len(truth.raw["scripts"]), len(truth.calls))
    errors = (len(result.false), len(result.missed), result.unjudged.total())
    return [root.name, *map(str, counts), figures, *map(str, errors)]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "corpora",
        nargs="*",
        help=f"npm packages that ship src/, or folders; {PINNED[0]} by default",
    )
    parser.add_argument(
        "--samples", type=int, default=0, metavar="N", help="show N false and N missed pairs"
    )
    add_work_option(parser)
    arguments = parser.parse_args()
    work = Work(arguments.work)
    rows = [measure(work, corpus, arguments.samples) for corpus in arguments.corpora or PINNED]
    header = ["corpus", "components", "true pairs", "precision / recall"]
    header += ["false", "missed", "unjudged"]
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
