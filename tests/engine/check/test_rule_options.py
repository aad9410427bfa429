"""Exceptions, siblings, types, warnings, and rules about routes."""

import json

import pytest

FEATURES = {
    "src/features/index.ts": "export * from './cart/a'; export * from './pay/b';",
    "src/features/cart/a.ts": "import { pay } from '../pay/b';\nexport const a = () => pay();",
    "src/features/pay/b.ts": "import type { Tax } from '../tax/c';\nexport function pay(t?: Tax) {}",
    "src/features/tax/c.ts": "import { log } from '../../log';\nexport type Tax = 1; log();",
    "src/log.ts": "import { a } from './features';\nexport function log() { a(); }",
    "src/rows.ts": "import type { Row } from 'orm';\nexport let row: Row;",
    "src/queries/q.ts": "import { find } from 'orm'; find();",
}
SIBLINGS = 'independent = "features/*"\n'
NO_ORM = 'forbid = { from = "src", to = "orm" }\n'
ADMIN = """
from fastapi import Depends, FastAPI
app = FastAPI()
def require_admin(): ...
def checked(): require_admin()
@app.get("/admin/a", dependencies=[Depends(require_admin)])
def a(): ...
@app.get("/admin/b")
def b(): checked()
@app.get("/admin/login")
def login(): ...
@app.post("/admin/open")
def forgotten(): ...
@app.get("/shop")
def shop(): ...
"""


def write_rule(repo, rule):
    repo.write("graphy.toml", f'[[rules]]\nname = "law"\n{rule}\n')
    repo.eat(ring="none")


def test_options_narrow_what_counts(project):
    repo = project(FEATURES)
    for rule, expected in {
        SIBLINGS: "abc",
        SIBLINGS + "indirect = false": "ab",
        SIBLINGS + "ignore-types = true": "ac",
        SIBLINGS + 'except = ["src/features/cart -> src/features/pay", "src/log.ts"]': "b",
        NO_ORM: "qr",
        NO_ORM + 'except = "queries"': "r",
        NO_ORM + "ignore-types = true": "q",
        'forbid = { from = "src/log.ts", to = "src/features/cart" }': "l",
        'forbid = { from = "src/log.ts", to = "src/features/cart" }\nimports-only = true': "",
    }.items():
        write_rule(repo, rule)
        initials = {row["file"].rpartition("/")[2][0] for row in repo.open().check().rows}
        assert initials == set(expected), rule


def test_a_warning_is_shown_and_fails_nothing(project):
    repo = project(FEATURES)
    write_rule(repo, NO_ORM + 'severity = "warn"')
    shown = repo.run("check")
    assert shown.returncode == 0
    assert "warning  src/rows.ts:1" in shown.stdout
    assert "::warning file=src/rows.ts" in repo.run("check", "--format", "github").stdout
    (run,) = json.loads(repo.run("check", "--format", "sarif").stdout)["runs"]
    assert {result["level"] for result in run["results"]} == {"warning"}


def test_each_route_must_reach_its_guard(project):
    repo = project({"app.py": ADMIN})
    write_rule(
        repo, 'require = { from = "/admin/*", to = "require_admin" }\nexcept = "/admin/login"'
    )
    changes = [row["change"] for row in repo.open().check().rows]
    assert changes == ["POST /admin/open does not reach require_admin"]


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        (NO_ORM + 'severity = "low"', "`severity`"),
        (NO_ORM + 'except = "nowhere"', "nothing goes by that name"),
        ('sql = "SELECT 1"\nexcept = "src"', "goes only beside"),
        ('independent = "src/queries/*"', "cannot fail"),
        ('require = { from = "src", to = "log" }', "has no route"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(project, rule, problem):
    repo = project(FEATURES)
    write_rule(repo, rule)
    refused = repo.run("check")
    assert refused.returncode == 2
    assert problem in refused.stderr
