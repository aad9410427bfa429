"""A front end and two services, in the verbs, in diffs, in updates and as a tenant."""

from random import Random

import pytest

from support import names

SYSTEM = {
    "web/package.json": '{"name": "web"}',
    "web/http.ts": "export const get = (path: string) => fetch(`/api${path}`);\n",
    "web/orders.ts": """\
import { get } from "./http";
export function showOrder(id: number) { return get(`/orders/${id}`); }
export function listOrders() { return get("/orders"); }
export function oldReport() { return get("/reports/old"); }
export function anything(url: URL) { return get(url.pathname); }
""",
    "orders/package.json": '{"name": "orders"}',
    "orders/routes.js": """\
const router = require("express").Router();
const { total } = require("./prices");
function list() {}
router.get("/orders", list);
router.get("/orders/:id", (request, response) => {
  response.json(total());
});
router.delete("/orders/:id", () => {});
module.exports = router;
""",
    "orders/prices.js": 'exports.total = function total() { return fetch("http://stock/count"); };\n',
    "orders/app.js": 'const app = require("express")();\napp.use("/api", require("./routes"));\nmodule.exports = app;\n',
    "orders/test/show.test.js": """\
const request = require("supertest");
const app = require("../app");
test("shows", () => request(app).get("/api/orders/1"));
""",
    "orders/test/raw.test.js": 'const app = require("../app");\ntest("raw", () => app.handle({}));\n',
    "stock/pyproject.toml": '[project]\nname = "stock"\n',
    "stock/stock.py": 'from flask import Flask\napp = Flask(__name__, static_folder=None)\n@app.get("/count")\ndef count(): ...\n',
}
EDITS = [
    ("orders/app.js", '"/api"', '"/v2"'),
    ("orders/app.js", "module.exports", "app.use((request) => {});\nmodule.exports"),
    ("orders/routes.js", "function list", "\n\nfunction list"),
    ("orders/routes.js", "router.delete", "router.put"),
    ("orders/routes.js", "total())", "list())"),
    ("web/http.ts", "`/api${path}`", "`/v2${path}`"),
    ("web/http.ts", "export const", "\nexport const other = 1;\nexport const"),
    ("web/orders.ts", '"/orders")', '"/orders/7")'),
    ("stock/stock.py", '"/count"', '"/api/reports/old"'),
    ("stock/stock.py", "from flask import Flask", "from nothing import Flask"),
]


@pytest.fixture
def system(project):
    repo = project(SYSTEM)
    repo.commit()
    repo.eat(ring="none")
    return repo


def edit(repo, file, old, new):
    text = (repo.root / file).read_text()
    assert old in text
    repo.write(file, text.replace(old, new))


def test_a_blast_crosses_services_and_says_which_requests_it_cannot_follow(system):
    result = system.open().blast("stock.count")
    assert "web.orders.showOrder" in names(result) and "web.orders.listOrders" not in names(result)
    assert [(row["path"], row["inline"]) for row in result.routes] == [
        ("/count", False),
        ("/api/orders/{id}", True),
    ]
    assert {"reason": "unknown-request", "count": 1, "example": "web/orders.ts:5"} in (
        result.blind_spots
    )


def test_health_finds_a_url_without_a_route_and_a_route_without_a_request(system):
    assert system.select("SELECT problem, method, path, file, line FROM route_gaps") == [
        ("unserved", "GET", "/api/reports/old", "web/orders.ts", 4),
        ("unrequested", "DELETE", "/api/orders/{id}", "orders/routes.js", 8),
    ]


def test_the_drawing_is_of_services_unless_pillars_are_asked_for(system):
    drawn = system.open().draw()
    labels = [row["label"] for row in drawn.rows]
    arrows = {(labels[each["src"]], labels[each["dst"]], each["uses"]) for each in drawn.arrows}
    assert arrows == {("web", "orders", 2), ("orders", "stock", 1)}
    assert system.json("draw", "--by", "pillars")["title"] == "The pillars"


def test_a_diff_that_removes_a_route_breaks_its_callers_in_another_language(system):
    edit(system, "stock/stock.py", '"/count"', '"/number"')
    broken = system.json("blast", "--diff")["broken"]
    assert [(row["file"], row["line"]) for row in broken] == [("orders/prices.js", 1)]


def test_a_diff_inside_a_handler_without_a_name_changes_only_its_route(system):
    edit(system, "orders/routes.js", "json(total())", "send(total())")
    answer = system.json("blast", "--diff")
    reached = {row["name"] for row in answer["rows"]}
    assert "showOrder" in reached and "listOrders" not in reached


def test_a_test_whose_request_is_not_seen_is_still_chosen(system):
    chosen = system.json("blast", "orders/prices.js", "--tests")["rows"]
    assert {row["file"]: row["tier"] for row in chosen}.keys() == {
        "orders/test/show.test.js",
        "orders/test/raw.test.js",
    }


def test_editing_a_handler_binds_none_of_its_clients_again(system):
    edit(system, "orders/routes.js", "json(total())", "send(total())")
    assert system.eat().rebound == {"orders/routes.js"}


def test_updates_equal_cold_builds(system):
    for file, old, new in Random(0).sample(EDITS, len(EDITS)):
        edit(system, file, old, new)
        system.eat()
        assert system.rows() == system.rows_from_scratch(), (file, new)


def test_requests_reach_the_other_members_of_a_tenant(project):
    tenant = project(SYSTEM | {"graphy.toml": 'repos = ["web", "orders", "stock"]'})
    tenant.eat(ring="none")
    assert "web.orders.showOrder" in names(tenant.open().blast("stock.count"))
    edit(tenant, "stock/stock.py", '"/count"', '"/number"')
    assert "web.orders.showOrder" not in names(tenant.open().blast("stock.count"))


def test_a_diff_that_deletes_the_file_of_a_route_breaks_its_callers(project):
    repo = project(
        {
            "package.json": '{"name": "site", "dependencies": {"next": "15"}}',
            "pages/api/tags/[id].ts": "export default function tag() {}\n",
            "pages/api/tags/merge.ts": "export default function merge() {}\n",
            "tags.ts": 'export const merge = () => fetch("/api/tags/merge");\n',
        }
    )
    repo.commit()
    repo.eat(ring="none")
    repo.remove("pages/api/tags/merge.ts")
    assert [row["file"] for row in repo.json("blast", "--diff")["broken"]] == ["tags.ts"]
