"""SQL reads the estate, and can do nothing else."""

import pytest

import graphy
import samples
from support import Repo

CONTRACT = {
    "nodes": "repo corpus id kind name dotted language origin file line end_line signature doc is_test",
    "adj": "repo corpus src dst edge_type file line col rule certainty implicit attrs src_repr dst_repr",
    "labels": "repo corpus src edge_type name text literal reason file line col",
    "links": "src dst link_type attrs",
    "files": "repo corpus origin file language sha256 status problem",
    "shards": "repo corpus ecosystem version origin root",
    "traversals": "verb seed hop node via edge_type generation",
}
REFUSED = [
    "COPY (SELECT 1) TO '{new}'",
    "COPY (SELECT 1) TO '{shard}' (USE_TMP_FILE false)",
    "WITH c AS (COPY (SELECT 1) TO '{shard}' (USE_TMP_FILE false)) SELECT 1",
    "FROM query('COPY (SELECT 1) TO ''{shard}''')",
    "FROM json_execute_serialized_sql(json_serialize_sql('SELECT 1'))",
    "SELECT (SELECT count(*) FROM system.main.READ_TEXT('{private}'))",
    "SELECT 1; COPY (SELECT 1) TO '{new}'",
    "EXPLAIN ANALYZE COPY (SELECT 1) TO '{shard}'",
    "EXPORT DATABASE '{new}'",
    "ATTACH '{new}'",
    "CREATE TABLE kept AS SELECT 1",
    "DROP VIEW nodes",
    "SET enable_external_access = true",
    "PRAGMA enable_profiling",
    "LOAD '{new}'",
    "FROM read_csv('{private}')",
    "FROM '{private}'",
    "DESCRIBE '{private}'",
    "FROM glob('{folder}/*')",
    "SELECT getenv('HOME')",
    "",
]


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo(
        tmp_path_factory.mktemp("guarded"), samples.SHOP | {"private.csv": "word\nswordfish\n"}
    )
    repo.eat()
    return repo


@pytest.mark.parametrize("view", CONTRACT)
def test_each_view_has_its_columns(shop, view):
    assert set(CONTRACT[view].split()) <= set(shop.open().sql(f"FROM {view}").columns)


@pytest.mark.parametrize("statement", REFUSED)
def test_all_but_reading_the_estate_is_refused(repo, statement):
    shard, new = min(repo.root.glob(".graphy/shards/*")), repo.root / "new.csv"
    with pytest.raises(graphy.GraphyError) as error:
        repo.open().sql(
            statement.format(
                shard=shard, new=new, private=repo.root / "private.csv", folder=repo.root
            )
        )
    assert error.value.exit_code == 2
    assert "swordfish" not in error.value.message
    assert not new.exists()
    assert repo.open().check().ok


@pytest.mark.parametrize(
    "query",
    [
        "-- a note\nselect 1; -- another",
        "DESCRIBE nodes",
        "SHOW TABLES",
        "SUMMARIZE files",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 3) FROM n",
        "FROM adj, unnest(json_keys(attrs)) WHERE attrs ->> 'receiver' IS NOT NULL",
        "PIVOT nodes ON kind IN ('func', 'class') USING count(*) GROUP BY corpus",
        "SELECT 'COPY x TO y; DROP VIEW nodes'",
    ],
)
def test_any_way_of_reading_is_allowed(shop, query):
    assert shop.open().sql(query).rows


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELEC 1", "syntax error"),
        ("SELECT nme FROM nodes", "Candidate bindings"),
        ("SELECT 'x'::INT", "Conversion Error"),
        ("SELECT '\udcff'", "not UTF-8"),
        ("PIVOT nodes ON kind", "must list its values"),
    ],
)
def test_a_bad_query_says_what_is_wrong(shop, query, message):
    with pytest.raises(graphy.GraphyError, match=message):
        shop.open().sql(query)


def test_a_result_converts_to_arrow_and_polars(shop):
    result = shop.open().sql("SELECT name, line FROM nodes WHERE name = 'rate'")
    assert (
        result.rows
        == result.to_arrow().to_pylist()
        == result.to_polars().to_dicts()
        == [{"name": "rate", "line": 4}]
    )
