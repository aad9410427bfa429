"""How often `explore`, asked a commit's subject, shows the code that the commit changed.

python tests/bench/retrieval.py CLONE [CLONE ...] [--commits N] [--semantic]
"""

import argparse
import ast
import contextlib
import io
import math
import os
import re
import subprocess
import tarfile
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from corpora import Work, add_work_option, run
from measure import show

import graphy
from graphy.features.explore.tokens import count

BUDGET = 2000
_NOT_PRODUCT = re.compile(r"(^|/)(tests?|docs?|examples?|scripts)/|(^|/)(test_|conftest|setup\.py)")


class Function(NamedTuple):
    file: str
    first: int
    last: int


class Case(NamedTuple):
    query: str
    root: Path  # the project as it was before the commit
    answers: list[Function]


def functions_of(file, text):
    """The outermost functions and methods, by name, each with its syntax tree as text."""
    found, pending = {}, [("", node) for node in ast.parse(text).body]
    for owner, node in pending:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found[owner + node.name] = Function(file, node.lineno, node.end_lineno), ast.dump(node)
        elif isinstance(node, ast.ClassDef):
            pending += [(f"{owner}{node.name}.", member) for member in node.body]
    return found


def changed_functions(clone, commit):
    changed = []
    for file in run(
        "git", "diff", "-z", "--name-only", "--diff-filter=M", f"{commit}~", commit, cwd=clone
    ).split("\0"):
        if file.endswith(".py") and not _NOT_PRODUCT.search(file):
            old, new = (
                functions_of(file, run("git", "show", f"{at}:{file}", cwd=clone))
                for at in (f"{commit}~", commit)
            )
            changed += [
                place
                for name, (place, tree) in old.items()
                if name not in new or new[name][1] != tree
            ]
    return changed


def snapshot(work, clone, commit):
    root = work.folder / "retrieval" / commit
    if not (root / ".graphy/manifest.json").exists():
        command = ["git", "archive", f"{commit}~", "*.py"]
        data = subprocess.run(
            command, cwd=clone, stdin=subprocess.DEVNULL, capture_output=True, timeout=600
        ).stdout
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            archive.extractall(root, filter="data")
        graphy.eat(root, ring="none")
    return root


def cases_of(work, clone, most):
    """The newest commits with a subject of three words or more and one to five functions."""
    cases = []
    for line in run(
        "git", "log", "--no-merges", "--min-parents=1", "--format=%H %s", cwd=clone
    ).splitlines():
        commit, _, subject = line.partition(" ")
        query = re.sub(r"\(?#\d+\)?", "", subject).strip()
        with contextlib.suppress(SyntaxError):
            if (
                len(query.split()) >= 3
                and 1 <= len(answers := changed_functions(clone, commit)) <= 5
            ):
                cases.append(Case(query, snapshot(work, clone, commit), answers))
        if len(cases) == most:
            break
    return cases


def words_of(text):
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", text)]


def plain_bm25(case, with_tests):
    """Okapi BM25 over each function's split identifiers.

    The best go in whole and numbered, while they fit.
    """
    texts = {}
    for path in sorted(case.root.rglob("*.py")):
        file, text = path.relative_to(case.root).as_posix(), path.read_text("utf-8")
        lines = text.split("\n")
        for function, _ in (
            functions_of(file, text).values() if with_tests or not _NOT_PRODUCT.search(file) else ()
        ):
            texts[function] = lines[function.first - 1 : function.last]
    held = {function: Counter(words_of("\n".join(lines))) for function, lines in texts.items()}
    usual, scores = mean(words.total() for words in held.values()), Counter()
    for word in set(words_of(case.query)):
        holders = [function for function, words in held.items() if word in words]
        rarity = math.log(1 + (len(held) - len(holders) + 0.5) / (len(holders) + 0.5))
        for function in holders:
            times, length = held[function][word], held[function].total()
            scores[function] += (
                rarity * times * 2.2 / (times + 1.2 * (0.25 + 0.75 * length / usual))
            )
    shown, left = [], BUDGET
    for function in sorted(scores, key=lambda function: (-scores[function], function))[:100]:
        numbered = "".join(
            f"{number} {line}\n" for number, line in enumerate(texts[function], function.first)
        )
        if (cost := count(f"{function.file}:{function.first}\n{numbered}\n")) <= left:
            shown.append(function)
            left -= cost
    whole = [answer in shown for answer in case.answers]
    return whole, whole


def explored(estate, case, **options):
    """For each answer: whether the reply has its whole source, and whether at least its name."""
    rows = estate.explore(case.query, tokens=BUDGET, **options).rows
    whole, named = [], []
    for file, first, last in case.answers:
        here = [row for row in rows if row["file"] == file]
        whole.append(
            any(
                "source" in row and row["line"] <= first and last <= row["end_line"] for row in here
            )
        )
        lines = [line for row in here for line in (row["line"], *row.get("names", {}).values())]
        named.append(whole[-1] or first in lines)
    return whole, named


def figures(outcomes):
    wholes, nameds = zip(*outcomes, strict=True)
    return [
        f"{100 * mean(map(share, each)):.0f}%" for each in (wholes, nameds) for share in (any, mean)
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "clones",
        nargs="+",
        type=Path,
        metavar="CLONE",
        help="a Python project's git repo, with history",
    )
    parser.add_argument("--commits", type=int, default=150)
    parser.add_argument("--semantic", action="store_true", help="measure with embeddings too")
    add_work_option(parser)
    arguments = parser.parse_args()
    work = Work(arguments.work)
    os.environ["GRAPHY_HOME"] = str(work.cache)
    methods = {
        "plain BM25": lambda case: plain_bm25(case, with_tests=True),
        "plain BM25, product code only": lambda case: plain_bm25(case, with_tests=False),
        "explore": lambda case: explored(graphy.open(case.root), case),
    }
    if arguments.semantic:
        methods["explore --semantic"] = lambda case: explored(
            graphy.open(case.root), case, semantic=True
        )
    for clone in arguments.clones:
        cases, head = (
            cases_of(work, clone, arguments.commits),
            run("git", "rev-parse", "--short", "HEAD", cwd=clone),
        )
        header = [
            f"{len(cases)} commits up to {head.strip()}",
            "whole: any",
            "whole: share",
            "named: any",
            "named: share",
        ]
        with contextlib.redirect_stderr(io.StringIO()):
            show(
                header,
                [
                    [name, *figures([method(case) for case in cases])]
                    for name, method in methods.items()
                ],
            )


if __name__ == "__main__":
    main()
