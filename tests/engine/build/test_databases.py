"""SQL files and bridges, beyond what `cases/sql.txt` can say: labels, updates, diffs and cost."""

import sys

import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import exp
from sqlglot.optimizer.scope import traverse_scope

from graphy.errors import AmbiguousSymbol
from graphy_producers.sql.produce import produce, shapes
from graphy_producers.sql.strings import uses_in
from support import execute, ids

SHOP = {
    "migrations/001_init.sql": """\
        CREATE TABLE legacy (id int);

        -- What customers bought.
        CREATE TABLE
          Orders (
          id int  -- the key
        );
        CREATE FUNCTION unused() RETURNS int AS $$ SELECT 1 FROM legacy $$ LANGUAGE sql;
    """,
    "orders.py": """\
        def load(db):
            return db.execute("é", "SELECT * FROM orders")
        def purge(db):
            db.execute("DELETE FROM legacy")
    """,
    "tests/test_orders.py": "import orders\ndef test_load(): orders.load(None)\ndef test_purge(): orders.purge(None)\n",
}
BRIDGES = (
    "SELECT src_repr, dst, certainty, line, col, attrs FROM adj WHERE rule = 'bridge' ORDER BY line"
)


def test_a_schema_gives_nodes_and_bridges_that_the_verbs_use(project):
    repo = project(SHOP)
    repo.eat()
    assert repo.select(
        "SELECT id, line, end_line, signature, doc FROM nodes WHERE name = 'orders' AND kind = 'table'"
    ) == [("sql://table/orders", 5, 7, "CREATE TABLE Orders (id int)", "What customers bought.")]
    assert repo.select(BRIDGES) == [
        ("orders.load", "sql://table/orders", "may", 2, 43, "{}"),
        ("orders.purge", "sql://table/legacy", "may", 4, 29, '{"write":true}'),
    ]
    estate = repo.open()
    assert (
        ids(estate.blast("orders"))
        == ids(estate.blast("public.Orders"))
        == ["orders://func/orders.load", "tests://func/tests.test_orders.test_load"]
    )
    assert repo.column("SELECT id FROM dead_code") == []


def test_updates_follow_the_migrations_and_equal_a_cold_build(project):
    repo = project({name: text for name, text in SHOP.items() if name.endswith(".py")})
    repo.eat()
    without_schema = repo.rows()
    repo.write("migrations/001_init.sql", SHOP["migrations/001_init.sql"])
    repo.eat()
    assert len(repo.select(BRIDGES)) == 2
    repo.write("migrations/002_more.sql", "CREATE TABLE other (id int);")
    assert "orders.py" not in repo.eat().rebound
    repo.write(
        "migrations/002_more.sql",
        "DROP TABLE legacy; ALTER TABLE orders RENAME TO sales; CREATE TABLE (;",
    )
    repo.eat()
    assert repo.rows() == repo.rows_from_scratch()
    assert repo.select("SELECT file, problem FROM files WHERE status = 'partial'") == [
        ("migrations/002_more.sql", "cannot parse the statement at line 1")
    ]
    assert repo.column("SELECT name FROM nodes WHERE kind = 'table'") == ["sales"]
    assert {"sql://func/unused", "orders://func/orders.purge"} <= set(
        ids(repo.open().blast("legacy"))
    )
    repo.remove("migrations/001_init.sql")
    repo.remove("migrations/002_more.sql")
    repo.eat()
    assert repo.rows() == without_schema


def test_a_new_migration_changes_the_tables_that_it_names(project):
    repo = project(SHOP)
    repo.commit()

    def diff(text):
        repo.write("migrations/002_next.sql", text)
        repo.eat()
        result = repo.open().blast(diff="HEAD")
        changes = {
            row["dotted"]: row["change"] for row in result.changes if row["kind"] != "module"
        }
        return changes, [id for id in ids(result) if id.startswith("orders:")], result.unbounded

    assert diff("ALTER TABLE orders ADD note text; CREATE TABLE fresh (id int);") == (
        {"orders": "changed", "fresh": "added"},
        ["orders://func/orders.load"],
        [],
    )
    assert diff("DROP TABLE legacy;") == ({"legacy": "removed"}, ["orders://func/orders.purge"], [])
    assert diff("ALTER TABLE orders RENAME TO sales;") == (
        {"orders": "renamed"},
        ["orders://func/orders.load"],
        [],
    )
    assert diff("INSERT INTO orders VALUES (1);")[2] == ["migrations/002_next.sql"]


def test_a_name_in_two_schemas_is_never_guessed(project):
    repo = project(
        {
            f"{service}/migrations/1.sql": "CREATE TABLE users (id int);"
            for service in ("mail", "shop")
        }
    )
    repo.eat()
    with pytest.raises(AmbiguousSymbol) as raised:
        repo.open().blast("users")
    assert sorted(raised.value.candidates) == ["sql@mail://table/users", "sql@shop://table/users"]


