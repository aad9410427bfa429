"""Scores graphy's call edges against type checkers, on real projects.

python tests/bench/accuracy.py [CORPUS...] [--samples N]
"""

import argparse
import random

import score
from corpora import GRAPHY, HERE, Work, add_work_option, run

PEERS = ("codegraph 1.6.1", "graphify 0.9", "code-review-graph 2.3.9", "graphyos 0.2.8")
# Precision / recall in percent, recorded with this scorer on these corpora.
RECORDED = {
    "httpx-0.28.1": ("85 / 47", "99 / 27", "96 / 29", "100 / 20"),
    "flask-3.1.2": ("76 / 62", "99 / 33", "92 / 34", "93 / 18"),
    "django-5.2.7": ("88 / 82", "99 / 82", "98 / 71", "98 / 73"),
    "rxjs-7.8.2": ("99 / 79", "94 / 51", "98 / 65", "100 / 34"),
    "zod-4.1.11": ("93 / 37", "99 / 26", "91 / 29", "100 / 12"),
}
_ONLY = {"django-5.2.7": ("django", "pyproject.toml")}
_TSCONFIG = {"compilerOptions": {"moduleResolution": "bundler", "customConditions": ["@zod/source"]}}


def eaten(work, corpus, is_python):
    """A copy of the corpus, set up as its truth was, with its estate."""
    if is_python:
        requirements = (HERE / "deps" / f"{corpus}.txt").read_text().split()
        root = work.copy(work.source(corpus), corpus, _ONLY.get(corpus))
        run(GRAPHY, "eat", root, "--site-packages", work.site_packages(corpus, requirements), env=work.env)
    else:
        root = work.copy(
            work.source(corpus, from_npm=True), corpus, ("src", "package.json"), {"tsconfig.json": _TSCONFIG}
        )
        run(GRAPHY, "eat", root, env=work.env)
    return root


def measure(work, corpus, samples):
    truth = score.Truth(HERE / "truth" / f"{corpus}.json.gz")
    root, edges = eaten(work, corpus, truth.raw["language"] == "python"), work.folder / f"{corpus}.csv"
    run(GRAPHY, "estate", "--repo", root, "--file", HERE / "edges.sql", "--out", edges, env=work.env)
    verdicts, _ = score.judge(truth, score.read_edges(edges))
    result = score.tally(truth, verdicts)
    for title, pairs in (("false", result.false), ("missed", result.missed)):
        for caller, callee in sorted(random.Random(0).sample(pairs, min(samples, len(pairs)))):
            print(f"    {title}: {truth.show(caller)} -> {truth.show(callee)}")
    figures = f"{100 * result.precision:.1f} / {100 * result.recall:.1f}"
    return [corpus, f"{len(truth.calls):,}", figures, f"{len(result.false):,}", f"{result.unjudged.total():,}"]


def main():
    known = sorted(path.name.removesuffix(".json.gz") for path in (HERE / "truth").iterdir())
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--samples", type=int, default=0, metavar="N", help="show N false and N missed pairs")
    add_work_option(parser)
    arguments = parser.parse_args()
    if unknown := set(arguments.corpora) - set(known):
        parser.error(f"no truth for {', '.join(sorted(unknown))}")
    work = Work(arguments.work)
    header = ["corpus", "true pairs", "graphy", "false", "unjudged", *PEERS]
    rows = [
        [*measure(work, corpus, arguments.samples), *RECORDED.get(corpus, [""] * len(PEERS))]
        for corpus in arguments.corpora or known
    ]
    print("Precision / recall in percent. graphy's are from this run, and the peers' are recorded.\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
