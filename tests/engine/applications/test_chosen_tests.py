"""Choosing an application's tests, without and with a real run."""

import os
import shutil
import sys

import pytest

from library_site import SITE, edit
from support import Repo, execute

EVERY_TEST = {"test_book", "test_lose", "test_hours", "test_closed"}
MIGRATION = """\
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("lib", "0001_initial")]
    operations = [migrations.AddField("book", "year", models.IntegerField(default=0)), %s]
"""


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("measured"), SITE)
    repo.write(".coveragerc", "[run]\ndynamic_context = test_function\nsource = lib\n")
    repo.commit()
    command = (sys.executable, "-m", "coverage", "run", "manage.py", "test")
    done = execute(*command, cwd=repo.root, env=os.environ | {"COVERAGE_CORE": "ctrace"})
    assert done.returncode == 0, done.stderr
    return repo


@pytest.fixture
def site(measured, project):
    repo = project()
    shutil.copytree(measured.root, repo.root, dirs_exist_ok=True)
    repo.eat(ring="none")
    return repo


@pytest.fixture
def observed(site):
    assert site.open().observe(site.root / ".coverage").total == len(EVERY_TEST)
    return site


def chosen(repo, *symbols):
    options = {} if symbols else {"diff": "HEAD"}
    return {row["name"] for row in repo.open().tests(*symbols, **options).rows}


@pytest.mark.parametrize(
    ("symbol", "tests"),
    [
        ("Book.label", {"test_book"}),
        ("Lose.post", {"test_lose"}),
        ("lib/templates/lib/hours.html", {"test_hours", "test_closed"}),
    ],
)
def test_only_the_tests_whose_requests_lead_there_are_chosen(site, symbol, tests):
    assert chosen(site, symbol) == tests


@pytest.mark.parametrize(
    "request_",
    [
        "self.client.get(os.environ['URL'])",
        "send = self.client.put if self.id() else self.client.get\n        send('/')",
        "getattr(self.client, self.verb)('/')",
    ],
)
def test_a_request_that_cannot_be_matched_may_reach_any_route(site, request_):
    test = f"class Any(TestCase):\n    def test_any(self):\n        {request_}\n"
    site.write("lib/test_any.py", f"import os\nfrom django.test import TestCase\n{test}")
    assert chosen(site, "Lose.post") == {"test_lose", "test_any"}
    assert site.column("SELECT file FROM labels WHERE reason = 'unknown-route'") == [
        "lib/test_any.py"
    ]


def test_a_template_that_only_django_renders_is_taken_to_matter_to_all(observed):
    observed.write("lib/templates/404.html", "Not here\n")
    assert chosen(observed) == EVERY_TEST


def test_a_wrapper_runs_with_what_it_wraps_and_not_on_import(site):
    site.write(
        "lib/guards.py",
        """\
        from functools import wraps
        def check(): ...
        def guarded(view):
            @wraps(view)
            def wrapper(*given, **named):
                check()
                return view(*given, **named)
            return wrapper
        """,
    )
    edit(site, "lib/views.py", "def book(", "from lib.guards import guarded\n@guarded\ndef book(")
    assert chosen(site, "guards.check") == {"test_book"}


def test_with_a_run_a_template_chooses_those_that_ran_its_view(observed):
    edit(observed, "lib/templates/lib/base.html", "<a ", "<a rel='help' ")
    assert chosen(observed) == {"test_book"}


@pytest.mark.parametrize(
    ("step", "tests"),
    [("", {"test_book", "test_lose"}), ("migrations.RunSQL('DELETE FROM lib_book')", EVERY_TEST)],
)
def test_with_a_run_a_new_field_chooses_those_that_used_its_model(observed, step, tests):
    edit(
        observed, "lib/models.py", "    copies =", "    year = models.IntegerField()\n    copies ="
    )
    observed.write("lib/migrations/0002_year.py", MIGRATION % step)
    assert chosen(observed) == tests


def test_with_a_run_a_setting_that_only_django_reads_still_chooses_all(observed):
    edit(observed, "conf/settings.py", "APPEND_SLASH = True", "APPEND_SLASH = False")
    assert chosen(observed) == EVERY_TEST
