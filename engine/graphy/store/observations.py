"""What `observe` recorded of test runs: one Parquet file, which outlives the generations."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.store.home import Home, read_file, replace

FORMAT = 1
LINKS = """
    SELECT src, dst, 'executes' AS link_type, json_object('test', test) AS attrs
    FROM {} WHERE executed
"""


class _Row(NamedTuple):
    test: str
    src: str
    dst: str
    digest: str
    executed: bool


class Run(NamedTuple):
    """What one test did."""

    src: str  # the id of its function
    executed: set[str]
    digests: dict[str, str]  # of all the code that decided its course, as it then was


class Observations(NamedTuple):
    runs: dict[str, Run]  # by the test's name
    measured: set[str]  # the functions that could be seen to run
    outside: set[str]  # those that also ran outside any test, as on import


def path_of(home: Home) -> Path:
    return home.path / "observed.parquet"


def load(home: Home) -> Observations | None:
    if not os.path.lexists(path_of(home)):
        return None
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        data = pa.BufferReader(read_file(path_of(home)))
        table = pq.ParquetFile(data, page_checksum_verification=True).read()
        about = json.loads(table.schema.metadata[b"graphy"])
        if about["format"] == FORMAT:
            columns = [table[name].to_pylist() for name in _Row._fields]
            runs = _runs_of(map(_Row, *columns))
            return Observations(runs, set(about["measured"]), set(about["outside"]))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException):
        pass
    fault = "the observed runs are damaged, or from a later graphy"
    raise GraphyError("damaged", f"{fault}; run `graphy observe --forget`, and observe again")


def _runs_of(rows: Iterable[_Row]) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    for row in rows:
        if row.test not in runs:
            runs[row.test] = Run(row.src, executed=set(), digests={})
        run = runs[row.test]
        run.digests[row.dst] = row.digest
        if row.executed:
            run.executed.add(row.dst)
    return runs


def save(home: Home, observations: Observations) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = [
        _Row(test, run.src, dst, digest, executed=dst in run.executed)
        for test, run in sorted(observations.runs.items())
        for dst, digest in sorted(run.digests.items())
    ]
    about = {
        "format": FORMAT,
        "measured": sorted(observations.measured),
        "outside": sorted(observations.outside),
    }
    types = {name: pa.bool_() if name == "executed" else pa.string() for name in _Row._fields}
    schema = pa.schema(types, metadata={"graphy": json.dumps(about)})
    table = pa.table({name: [getattr(row, name) for row in rows] for name in types}, schema=schema)
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    replace(path_of(home), sink.getvalue().to_pybytes())
