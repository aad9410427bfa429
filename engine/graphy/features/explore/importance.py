"""How much each of the repo's definitions matters when nothing has been asked.

It grows with the square root of the number of files that use it, and the logarithm of its length.
So a function that nine files use matters about three times as much as one that a single file uses.
"""

from __future__ import annotations

from graphy.store import tables
from graphy.store.generation import Generation

# What a use counts, where one in a file of product code counts 1.
_USE_IN_TEST, _REEXPORT, _USE_OF_MEMBER = 0.3, 2.0, 0.4
_UNUSED = 0.2  # so that what nothing uses is still ordered by size
_PRIVATE, _TEST = 0.4, 0.05  # factors of the whole score
_OF_KIND = {"class": 1.0, "func": 1.0, "method": 0.7, "interface": 0.7, "var": 0.4, "module": 0.0}


def importance(generation: Generation) -> dict[str, float]:
    """Every own node but the modules, the most important first."""
    import polars as pl

    if not generation.own_blobs("nodes"):
        return {}

    def read(table: str, *columns: str) -> pl.DataFrame:
        blobs = generation.own_blobs(table)
        shards = (tables.read(generation.home, blob, columns) for blob in blobs)
        return pl.concat(map(pl.DataFrame, shards))

    nodes = read("nodes", "id", "kind", "name", "file", "line", "end_line", "is_test")
    adj = read("adj", "src", "dst", "edge_type", "file", "attrs")
    is_reexport = pl.col("attrs").str.contains('"reexport"', literal=True)
    edge_type = pl.col("edge_type")
    is_use = (edge_type != "contains") & ((edge_type != "imports") | is_reexport)
    weight = pl.when("is_test").then(_USE_IN_TEST).when(is_reexport).then(_REEXPORT).otherwise(1.0)
    users = (
        adj.filter(is_use)
        .join(nodes.group_by("file").agg(pl.col("is_test").first()), on="file")
        .with_columns(weight=weight)
        .group_by("dst", "file")
        .agg(pl.col("weight").max())
        .group_by(id="dst")
        .agg(users=pl.col("weight").sum().round(3))  # the order of a float sum is not fixed
    )
    through_members = (
        adj.filter(edge_type == "contains")
        .join(users, left_on="dst", right_on="id")
        .group_by(id="src")
        .agg(members=pl.col("users").sum().round(3))
    )
    used = pl.col("users").fill_null(0) + _USE_OF_MEMBER * pl.col("members").fill_null(0) + _UNUSED
    size = (pl.col("end_line") - pl.col("line") + 3).log()
    of_kind = pl.col("kind").replace_strict(_OF_KIND, default=0.5, return_dtype=pl.Float64)
    score = used.sqrt() * size * of_kind
    score *= pl.when(pl.col("name").str.starts_with("_")).then(_PRIVATE).otherwise(1.0)
    score *= pl.when("is_test").then(_TEST).otherwise(1.0)
    scored = (
        nodes.filter(pl.col("kind") != "module")
        .join(users, on="id", how="left")
        .join(through_members, on="id", how="left")
        .select("id", score=score)
        .sort("score", "id", descending=[True, False])
    )
    return dict(zip(scored["id"], scored["score"], strict=True))
