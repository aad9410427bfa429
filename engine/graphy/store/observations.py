"""What `observe` recorded of test runs. It is one Parquet file that belongs to no generation, so it outlives eats."""

from __future__ import annotations

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.store.home import Home, read_file, replace

FORMAT = 1
COLUMNS = ("test", "src", "dst", "digest", "executed")
LINKS = "SELECT src, dst, 'executes' AS link_type, json_object('test', test) AS attrs FROM {} WHERE executed"


class Run(NamedTuple):
    """One test's."""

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
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(
            pa.BufferReader(read_file(path_of(home))), page_checksum_verification=True
        ).read()
        about = json.loads(table.schema.metadata[b"graphy"])
        rows = (
            zip(*(table[name].to_pylist() for name in COLUMNS), strict=True)
            if about["format"] == FORMAT
            else None
        )
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException):
        rows = None
    if rows is None:
        remedy = "run `graphy observe --forget`, and observe again"
        raise GraphyError(
            "damaged", f"the observed runs are damaged, or from a later graphy; {remedy}"
        )
    runs: dict[str, Run] = {}
    for test, src, dst, digest, executed in rows:
        run = runs.get(test) or runs.setdefault(test, Run(src, set(), {}))
        run.digests[dst] = digest
        if executed:
            run.executed.add(dst)
    return Observations(runs, set(about["measured"]), set(about["outside"]))


def save(home: Home, observations: Observations) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = defaultdict(list)
    for test, run in sorted(observations.runs.items()):
        for dst, digest in sorted(run.digests.items()):
            for name, value in zip(
                COLUMNS, (test, run.src, dst, digest, dst in run.executed), strict=True
            ):
                columns[name].append(value)
    about = {
        "format": FORMAT,
        "measured": sorted(observations.measured),
        "outside": sorted(observations.outside),
    }
    schema = pa.schema(
        [(name, pa.bool_() if name == "executed" else pa.string()) for name in COLUMNS]
    )
    table = pa.table(
        [columns[name] for name in COLUMNS],
        schema=schema.with_metadata({"graphy": json.dumps(about)}),
    )
    pq.write_table(
        table, sink := pa.BufferOutputStream(), compression="zstd", write_page_checksum=True
    )
    replace(path_of(home), sink.getvalue().to_pybytes())
