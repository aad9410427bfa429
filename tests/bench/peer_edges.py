"""Reads codegraph's call edges from the index that it leaves in a project."""

import sqlite3
from contextlib import closing

from corpora import run

_EDGES = """
    SELECT s.file_path, iif(s.kind = 'file', 0, s.start_line), t.file_path,
           iif(t.kind = 'file', 0, t.start_line)
    FROM edges e JOIN nodes s ON s.id = e.source JOIN nodes t ON t.id = e.target
    WHERE e.kind IN ('calls', 'instantiates')
"""


def codegraph(work, root):
    run(work.peer(), "init", "-y", ".", cwd=root, env=work.env)
    with closing(sqlite3.connect(root / ".codegraph/codegraph.db")) as index:
        return set(index.execute(_EDGES))
