"""A small Django application that really runs, with its tests."""

SITE = {
    ".gitignore": ".coverage\n__pycache__\n",
    "manage.py": """\
        import os, sys
        from django.core.management import execute_from_command_line
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "conf.settings")
        execute_from_command_line(sys.argv)
        """,
    "conf/__init__.py": "",
    "conf/settings.py": """\
        SECRET_KEY = "for tests"
        ROOT_URLCONF = "conf.urls"
        INSTALLED_APPS = ["lib"]
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
        ENGINE = "django.template.backends.django.DjangoTemplates"
        TEMPLATES = [{"BACKEND": ENGINE, "APP_DIRS": True}]
        DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
        APPEND_SLASH = True
        """,
    "conf/urls.py": """\
        from django.urls import include, path
        urlpatterns = [path("lib/", include("lib.urls"))]
        """,
    "lib/__init__.py": "",
    "lib/models.py": """\
        from django.db import models

        class Book(models.Model):
            title = models.CharField(max_length=50)
            copies = models.IntegerField(default=1)

            def label(self):
                return self.title.upper()

            def lose(self):
                self.copies = 0
        """,
    "lib/migrations/__init__.py": "",
    "lib/migrations/0001_initial.py": """\
        from django.db import migrations, models

        class Migration(migrations.Migration):
            operations = [
                migrations.CreateModel("Book", [
                    ("id", models.AutoField(primary_key=True)),
                    ("title", models.CharField(max_length=50)),
                    ("copies", models.IntegerField(default=1)),
                ]),
            ]
        """,
    "lib/urls.py": """\
        from django.urls import path
        from lib import views

        urlpatterns = [
            path("books/<int:pk>/", views.book, name="book"),
            path("books/<int:pk>/lose/", views.Lose.as_view()),
            path("hours/", views.hours, name="hours"),
        ]
        """,
    "lib/views.py": """\
        from django.http import HttpResponse
        from django.shortcuts import render
        from django.views import View
        from lib.models import Book

        def book(request, pk):
            return render(request, "lib/book.html", {"book": Book.objects.get(pk=pk)})

        def hours(request):
            if request.GET:
                return HttpResponse("closed")
            return render(request, "lib/hours.html")

        class Lose(View):
            def post(self, request, pk):
                Book.objects.filter(pk=pk, copies__gt=0).update(copies=0)
                return HttpResponse()
        """,
    "lib/templates/lib/base.html": (
        '<a href="{% url "hours" %}"></a>{% block main %}{% endblock %}\n'
    ),
    "lib/templates/lib/book.html": (
        '{% extends "lib/base.html" %}\n{% block main %}{{ book.label }}{% endblock %}\n'
    ),
    "lib/templates/lib/hours.html": "Nine to five\n",
    "lib/tests.py": """\
        from django.test import TestCase
        from lib.models import Book

        class Pages(TestCase):
            def test_book(self):
                made = Book.objects.create(title="Emma")
                self.assertContains(self.client.get(f"/lib/books/{made.pk}/"), "EMMA")

            def test_lose(self):
                self.assertEqual(self.client.post("/lib/books/1/lose/").status_code, 200)

            def test_hours(self):
                self.assertContains(self.client.get("/lib/hours/"), "five")

            def test_closed(self):
                self.assertContains(self.client.get("/lib/hours/?day=7"), "closed")
        """,
}


def edit(repo, file, old, new):
    text = (repo.root / file).read_text()
    assert old in text
    repo.write(file, text.replace(old, new))
