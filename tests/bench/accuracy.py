"""Scores graphy's call edges against type checkers and compilers, on real projects.

python tests/bench/accuracy.py [CORPUS...] [--samples N] [--peer] [--merge-overloads]
"""

import argparse
import random
import re

import peer_edges
import score
from corpora import COMPILED, GRAPHY, HERE, Work, add_work_option, run

PEERS = ("codegraph 1.6.1", "graphify 0.9", "code-review-graph 2.3.9", "graphyos 0.2.8")
# Precision / recall in percent, recorded with this scorer on these corpora.
RECORDED = {
    "httpx-0.28.1": ("85 / 47", "99 / 27", "96 / 29", "100 / 20"),
    "flask-3.1.2": ("76 / 62", "99 / 33", "92 / 34", "93 / 18"),
    "django-5.2.7": ("88 / 82", "99 / 82", "98 / 71", "98 / 73"),
    "rxjs-7.8.2": ("99 / 79", "94 / 51", "98 / 65", "100 / 34"),
    "zod-4.1.11": ("93 / 37", "99 / 26", "91 / 29", "100 / 12"),
    "restic-0.18.0": ("83.6 / 74.5",),
    "go-git-5.14.0": ("90.7 / 70.2",),
    "jsoup-1.15.3": ("79.5 / 59.9",),
    "junit5-5.10.3": ("72.6 / 66.0",),
    "gson-2.10.1": ("85.6 / 76.5",),
    "mercurial-7.0.1": ("78.4 / 76.3",),
    "clap_builder-4.5.23": ("82.9 / 71.4",),
    "rustls-0.23.26": ("69.5 / 63.9",),
    "pythonnet-3.0.5": ("84.9 / 72.2",),
    "com.neuecc.unirx-7.1.0": ("54.8 / 36.0",),
    "protobuf-3.21.12": ("75.8 / 62.1",),
}
RECORDED_MERGED = {
    "jsoup-1.15.3": ("95.4 / 73.0",),
    "junit5-5.10.3": ("89.3 / 80.8",),
    "gson-2.10.1": ("94.1 / 84.7",),
    "pythonnet-3.0.5": ("91.4 / 78.2",),
    "com.neuecc.unirx-7.1.0": ("64.3 / 42.0",),
    "protobuf-3.21.12": ("82.6 / 68.0",),
}
_ONLY = {"django-5.2.7": ("django", "pyproject.toml")}
_TSCONFIG = {
    "compilerOptions": {"moduleResolution": "bundler", "customConditions": ["@zod/source"]}
}


class MergedOverloads(score.Truth):
    """A Java or C# truth in which a type's methods of one name are one callee."""

    def __init__(self, path):
        super().__init__(path)
        first = {}
        self._merged = [first.setdefault((d.parent, d.name), i) for i, d in enumerate(self.defs)]
        self.calls = {
            (caller, self._merged[callee]): line for (caller, callee), line in self.calls.items()
        }

    def as_callee(self, i):
        return self._merged[super().as_callee(i)]

    def verdict(self, source, target):
        if (self.as_caller(source), self.as_callee(target)) in self.calls:
            return "true"
        return super().verdict(source, target)


def copy_of(work, corpus, language, name):
    """A copy of the corpus, set up as its truth was."""
    if corpus in COMPILED:
        return work.project(corpus, name)
    if language == "python":
        return work.copy(work.source(corpus), name, _ONLY.get(corpus))
    return work.copy(
        work.source(corpus, from_npm=True),
        name,
        ("src", "package.json"),
        {"tsconfig.json": _TSCONFIG},
    )


def eaten(work, corpus, language):
    root, ring = copy_of(work, corpus, language, corpus), []
    if language == "python":
        ring = [
            "--site-packages",
            work.site_packages(corpus, (HERE / "deps" / f"{corpus}.txt").read_text().split()),
        ]
    run(GRAPHY, "eat", root, *ring, env=work.env)
    return root


