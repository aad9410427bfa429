"""Edits a real project at random. After each update, the shards must equal a cold build's.

python tests/bench/drift.py [--edits N] [--seed N]
"""

import argparse
import json
import os
import re
import shutil
import sys
from random import Random
from statistics import median

from corpora import HERE, Work, add_work_option

import graphy

_DEFINITION = r"\b(?:def|class|function|interface) (\w+)"
_CLASS = r"\bclass (\w+)"
_RETURN_TYPE = r"(?: -> |\): )([A-Z]\w+)"
_BASE = r"(?:\bclass \w+\(|\bextends )(\w+)"


class Editor:
    def __init__(self, root, random):
        self.root, self.random = root, random
        self.undo = []  # (path, its bytes or None), so that what went missing comes back

    def edit(self):
        edits = (
            self.rename,
            self.delete,
            self.move,
            self.restore,
            self.shadow,
            self.retype,
            self.rebase,
            self.tsconfig,
        )
        chosen = self.random.choice(edits)
        chosen()
        return chosen.__name__

    def _sources(self):
        return sorted(
            path
            for path in self.root.rglob("*")
            if path.suffix in (".py", ".ts") and ".graphy" not in path.parts
        )

    def _write(self, path, data):
        self.undo.append((path, path.read_bytes() if path.exists() else None))
        path.unlink() if data is None else path.write_bytes(data)

    def _replace(self, pattern, replacement):
        texts = {path: path.read_text("utf-8") for path in self._sources()}
        path, match = self.random.choice(
            [(p, m) for p, text in texts.items() for m in re.finditer(pattern, text)]
        )
        text = texts[path]
        self._write(
            path,
            (text[: match.start(1)] + replacement(match[1], text) + text[match.end(1) :]).encode(),
        )

    def _other_class(self, name, text):
        return self.random.choice(
            re.findall(_CLASS, text) + re.findall(_RETURN_TYPE, text) + ["Missing"]
        )

    def rename(self):
        self._replace(_DEFINITION, lambda name, text: f"{name}_renamed")

    def retype(self):
        self._replace(_RETURN_TYPE, self._other_class)

    def rebase(self):
        self._replace(_BASE, self._other_class)

    def delete(self):
        self._write(self.random.choice(self._sources()), None)

    def move(self):
        source, beside = self.random.sample(self._sources(), 2)
        data = source.read_bytes()
        self._write(source, None)
        self._write(beside.with_name(source.name), data)

    def restore(self):
        for path, data in reversed(self.undo[-4:]):
            path.unlink(missing_ok=True) if data is None else path.write_bytes(data)
        del self.undo[-4:]

    def shadow(self):
        self._write(
            self.root / "src" / f"{self.random.choice(('click', 'json', 'typing', 'jinja2'))}.py",
            b"def echo(): ...\n",
        )

    def tsconfig(self):
        paths = {"rxjs": [self.random.choice(("rxjs/src/index.ts", "rxjs/src/operators/index.ts"))]}
        self._write(
            self.root / "tsconfig.json",
            json.dumps({"compilerOptions": {"baseUrl": ".", "paths": paths}}).encode(),
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--edits", type=int, default=80)
    parser.add_argument("--seed", type=int, default=0)
    add_work_option(parser)
    arguments = parser.parse_args()
    work = Work(arguments.work)
    os.environ["GRAPHY_HOME"] = str(work.cache)
    os.environ["GRAPHY_CACHE_MB"] = "0"  # or the cold build would start from the updated estate
    site_packages = work.site_packages(
        "flask-3.1.2", (HERE / "deps/flask-3.1.2.txt").read_text().split()
    )
    root = work.copy(work.source("flask-3.1.2"), "drift")
    work.copy(work.source("rxjs-7.8.2", from_npm=True), "drift/rxjs", only=("src", "package.json"))
    (root / "use.ts").write_text('import { map, merge } from "rxjs";\nmerge(map((x) => x));\n')
    files = sum(graphy.eat(root, site_packages=site_packages).files.values())
    editor, rebound, cold = (
        Editor(root, Random(arguments.seed)),
        [],
        work.folder / "copies/drift-cold",
    )
    for number in range(1, arguments.edits + 1):
        kind, updated = editor.edit(), graphy.eat(root)
        rebound.append(len(updated.rebound))
        shutil.rmtree(cold, ignore_errors=True)
        shutil.copytree(root, cold, ignore=shutil.ignore_patterns(".graphy"))
        # A generation's name is a hash of the bytes of its shards.
        if graphy.eat(cold, site_packages=site_packages).generation != updated.generation:
            sys.exit(f"edit {number} ({kind}) made {root} differ from its cold build in {cold}")
    print(f"{arguments.edits} edits to {files} files: each update equals a cold build.")
    print(f"Files bound again: median {median(rebound):.0f}, most {max(rebound)}.")


if __name__ == "__main__":
    main()
