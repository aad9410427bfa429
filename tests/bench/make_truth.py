"""Asks a type checker for a project's call graph, and saves it in truth/ for accuracy.py.

python tests/bench/make_truth.py NAME-VERSION [--npm] [--main FOLDER]

A Python project needs its pinned dependencies in deps/NAME-VERSION.txt, and this script on Python
3.12 or later. A Go, Java, Rust or C# project needs an entry in corpora.toml, and the tools that
README.md lists.
"""

import argparse
import os
import sys

import compilers
from corpora import COMPILED, HERE, Work, add_work_option, run

CHECKERS = {"python": ["ty==1.5.0"], "typescript": ["typescript@5.9.3", "@types/node@20.19.43"]}


def of_python(work, corpus, out, main, within):
    root, venv = work.copy(work.source(corpus), corpus), work.folder / "checked" / corpus
    run(sys.executable, "-m", "venv", "--clear", venv)
    run(venv / "bin/pip", "install", "-e", root, "-r", HERE / "deps" / f"{corpus}.txt")
    checker = work.site_packages("checker", CHECKERS["python"]) / "bin"
    env = os.environ | {"PATH": f"{checker}{os.pathsep}{os.environ['PATH']}"}
    oracle = HERE / "oracles/truth_py.py"
    return run(
        sys.executable,
        oracle,
        root,
        out,
        "--venv",
        venv,
        "--main",
        main,
        "--within",
        within,
        env=env,
    )


def of_typescript(work, corpus, out):
    tools = work.folder / "compiler"
    run(
        "npm", "install", "--silent", "--ignore-scripts", "--prefix", tools, *CHECKERS["typescript"]
    )
    env = os.environ | {"NODE_PATH": str(tools / "node_modules")}
    return run(
        "node",
        HERE / "oracles/truth_ts.cjs",
        work.copy(work.source(corpus, from_npm=True), corpus),
        out,
        env=env,
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", metavar="NAME-VERSION")
    parser.add_argument(
        "--npm", action="store_true", help="a TypeScript package that ships its src/"
    )
    parser.add_argument(
        "--main", help="the main package's folder, such as src/flask/; NAME/ by default"
    )
    parser.add_argument("--within", default="", help="ask about this folder only")
    add_work_option(parser)
    arguments = parser.parse_args()
    work, corpus = Work(arguments.work), arguments.corpus
    out = HERE / "truth" / f"{corpus}.json.gz"
    main_folder = arguments.main or f"{corpus.rsplit('-', 1)[0]}/"
    if corpus in COMPILED:
        print(compilers.save_truth(work, corpus, out))
    elif arguments.npm:
        print(of_typescript(work, corpus, out))
    else:
        print(of_python(work, corpus, out, main_folder, arguments.within))


if __name__ == "__main__":
    main()
