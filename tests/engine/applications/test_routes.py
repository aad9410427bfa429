"""Routes in the verbs, and in diffs."""

import json
import sys

import pytest

from library_site import SITE, edit
from support import execute

BOOK, LOSE, HOURS = "* /lib/books/{pk}/", "POST /lib/books/{pk}/lose/", "* /lib/hours/"
FLASK_APP = """\
from flask import Blueprint, Flask
from flask.views import MethodView

PREFIX = "/api"
books = Blueprint("books", __name__, url_prefix="/old")
shelves = Blueprint("shelves", __name__)

@books.route("/<int:id>", methods=["GET", "PUT"])
def book(id): ...

@shelves.delete("/<path:rest>")
def clear(rest): ...

class Stock(MethodView):
    def get(self): ...
    def post(self): ...

books.register_blueprint(shelves, url_prefix="/shelves")
app = Flask(__name__, static_folder=None)
app.register_blueprint(books, url_prefix=f"{PREFIX}/books")
app.add_url_rule(PREFIX + "/stock", view_func=Stock.as_view("stock"))
"""
ASK_FLASK = r"""
import json, re
from app import app
print(json.dumps([
    [method, re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), rule.endpoint]
    for rule in app.url_map.iter_rules() for method in rule.methods - {"HEAD", "OPTIONS"}
]))
"""


@pytest.fixture
def site(project):
    repo = project(SITE)
    repo.commit()
    repo.eat(ring="none")
    return repo


def titles(rows):
    return [f"{row['method']} {row['path']}" for row in rows]


def test_the_routes_are_those_that_flask_serves(project):
    repo = project({"app.py": FLASK_APP})
    repo.eat(ring="none")
    served = json.loads(execute(sys.executable, "-c", ASK_FLASK, cwd=repo.root).stdout)
    listed = repo.select("SELECT method, path, name FROM routes WHERE certainty = 'sure'")
    assert len(served) == 5 and sorted(listed) == sorted(map(tuple, served))


def test_the_verb_and_the_view_agree(site):
    rows = site.open().routes().rows
    assert titles(rows) == [BOOK, LOSE, HOURS]
    assert rows[1]["handler"] == "lib://method/lib.views.Lose.post"
    viewed = site.open().sql("SELECT * EXCLUDE repo FROM routes ORDER BY path").rows
    assert [row | {"inline": False} for row in viewed] == rows


def test_a_repo_without_routes_is_told_whose_are_read(shop):
    assert "django, express" in shop.run("routes").stdout


def test_blast_opens_with_the_routes_that_reach_it(site):
    assert titles(site.open().routes("Book.label").rows) == [BOOK]
    assert titles(site.open().blast("Book.copies").routes) == [LOSE]
    assert (
        "Routes affected (1):\n  POST  /lib/books/{pk}/lose/" in site.run("blast", "copies").stdout
    )


def test_a_page_that_links_to_a_route_does_not_depend_on_its_view(site):
    assert titles(site.open().routes("views.hours").rows) == [HOURS]


@pytest.mark.parametrize("symbol", ["GET /lib/books/7/", "/lib/books/<int:pk>", "/lib/books/{pk}/"])
def test_descend_tells_what_a_request_does(site, symbol):
    reached = {row["name"] for row in site.open().descend(symbol, own=True).rows}
    assert {"book", "book.html", "base.html", "label", "title"} <= reached
    assert reached.isdisjoint({"hours", "hours.html", "lose"})


@pytest.mark.parametrize(
    "question",
    [
        ("hunt", "/books/"),
        ("explain", "/lib/books/1/"),
        ("explore", "book"),
        ("walk", "/lib/books/1/", "label"),
        ("draw", "/lib/books/1/"),
        ("lightning", "views.book"),
    ],
)
def test_text_shows_a_route_as_it_is_requested(site, question):
    text = site.run(*question).stdout
    assert BOOK in text and "%2F" not in text


