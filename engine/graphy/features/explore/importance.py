"""How much each of the repo's definitions matters when nothing has been asked: who uses it, and how large it is."""

from __future__ import annotations

from graphy.store import tables
from graphy.store.generation import Generation
from graphy_resolvers.binding.layout import OWN

_TEST_USER, _REEXPORT, _MEMBER = 0.3, 2.0, 0.4  # beside one file of product code that uses it
_OF_KIND = {"class": 1.0, "func": 1.0, "method": 0.7, "interface": 0.7, "var": 0.4, "module": 0.0}


def importance(generation: Generation) -> dict[str, float]:
    """Every own node but the modules, the most important first."""
    import polars as pl

    blobs = [
        part["blobs"] for part in generation.manifest["parts"].values() if part["origin"] == OWN
    ]
    if not blobs:
        return {}

    def read(table: str, *columns: str) -> pl.DataFrame:
        return pl.concat(
            pl.DataFrame(tables.read(generation.home, each[table], columns)) for each in blobs
        )

    nodes = read("nodes", "id", "kind", "name", "file", "line", "end_line", "is_test")
    adj = read("adj", "src", "dst", "edge_type", "file", "attrs")
    is_reexport = pl.col("attrs").str.contains('"reexport"', literal=True)
    users = (
        adj.filter(
            (pl.col("edge_type") != "contains") & ((pl.col("edge_type") != "imports") | is_reexport)
        )
        .join(nodes.group_by("file").agg(pl.col("is_test").first()), on="file")
        .with_columns(
            weight=pl.when("is_test")
            .then(_TEST_USER)
            .when(is_reexport)
            .then(_REEXPORT)
            .otherwise(1.0)
        )
        .group_by("dst", "file")
        .agg(pl.col("weight").max())
        .group_by(id="dst")
        .agg(users=pl.col("weight").sum().round(3))  # the order of a float sum is not fixed
    )
    through_members = (
        adj.filter(pl.col("edge_type") == "contains")
        .join(users, left_on="dst", right_on="id")
        .group_by(id="src")
        .agg(members=pl.col("users").sum().round(3))
    )
    used = pl.col("users").fill_null(0) + _MEMBER * pl.col("members").fill_null(0) + 0.2
    size = (pl.col("end_line") - pl.col("line") + 3).log()
    score = (
        used.sqrt()
        * size
        * pl.col("kind").replace_strict(_OF_KIND, default=0.5, return_dtype=pl.Float64)
    )
    score *= pl.when(pl.col("name").str.starts_with("_")).then(0.4).otherwise(1.0)
    scored = (
        nodes.filter(pl.col("kind") != "module")
        .join(users, on="id", how="left")
        .join(through_members, on="id", how="left")
        .select("id", score=score * pl.when("is_test").then(0.05).otherwise(1.0))
        .sort("score", "id", descending=[True, False])
    )
    return dict(zip(scored["id"], scored["score"], strict=True))
