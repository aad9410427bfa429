"""`graphy estate`: where a query comes from, and the forms that its rows take."""

import csv
import io
import json

import pyarrow.parquet
import pytest

HUNDRED = "SELECT range AS n FROM range(100)"


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_with_no_query_it_shows_the_views_and_examples_that_run(shop):
    text = shop.run("estate").stdout
    described = shop.json("estate")
    assert {"nodes", "adj", "labels", "files", "blast(id)"} <= {
        row["view"] for row in described["rows"]
    }
    assert all(", ".join(row["columns"]) in text for row in described["rows"])
    assert [
        query
        for query in described["examples"].values()
        if not (query in text and shop.select(query))
    ] == []


def test_the_query_may_be_an_argument_a_flag_a_file_or_standard_input(shop, tmp_path):
    query, file = "-- the answer\r\nSELECT 42 AS é;\r\n", tmp_path / "my query.sql"
    file.write_text(query, "utf-16")
    outputs = [
        shop.run("estate", *arguments).stdout for arguments in ([query], ["--sql", query], [file])
    ]
    outputs += [
        shop.run("estate", "--file", file).stdout,
        shop.run("estate", "-", input=query).stdout,
    ]
    assert outputs == ["é\n42\n"] * 5


def test_the_name_of_a_view_shows_its_rows(shop):
    assert shop.json("estate", "shards")["rows"] == shop.open().sql("FROM shards").rows


def test_a_table_and_json_are_cut_and_say_so(shop):
    assert shop.run("estate", HUNDRED).stdout.splitlines()[-2:] == [
        "29",
        "30 of 100 rows; --limit 0 shows all",
    ]
    answer = json.loads(shop.run("estate", HUNDRED, "--format", "json").stdout)
    assert (len(answer["rows"]), answer["total"], answer["truncated"]) == (30, 100, True)
    assert len(shop.json("estate", HUNDRED, "--limit", "0")["rows"]) == 100


def test_csv_parquet_and_files_hold_all_rows(shop, tmp_path):
    assert len(cells(shop.run("estate", HUNDRED, "--format", "csv").stdout)) == 101
    piped = shop.run("estate", HUNDRED, "--format", "parquet", encoding=None).stdout
    assert pyarrow.parquet.read_table(io.BytesIO(piped)).num_rows == 100
    for name in ("a.csv", "a.parquet", "a.json"):
        assert shop.run("estate", HUNDRED, "--out", tmp_path / name).stdout == ""
    assert len(cells((tmp_path / "a.csv").read_text())) == 101
    assert pyarrow.parquet.read_table(tmp_path / "a.parquet").num_rows == 100
    assert len(json.loads((tmp_path / "a.json").read_text())["rows"]) == 100


def test_csv_guards_what_a_spreadsheet_would_run_unless_raw(shop):
    risky, plain = (
        ["=1+1", "+1", "-x", "@sum", "\tx", "\rx", " =1"],
        ["a,b", 'say "hi"', "two\nlines", "a\rb", "é=1"],
    )
    values = ", ".join(f"'{value}'" for value in (*risky, *plain))
    arguments = ("estate", f'SELECT unnest([{values}]) AS "=head", -1 AS n', "--format", "csv")
    guarded = cells(shop.run(*arguments, encoding=None).stdout.decode())
    assert guarded == [
        ["'=head", "n"],
        *([f"'{value}", "-1"] for value in risky),
        *([value, "-1"] for value in plain),
    ]
    raw = cells(shop.run(*arguments, "--raw", encoding=None).stdout.decode())
    assert [value for value, _ in raw] == ["=head", *risky, *plain]


def test_every_type_gives_strict_json(shop):
    query = """
        SELECT sum(1) AS total, 1.5 AS part, 'nan'::DOUBLE AS nan, map {1: 'inf'::DOUBLE} AS pairs, NULL AS nothing,
               DATE '2020-01-02' AS day, TIMESTAMP_NS '2020-01-02 00:00:00.000000001' AS instant, 1 AS a, 2 AS a
    """
    (row,) = json.loads(shop.run("estate", query, "--json").stdout, parse_constant=pytest.fail)[
        "rows"
    ]
    assert list(row.values()) == [
        1,
        1.5,
        None,
        [[1, None]],
        None,
        "2020-01-02",
        "2020-01-02 00:00:00.000000001",
        1,
        2,
    ]


def test_no_rows_is_an_answer(shop):
    done = shop.run("estate", "SELECT id FROM nodes WHERE false")
    assert (done.returncode, done.stdout) == (0, "id\n(no rows)\n")


def test_a_failed_query_leaves_the_file_as_it_was(shop, tmp_path):
    (tmp_path / "old.csv").write_text("kept")
    assert shop.run("estate", "SELECT nothing_", "--out", tmp_path / "old.csv").returncode == 2
    assert (tmp_path / "old.csv").read_text() == "kept"
