"""The producer for plain scripts, of which those that import Angular may hold components."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers.syntax.text import decode, source_text
from graphy_producers.typescript import produce as plain


def produce(data: bytes, path: str) -> f.Facts:
    if path.endswith(".ts") and not path.endswith(".d.ts") and "@angular/core" in decode(data):
        from graphy_producers.typescript.components import angular_files

        return angular_files.produce_script(source_text(data, may_be_minified=True))
    return plain.produce(data, path)