def test_namesakes_in_two_engines_are_two_nodes_and_change_apart(project):
    repo = project(
        {
            "db/postgres/1_init.sql": "CREATE TABLE events (id int);",
            "db/clickhouse/1_init.sql": "CREATE TABLE events (id UInt32) ENGINE = MergeTree ORDER BY id;",
        }
    )
    repo.commit()
    repo.write("db/clickhouse/2_more.sql", "ALTER TABLE events ADD COLUMN note String;")
    repo.eat()
    assert repo.select("SELECT id, name FROM nodes WHERE kind = 'table' ORDER BY id") == [
        ("sql://table/events", "events"),
        ("sql://table/events%23clickhouse", "events"),
    ]
    changes = repo.open().blast(diff="HEAD").changes
    assert [row["id"] for row in changes if row["kind"] == "table"] == [
        "sql://table/events%23clickhouse"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "SELECT id INTO @last FROM orders;",
        "SELECT id INTO TEMP scratch FROM orders; SELECT * FROM scratch;",
        "DO $$ DECLARE n int; BEGIN SELECT id INTO n FROM orders; END $$;",
        "DECLARE n NUMBER; BEGIN NULL; SELECT id INTO n FROM orders; END;",
        "CREATE PROCEDURE p IS n NUMBER; BEGIN n := 1; SELECT id INTO n FROM orders; END;",
        "INSERT INTO orders SELECT * FROM public.orders;",
    ],
)
def test_a_variable_is_no_table_and_no_table_depends_on_itself(project, text):
    repo = project({"schema.sql": f"CREATE TABLE orders (id int);\n{text}"})
    repo.eat()
    assert repo.column("SELECT name FROM nodes WHERE kind = 'table'") == ["orders"]
    assert repo.select("SELECT src FROM adj WHERE src = dst") == []


@pytest.mark.parametrize("name", ["cafe\u0301s", "किताब"])
def test_a_name_may_hold_combining_marks(name):
    facts = produce(f"SELECT * FROM {name};".encode(), "a.sql")
    assert ([site.name for site in facts.positions.sites], facts.problem) == ([name], "")


def test_without_a_schema_no_string_is_parsed(project):
    repo = project({"orders.py": SHOP["orders.py"]})
    code = "import graphy, sys; graphy.eat('.'); print([m for m in sys.modules if 'sqlglot' in m or '_producers.sql' in m])"
    assert execute(sys.executable, "-c", code, cwd=repo.root).stdout == "[]\n"


def test_rows_of_data_give_one_use_for_each_table():
    rows = (
        "INSERT INTO `orders` (a, b) VALUES (1, 'it\\'s; CREATE TABLE no (a int);'), (2, NULL);\n"
        * 2000
    )
    copied = "COPY items (a) FROM stdin;\nit's\tnot; SQL\n\\.\n"
    facts = produce(
        f"/*!40101 SET NAMES utf8 */;\n{rows}{copied}CREATE TABLE last (a int);".encode(),
        "dump.sql",
    )
    assert (
        [site.name for site in facts.positions.sites],
        len(facts.positions.spans),
        facts.problem,
    ) == (
        ["orders", "items"],
        3,  # the file, the table and its column
        "",
    )
    assert (
        len(
            produce(
                b"UPDATE orders SET a = made_up('a; b') WHERE id = 1;\n" * 2500, "fix.sql"
            ).positions.sites
        )
        < 4000
    )


@pytest.mark.parametrize(
    "query",
    [
        "SELECT (SELECT 1 FROM a), trim(BOTH 'x' FROM b) FROM c, LATERAL (SELECT * FROM d) e LEFT JOIN (f JOIN g ON 1 = 1) ON true, h",
        "WITH RECURSIVE a AS (SELECT * FROM b UNION SELECT * FROM a), c AS (SELECT * FROM a) SELECT * FROM c, generate_series(1, 2)",
        "SELECT * FROM (WITH a AS (SELECT * FROM a) SELECT * FROM a) x JOIN b USING (id) ORDER BY c, d",
    ],
)
def test_the_tables_of_a_query_are_those_that_sqlglot_finds(query):
    scopes = traverse_scope(sqlglot.parse_one(query, read="postgres"))
    tables = {
        source.name
        for scope in scopes
        for source in scope.sources.values()
        if isinstance(source, exp.Table)
    }
    assert {use.written.name.name for use in uses_in(query) if use.kind == "table"} == tables - {""}


WORDS = "CREATE ALTER DROP TABLE VIEW FUNCTION TRIGGER RENAME TO ON AS DO BEGIN END WITH SELECT FROM INSERT INTO SET a . , ( ) ; ' \" $$ ? \n DELIMITER"


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=12).map(" ".join))
def test_no_text_crashes_the_reader(text):
    assert produce(text.encode(), "a.sql").problem == shapes(text.encode(), "a.sql").problem
    assert all(use.written.text for use in uses_in(f"SELECT {text}"))
