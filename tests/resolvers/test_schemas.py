"""Protocol Buffers, Prisma, containers and environment variables, as the code is edited."""

import os
from pathlib import Path

import pytest

import annotated
from support import CHECKOUT

TILL = """syntax = "proto3";
package till;
option go_package = "ex.test/tillpb";
message Sum { int32 in_cents = 1; string note = 2; }
service Till { rpc Charge(Sum) returns (Sum); }
"""
SERVER = """import till_pb2_grpc
class Desk(till_pb2_grpc.TillServicer):
    def Charge(self, request, context): return request.in_cents
"""
CLIENT = """package main
import pb "ex.test/tillpb"
func buy() { pb.NewTillClient(nil).Charge(nil, nil) }
func remark(sum *pb.Sum) string { return sum.GetNote() }
"""
GRPC = {"till.proto": TILL, "desk.py": SERVER, "main.go": CLIENT, "go.mod": "module ex.test\n"}
PRISMA = {
    "schema.prisma": "model Guest {\n  email String\n  name String\n}\n",
    "guests.ts": """import { PrismaClient } from "@prisma/client";
const db = new PrismaClient();
export const find = (email) => db.guest.findFirst({ where: { email } });
export const greet = async () => (await db.guest.findFirst()).name;
""",
}


def names(result):
    return [row["name"] for row in result.rows]


def edit(repo, path, old, new):
    text = (repo.root / path).read_text("utf-8")
    assert old in text
    repo.write(path, text.replace(old, new))


def case_files(file, title):
    cases = annotated.read(CHECKOUT / f"tests/cases/{file}.txt")
    return next(case.files for case in cases if case.title.startswith(title))


