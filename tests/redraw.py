"""Draws docs/pillars.svg, which is graphy's picture of itself.

python tests/redraw.py
"""

import shutil
import tempfile
from pathlib import Path

import graphy

CHECKOUT = Path(__file__).parent.parent
PICTURE = CHECKOUT / "docs/pillars.svg"


def drawn():
    """From a copy of the source, so that nothing else in the checkout or machine has a say."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "graphy")
        for name in ("engine", "producers", "resolvers"):
            shutil.copytree(
                CHECKOUT / name, root / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        shutil.copy(CHECKOUT / "pyproject.toml", root)
        graphy.eat(root, ring="none")
        return graphy.open(root).draw(format="svg").text


if __name__ == "__main__":
    PICTURE.write_bytes(drawn().encode())