def graphy_edges(work, root):
    edges = work.folder / f"{root.name}.csv"
    run(
        GRAPHY, "estate", "--repo", root, "--file", HERE / "edges.sql", "--out", edges, env=work.env
    )
    return score.read_edges(edges)


def quote(truth, root, caller, callee):
    """The line of the call; for a false pair, the first line where the caller uses that name."""
    source = truth.defs[caller]
    lines = (root / source.file).read_text("utf-8", "replace").split("\n")
    first, last = (source.line, source.spans[-1][2]) if source.spans else (1, len(lines))
    name = re.compile(rf"\b{re.escape(truth.defs[callee].name)}\b")
    uses = (n for n in (*range(first + 1, last + 1), first) if name.search(lines[n - 1]))
    line = truth.calls.get((caller, callee)) or next(uses, first)
    return f"{line}: {lines[line - 1].strip()[:140]}"


def measure(work, corpus, arguments):
    path = HERE / "truth" / f"{corpus}.json.gz"
    truth = score.Truth(path)
    language = truth.raw["language"]
    if arguments.merge_overloads and language in ("java", "csharp"):
        truth = MergedOverloads(path)
    if arguments.peer:
        root = copy_of(work, corpus, language, f"peer/{corpus}")
        edges = peer_edges.codegraph(work, root)
    else:
        root = eaten(work, corpus, language)
        edges = graphy_edges(work, root)
    verdicts, _ = score.judge(truth, edges)
    result = score.tally(truth, verdicts)
    held_out = COMPILED.get(corpus, {}).get("held_out")
    samples = (
        0 if held_out and not arguments.corpora else arguments.samples
    )  # shown only when asked for by name
    for title, pairs in (("false", result.false), ("missed", result.missed)):
        for caller, callee in sorted(random.Random(0).sample(pairs, min(samples, len(pairs)))):
            print(f"    {title}: {truth.show(caller)} -> {truth.show(callee)}")
            print(f"        {quote(truth, root, caller, callee)}")
    figures = f"{100 * result.precision:.1f} / {100 * result.recall:.1f}"
    label = f"{corpus} (held out)" if held_out else corpus
    return [
        label,
        f"{len(truth.calls):,}",
        figures,
        f"{len(result.false):,}",
        f"{result.unjudged.total():,}",
    ]


def main():
    known = sorted(path.name.removesuffix(".json.gz") for path in (HERE / "truth").iterdir())
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "corpora", nargs="*", metavar="CORPUS", help=f"any of {', '.join(known)}; all by default"
    )
    parser.add_argument(
        "--samples", type=int, default=0, metavar="N", help="show N false and N missed pairs"
    )
    parser.add_argument(
        "--peer", action="store_true", help=f"run and score {PEERS[0]} in place of graphy"
    )
    parser.add_argument(
        "--merge-overloads", action="store_true", help="accept any overload of a Java or C# callee"
    )
    add_work_option(parser)
    arguments = parser.parse_args()
    if unknown := set(arguments.corpora) - set(known):
        parser.error(f"no truth for {', '.join(sorted(unknown))}")
    work, corpora = Work(arguments.work), arguments.corpora or known
    recorded = (
        {} if arguments.peer else RECORDED | (RECORDED_MERGED if arguments.merge_overloads else {})
    )
    peers = PEERS[: max(len(recorded.get(corpus, ())) for corpus in corpora)]
    header = [
        "corpus",
        "true pairs",
        PEERS[0] if arguments.peer else "graphy",
        "false",
        "unjudged",
        *peers,
    ]
    rows = [[*measure(work, corpus, arguments), *recorded.get(corpus, ())] for corpus in corpora]
    print(
        "Precision / recall in percent, "
        f"from this run.{' The peers are as recorded.' if peers else ''}\n"
    )
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row + [''] * (len(header) - len(row)))} |")


if __name__ == "__main__":
    main()