@pytest.mark.parametrize(
    ("file", "title", "edits"),
    [
        (
            "grpc",
            "gRPC: a Java client",
            [
                ("a/till.proto", "in_cents", "amount"),
                ("a/till.proto", '"ex.till"', '"ex.other"'),
                ("server/protos/Till.proto", "service Till", "service Desk"),
            ],
        ),
        (
            "prisma",
            "tRPC",
            [
                ("prisma/schema.prisma", "email", "mail"),
                ("server/root.ts", "hotel: ", "inn: "),
                ("server/trpc.ts", "({ db })", "({})"),
            ],
        ),
        (
            "injection",
            "Spring: an injection",
            [("shop/Beans.java", " @Primary", ""), ("shop/Beans.java", '"coins"', '"notes"')],
        ),
        (
            "injection",
            "MediatR",
            [
                (
                    "Handlers.cs",
                    "class Scale :",
                    "class New : IRequestHandler<Tare> {} class Scale :",
                )
            ],
        ),
        ("injection", ".NET", [("Program.cs", "<ITax, High>", "<IOther, Cash>")]),
        ("injection", "Nest: tokens", [("providers.ts", '"CONNECTION"', '"till"')]),
        (
            "environment",
            "Environment variables: the files",
            [
                (".env.example", "DATABASE_URL", "DB_URL"),
                ("compose.yaml", "services:", "steps:"),
                ("deploy/api.yaml", "REGION", "AREA"),
            ],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_update_gives_the_rows_of_a_cold_build(project, file, title, edits):
    repo = project(case_files(file, title))
    repo.eat()
    for each in edits:
        edit(repo, *each)
        repo.eat()
        assert repo.rows() == repo.rows_from_scratch()


@pytest.mark.parametrize(
    ("files", "change", "reached"),
    [
        (GRPC, ("till.proto", "string note = 2", "string note = 3"), {"remark"}),
        (GRPC, ("till.proto", "int32 in", "int64 in"), {"Charge", "buy"}),
        (GRPC, ("till.proto", "message Sum {", "// Money.\nmessage Sum  {"), set()),
        (PRISMA, ("schema.prisma", "email String", "email String @unique"), {"find"}),
        (PRISMA, ("schema.prisma", "email String", "email   String // theirs"), set()),
    ],
)
def test_a_diff_of_a_schema_reaches_just_the_users_of_what_changed(project, files, change, reached):
    repo = project(files)
    repo.commit()
    repo.eat()
    edit(repo, *change)
    result = repo.open().blast(diff="HEAD")
    assert (set(names(result)), result.unbounded) == (reached, [])


@pytest.mark.parametrize(
    ("files", "change", "places"),
    [
        (GRPC, ("till.proto", "note", "remark"), [("main.go", 4)]),
        (GRPC, ("till.proto", "in_cents", "amount"), [("desk.py", 3)]),
        (GRPC, ("till.proto", "Charge", "Bill"), [("main.go", 3)]),
        (PRISMA, ("schema.prisma", "email", "mail"), [("guests.ts", 3)]),
        (PRISMA, ("schema.prisma", "name", "title"), [("guests.ts", 4)]),
        (PRISMA, ("schema.prisma", "Guest", "Visitor"), [("guests.ts", 3), ("guests.ts", 4)]),
    ],
)
def test_a_rename_in_a_schema_breaks_the_code_that_has_the_old_name(project, files, change, places):
    repo = project(files)
    repo.commit()
    repo.eat()
    edit(repo, *change)
    broken = repo.open().blast(diff="HEAD").broken
    assert [(row["file"], row["line"]) for row in broken] == places


@pytest.mark.parametrize("has_copy", [False, True])
def test_a_client_reaches_the_server_in_another_member(project, has_copy):
    files = {
        "graphy.toml": 'repos = ["api", "web"]',
        "api/till.proto": TILL,
        "api/desk.py": SERVER,
        "web/main.go": CLIENT,
        "web/go.mod": "module ex.test\n",
    }
    repo = project(files | ({"web/protos/till.proto": TILL} if has_copy else {}))
    repo.eat()
    estate = repo.open()
    assert "buy" in names(estate.blast("Desk.Charge"))
    assert "remark" in names(estate.blast("proto@api://field/till.Sum.note"))


SECRET = "kumquat"
SETTERS = {
    ".env.example": f"# OLD={SECRET}1\nDATABASE_URL={SECRET}2\nKEY='{SECRET}3\n{SECRET}4=x'\n",
    "compose.yaml": f"""x-shared: &shared
  TOKEN: {SECRET}5
services:
  api:
    image: shop:${{TAG:-{SECRET}6}}
    command: celery -A shop.start_worker
    environment:
      <<: *shared
      DATABASE_URL: |
        {SECRET}7
  job: {{environment: [DATABASE_URL={SECRET}8]}}
""",
    "broken.yaml": f"apiVersion: v1\nspec: [\n  env:\n  - name: KEY\n    value: {SECRET}9\n",
    "secret.yml": f"apiVersion: v1\nkind: Secret\nstringData:\n  KEY: {SECRET}10\n",
    ".github/workflows/ci.yml": f"jobs:\n  test:\n    env:\n      KEY: {SECRET}11\n",
    "Dockerfile": f"FROM python\nENV KEY=1 \\\n  TOKEN={SECRET}12\n",
    "shop.py": """import os
DATABASE_URL = os.environ["DATABASE_URL"]
def start_worker(): return os.getenv("UNSET_NAME")
""",
}


def test_a_variable_leads_to_its_readers_and_its_setters(project):
    repo = project(SETTERS)
    repo.eat()
    estate = repo.open()
    files = {row["file"] for row in estate.blast("DATABASE_URL").rows}
    assert files == {".env.example", "compose.yaml", "shop.py"}
    assert names(estate.blast("UNSET_NAME")) == ["start_worker"]
    assert [lead["file"] for lead in estate.blast("start_worker").leads] == ["compose.yaml"]
    variables = repo.column("SELECT name FROM nodes WHERE kind = 'env' ORDER BY 1")
    assert variables == ["DATABASE_URL", "KEY", "TOKEN"]


def test_no_value_of_a_variable_is_stored_or_shown(project):
    repo = project(SETTERS)
    repo.commit()
    repo.eat()
    edit(repo, ".env.example", "KEY=", "KEY2=")
    commands = [
        ("explore", "DATABASE_URL KEY TOKEN compose env"),
        ("explain", "DATABASE_URL"),
        ("explain", "compose.yaml"),
        ("blast", "TOKEN"),
        ("blast", "--diff"),
        ("health",),
        ("history",),
    ]
    for command in commands:
        done = repo.run(*command)
        assert done.returncode == 0, done.stderr
        assert SECRET not in done.stdout
    assert SECRET not in str(repo.rows())
    folders = (repo.root / ".graphy", Path(os.environ["GRAPHY_HOME"]), Path(os.environ["HOME"]))
    stored = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert [path for path in stored if SECRET.encode() in path.read_bytes()] == []


def test_the_facts_of_a_file_that_sets_variables_hold_no_value():
    """They are stored compressed, where a search of the bytes would miss one."""
    from graphy_producers.dotenv.produce import produce

    for path, text in SETTERS.items():
        if not path.endswith(".py"):
            assert SECRET not in repr(produce(text.encode(), path))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_give_the_same_nodes(project, encoding):
    files = {"till.proto": TILL, "schema.prisma": PRISMA["schema.prisma"], **SETTERS}
    repo = project(files)
    query = "SELECT id, file, line FROM nodes ORDER BY 1"
    repo.eat()
    expected = repo.select(query)
    for path, text in files.items():
        repo.write(path, text.replace("\n", "\r\n").encode(encoding))
    assert repo.select(query) == expected


def test_a_change_to_the_variables_rebinds_only_their_readers(project):
    repo = project(SETTERS | {"other.py": "def idle(): ...\n"})
    repo.eat()
    edit(repo, ".env.example", "KEY=", "UNSET_NAME=1\nKEY=")
    assert {file for file in repo.eat().rebound if file.endswith(".py")} == {"shop.py"}
