"""Edits to an application give the rows of a cold build, and other repos pay nothing for it."""

import os
from random import Random

import pytest

from library_site import SITE

# Each is a file with a text in it and what replaces that. No text means the whole file.
EDITS = [
    ("conf/urls.py", '"lib/"', '"v2/"'),
    ("conf/settings.py", 'ROOT_URLCONF = "conf.urls"', 'ROOT_URLCONF = "lib.urls"'),
    ("conf/settings.py", "APPEND_SLASH", 'MIDDLEWARE = ["lib.views.hours"]\nAPPEND_SLASH'),
    ("lib/urls.py", 'name="hours"', 'name="times"'),
    ("lib/urls.py", "views.book,", "views.hours,"),
    ("lib/urls.py", "urlpatterns = [", 'app_name = "lib"\nurlpatterns = ['),
    ("lib/views.py", "def post", "def put"),
    ("lib/views.py", '{"book": Book', '{"item": Book'),
    ("lib/views.py", '"lib/hours.html"', '"lib/new.html"'),
    ("lib/models.py", "    copies = models", "    stock = models"),
    ("lib/models.py", "def label", "def caption"),
    ("lib/models.py", "(models.Model)", ""),
    ("lib/templates/lib/book.html", "book.label", "book.title|loud"),
    ("lib/templates/lib/base.html", "{% endblock %}", "{% endblock %}{{ book.copies }}"),
    ("lib/templates/lib/new.html", None, '{% include "lib/book.html" %}'),
    ("lib/templates/lib/hours.html", None, None),
    (
        "lib/templatetags/extras.py",
        None,
        "from django import template\nregister = template.Library()\n"
        "@register.filter\ndef loud(text): ...\n",
    ),
    (
        "lib/receivers.py",
        None,
        "from django.db.models.signals import post_save\nfrom lib.models import Book\n"
        "def noted(**given): ...\npost_save.connect(noted, sender=Book)\n",
    ),
]


def apply(repo, file, old, new):
    if old is not None:
        repo.write(file, (repo.root / file).read_text().replace(old, new))
    elif new is not None:
        repo.write(file, new)
    else:
        repo.remove(file)


@pytest.mark.parametrize("seed", range(2))
def test_updates_equal_cold_builds(project, seed):
    repo = project(SITE)
    repo.eat(ring="none")
    for edit in Random(seed).sample(EDITS, len(EDITS)):
        apply(repo, *edit)
        repo.eat()
        assert repo.rows() == repo.rows_from_scratch(), edit


@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16"])
def test_a_template_as_windows_saves_it_reads_the_same(project, saved):
    repo, template = project(SITE), "lib/templates/lib/book.html"
    repo.eat(ring="none")
    before = repo.rows()["adj"]
    repo.write(template, SITE[template].replace("\n", "\r\n").encode(saved))
    repo.eat()
    assert repo.rows()["adj"] == before


def test_a_repo_loads_no_rules_of_frameworks_that_it_does_not_use(project):
    repo = project({"app.py": "import json\ndef load(): ...\n", "templates/page.html": "{{ a.b }}"})
    done = repo.run("eat", "--jobs", "1", env=os.environ | {"PYTHONVERBOSE": "1"})
    loaded = {
        line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '")
    }
    assert "graphy_resolvers.binding.binder" in loaded
    assert {
        name
        for name in loaded
        if name.endswith((".rules", ".frameworks.written", ".jinja.produce"))
    } == {"graphy_resolvers.binding.rules", "graphy_resolvers.frameworks.environment.rules"}
    assert repo.files() == ["app.py"]
