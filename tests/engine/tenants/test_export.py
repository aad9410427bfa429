"""Publishing the estate as Parquet, and querying it there."""

import json
import logging
import threading

import duckdb
import polars
import pytest

import graphy
from support import CHECKOUT, tables

FILES = {
    "a/pyproject.toml": '[project]\nname = "money"',
    "a/money.py": "def add(): ...\n",
    "b/till.py": "import money, gone\ndef ring(): money.add()\n",
}
VIEWS = ("nodes", "adj", "labels", "files", "shards")


@pytest.fixture
def tenant(project):
    tenant = project(FILES | {"graphy.toml": 'repos = ["*"]'})
    tenant.eat()
    return tenant


def everything(estate):
    return tables(estate, **{view: f"FROM {view}" for view in VIEWS})


class Bucket:
    """A real S3 server, which can be made to fail partway."""

    def __init__(self):
        from moto.server import DomainDispatcherApplication, create_backend_app

        self._serve = DomainDispatcherApplication(create_backend_app)
        self.writes_left = float("inf")

    def __call__(self, request, respond):
        self.writes_left -= request["REQUEST_METHOD"] == "PUT"
        if self.writes_left >= 0:
            return self._serve(request, respond)
        request["wsgi.input"].read(int(request.get("CONTENT_LENGTH") or 0))
        respond("403 Forbidden", [("Content-Length", "0")])
        return []


@pytest.fixture
def bucket(monkeypatch):
    from pyarrow import fs
    from werkzeug.serving import make_server

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, bucket := Bucket(), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    endpoint = f"http://127.0.0.1:{server.port}"
    settings = {
        "ENDPOINT_URL": endpoint,
        "ACCESS_KEY_ID": "a",
        "SECRET_ACCESS_KEY": "b",
        "EC2_METADATA_DISABLED": "true",
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.delenv("AWS_ENDPOINT_URL_S3", raising=False)
    fs.S3FileSystem(
        endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True
    ).create_dir("graphs")
    yield bucket
    server.shutdown()


def test_an_export_is_the_views_as_parquet_that_needs_no_graphy(tenant, tmp_path):
    folder = tmp_path / "out"
    assert "sent 7" in tenant.run("estate", "--export", folder).stdout
    assert everything(graphy.open_export(folder)) == everything(tenant.open())
    (folder / "nodes/mine.txt").write_text("kept")
    tenant.write("b/till.py", FILES["b/till.py"] + "def more(): ring()\n")
    again = tenant.open().export(folder)
    assert {row["table"]: row["sent"] for row in again.rows} == {
        "nodes": 1,
        "adj": 1,
        "labels": 0,
        "files": 1,
        "shards": 0,
    }
    assert (folder / "nodes/mine.txt").exists()
    expected = tenant.select("SELECT repo, file, id FROM nodes ORDER BY ALL")
    assert (
        duckdb.sql(
            f"SELECT repo, file, id FROM '{folder}/nodes/*/*.parquet' ORDER BY ALL"
        ).fetchall()
        == expected
    )
    assert (
        sorted(
            polars.read_parquet(folder / "nodes/*/*.parquet").select("repo", "file", "id").rows()
        )
        == expected
    )
    assert tenant.open().export(folder).sent == 0
    found = tenant.json(
        "estate",
        "--from",
        folder,
        "SELECT id FROM blast('money@a://func/money.add') WHERE hop = 2",
        cwd="..",
    )
    assert found["rows"] == [{"id": "till@b://func/till.more"}]


def test_an_interrupted_export_to_s3_leaves_the_one_before(tenant, bucket):
    place = "s3://graphs/team/estate"
    tenant.open().export(place)
    before = everything(graphy.open_export(place))
    assert before == everything(tenant.open())
    tenant.write("a/money.py", "def add(): ...\ndef take(): add()\n")
    for allowed in (1, 5):  # while files are sent, and while they are moved into place
        bucket.writes_left = allowed
        with pytest.raises(graphy.GraphyError, match="cannot write s3://graphs"):
            tenant.open().export(place)
        bucket.writes_left = float("inf")
        assert everything(graphy.open_export(place)) == before
    assert tenant.open().export(place).sent == 3
    assert everything(graphy.open_export(place)) == everything(tenant.open())
    with pytest.raises(graphy.GraphyError, match="no export at"):
        graphy.open_export("s3://graphs/other").sql("FROM nodes")


def test_what_is_not_a_sound_export_is_refused(tenant, tmp_path):
    folder = tmp_path / "out"
    tenant.open().export(folder)
    export, manifest = graphy.open_export(folder), folder / "manifest.json"
    with pytest.raises(graphy.GraphyError, match="estate only"):
        export.sql(f"FROM read_text('{manifest}')")
    with pytest.raises(graphy.GraphyError, match="no view commits; there are only nodes"):
        export.sql("FROM commits")
    for place, message in (
        (manifest, "is a file"),
        ("", "is a folder or"),
        ("file://me:secret@/x", "^file:///x takes no"),
    ):
        with pytest.raises(graphy.GraphyError, match=message):
            tenant.open().export(place)
    listed = json.loads(manifest.read_text())
    (folder / listed["tables"]["adj"][-1]["path"]).unlink()
    with pytest.raises(graphy.GraphyError, match="missing or damaged"):
        export.sql("FROM adj")
    assert tenant.open().export(folder).sent == 1
    listed["tables"]["adj"][0]["path"] = "../elsewhere.parquet"
    for text, message in (
        (json.dumps(listed), "damaged"),
        (json.dumps(listed | {"format": 99}), "upgrade"),
        ("{}", "not graphy's"),
    ):
        manifest.write_text(text)
        with pytest.raises(graphy.GraphyError, match=message):
            tenant.open().export(folder)
        assert manifest.read_text() == text


def test_an_export_of_the_first_format_opens():
    export = graphy.open_export(CHECKOUT / "tests/formats/export-1")
    assert export.sql("SELECT repo, file, dst FROM adj WHERE edge_type = 'calls'").rows == [
        {"repo": "b", "file": "till.py", "dst": "money@a://func/money.add"}
    ]
