"""Compares `check --import-linter` with import-linter, before and after planting imports.

    python tests/bench/contracts.py CHECKOUT PATH-OF-lint-imports [--rounds N] [--seed N]

It works in a copy. Each round adds three imports between modules drawn at random, and compares
the verdict on each contract and the pairs of packages that are named as at fault.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import graphy
from graphy.build.disk import Disk
from graphy.features.check import linter_settings

_PLANTED_A_ROUND = 3


def compare(root: Path, linter: str) -> str:
    graphy.eat(root, ring="none")
    rows = graphy.open(root).check(import_linter=True, limit=0).rows
    environment = os.environ | {"PYTHONPATH": str(root / "src"), "COLUMNS": "500"}
    report = subprocess.run(
        [linter, "--no-cache"], cwd=root, env=environment, stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300, check=False,
    ).stdout  # fmt: skip
    verdicts = re.findall(r"^(.+) (KEPT|BROKEN)\b", report, re.MULTILINE)
    if not verdicts:
        return f"import-linter gave no verdict: {report.strip()[-300:]}"
    theirs = {name for name, verdict in verdicts if verdict == "BROKEN"}
    their_pairs = set(re.findall(r"(\S+) is not allowed to import (\S+):", report))
    changes = "\n".join(row["change"] for row in rows)
    our_pairs = set(re.findall(r"(\S+) must not import (\S+)", changes))
    differences = [*(theirs ^ {row["rule"] for row in rows}), *(their_pairs ^ our_pairs)]
    counts = f"{len(verdicts)} contracts, {len(theirs)} broken, {len(their_pairs)} pairs"
    return f"{counts}; differences: {differences or None}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("linter")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    chance = random.Random(given.seed)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(given.checkout, Path(folder, "copy"), symlinks=True))
        print("as it is:", compare(root, given.linter))
        shared = linter_settings.contracts(Disk(root, {}), None)[0].shared
        packages = shared.names("root_packages") or shared.names("root_package")
        query = "SELECT dotted, file, corpus FROM nodes WHERE kind = 'module' ORDER BY file"
        modules = [
            row
            for row in graphy.open(root).sql(query).rows
            if row["corpus"] in packages and row["file"].endswith(".py")
            if all(map(str.isidentifier, row["dotted"].split(".")))
        ]
        for number in range(1, given.rounds + 1):
            before = {}
            for importer in chance.sample(modules, _PLANTED_A_ROUND):
                path = root / importer["file"]
                before[path] = path.read_text()
                path.write_text(f"{before[path]}\nimport {chance.choice(modules)['dotted']}\n")
            print(f"round {number}:", compare(root, given.linter))
            for path, text in before.items():
                path.write_text(text)


if __name__ == "__main__":
    main()
