"""Records what the installed graphy promises, for `test_releases.py` to hold later versions to.

    python tests/record_release.py NAME

writes its public surface, and a file of each format that it stores, to `tests/formats/NAME/`.
"""

import argparse
import json
import tempfile
from pathlib import Path

import pytest

from conftest import isolate
from released import stores, surface
from support import CHECKOUT


def main():
    parser = argparse.ArgumentParser(description="Records what the installed graphy promises.")
    parser.add_argument("name", help="the release's version or commit")
    folder = CHECKOUT.resolve() / "tests/formats" / parser.parse_args().name
    if folder.exists():
        parser.error(f"{folder} exists, and a release's record never changes")
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        scratch = Path(name).resolve()
        isolate(patch, scratch / "asking")
        found = surface.measure(scratch / "asking")
        isolate(patch, scratch / "storing")
        stores.write(scratch / "storing", folder)
    lines = [f"{json.dumps(subject)}: {json.dumps(facts)}" for subject, facts in found.items()]
    (folder / "surface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    print(f"wrote {folder}: {sum(map(len, found.values())):,} facts about {len(found)} subjects")


if __name__ == "__main__":
    main()