def test_a_diff_says_which_routes_came_went_and_changed(site):
    edit(site, "lib/urls.py", '"hours/", views.hours, name="hours"', '"times/", views.hours')
    edit(site, "lib/urls.py", "views.book,", "views.hours,")
    answer = site.open().blast(diff="HEAD")
    changes = {(row["change"], row["line"]) for row in answer.changes if row["kind"] == "route"}
    assert changes == {("removed", 7), ("added", 7), ("changed", 5)}
    assert {(row["file"], row["line"]) for row in answer.broken} == {
        ("lib/templates/lib/base.html", 1),
        ("lib/tests.py", 13),
        ("lib/tests.py", 16),
    }


def test_a_prefix_in_another_file_moves_every_route(site):
    edit(site, "conf/urls.py", '"lib/"', '"v2/"')
    changes = [row for row in site.open().blast(diff="HEAD").changes if row["kind"] == "route"]
    assert sorted(row["change"] for row in changes) == ["added"] * 3 + ["removed"] * 3


def test_renaming_a_field_lists_each_line_that_breaks_though_a_method_assigns_it(site):
    edit(site, "lib/models.py", "    copies = models", "    stock = models")
    answer = site.open().blast(diff="HEAD")
    assert [row["change"] for row in answer.changes] == ["renamed"]
    broken = {(row["file"], row["line"]) for row in answer.broken}
    assert broken == {("lib/models.py", 11), ("lib/views.py", 16)}


def test_renaming_a_method_lists_the_template_that_uses_it(site):
    edit(site, "lib/models.py", "def label", "def caption")
    answer = site.open().blast(diff="HEAD")
    places = [(row["file"], row["line"]) for row in answer.broken]
    assert (places, answer.leads) == ([("lib/templates/lib/book.html", 2)], [])


@pytest.mark.parametrize(
    ("source", "is_broken"),
    [("GET /lib/books/*", True), ("/lib/hours/", False), ("lib/templates", True)],
)
def test_a_rule_names_routes_and_templates(site, source, is_broken):
    forbid = f'{{ from = "{source}", to = "lib.models", indirect = true }}'
    site.write("graphy.toml", f'[[rules]]\nname = "no models"\nforbid = {forbid}\n')
    site.eat()
    assert site.run("check").returncode == int(is_broken)


def test_health_finds_a_template_that_nothing_renders(site):
    for name in ("lib/leftover.html", "lib/404.html", "admin/base_site.html"):
        site.write(f"lib/templates/{name}", "Hello\n")
    dead = [row["file"] for row in site.open().health("dead_code").rows]
    assert [file for file in dead if file.endswith(".html")] == ["lib/templates/lib/leftover.html"]


def test_a_request_that_a_catch_all_now_takes_is_broken(site):
    edit(site, "conf/urls.py", "include, path", "include, path, re_path\nfrom lib import views")
    edit(site, "conf/urls.py", "))]", ")), re_path('.*', views.book)]")
    site.commit()
    edit(site, "lib/urls.py", '"hours/"', '"times/"')
    broken = site.open().blast(diff="HEAD").broken
    assert [(row["line"], row["text"]) for row in broken] == [(13, HOURS), (16, HOURS)]


def test_a_new_route_affects_no_other_of_its_file(site):
    site.write("lib/urls.py", (site.root / "lib/urls.py").read_text() + "print(1)\n")
    edit(site, "lib/urls.py", "urlpatterns = [", "urlpatterns = [path('new/', views.hours),")
    assert titles(site.open().blast(diff="HEAD").routes) == ["* /lib/new/"]


def test_a_renamed_member_is_missed_though_an_unread_base_may_have_it(site):
    edit(site, "lib/models.py", "class Book(", "import softdelete\nclass Book(softdelete.Base, ")
    site.write("lib/desk.py", "from lib.models import Book\ndef f(book: Book): return book.title\n")
    site.commit()
    edit(site, "lib/models.py", "    title =", "    name =")
    broken = site.open().blast(diff="HEAD").broken
    assert {row["file"] for row in broken} == {"lib/desk.py", "lib/models.py", "lib/tests.py"}
