"""What a framework's rules can do, shown with a small message bus, and that updates keep up."""

import shutil
from random import Random

import pytest

from graphy.build import plugins
from graphy_producers import facts as f
from graphy_resolvers.binding.rules import OnCall, Registry, Returns, Rules
from graphy_resolvers.plugins.framework import Framework
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names
from support import Repo


def subscriptions(file):
    for site in file.calls_of(Names.exported("bus", "subscribe")):
        topic, handler = site.arguments
        yield file.text(topic), file.value(handler)


HANDLERS = Registry("bus", subscriptions)


def add_publication(call):
    file, topic = call.file, call.argument(0, "topic")
    name = file.text(topic)
    handlers = file.registered(HANDLERS, name)
    file.add_use(call.site.owner, handlers, topic, rule="bus", text=name, edge_type=f.CALLS)


def add_schedule(call):
    file, (name, job) = call.file, call.site.arguments
    node = file.add_node("job", file.text(name), name)
    file.add_use(node, file.value(job), job, rule="bus")


def instance_of_argument(file, callee, arguments):
    return file.ev.instances(arguments[0])


RULES = Rules(
    calls=(
        OnCall(Names.exported("bus", "publish"), add_publication),
        OnCall(Names.exported("bus", "schedule"), add_schedule),
    ),
    results=(Returns(Names.exported("bus", "receive"), instance_of_argument),),
)


@pytest.fixture
def bus(monkeypatch):
    rules = Lazy(f"{__name__}:RULES")
    installed = [*plugins.frameworks(), Framework("bus", "python", ("bus",), rules=rules)]
    monkeypatch.setattr(plugins, "frameworks", lambda: installed)


def edges(repo, rule):
    return repo.select(
        "SELECT s.name, d.name FROM adj JOIN nodes s ON s.id = src JOIN nodes d ON d.id = dst "
        f"WHERE rule = '{rule}' ORDER BY ALL"
    )


def test_a_rule_finds_what_another_file_registered(project, bus):
    handlers = "from bus import subscribe as on\ndef ship(): ...\non('{}', ship)\n"
    repo = project(
        {
            "handlers.py": handlers.format("order paid"),
            "shop.py": "import bus\ndef pay(): bus.publish(topic='order paid')\n",
            "own.py": "def publish(topic): ...\ndef talk(): publish('order paid')\n",
        }
    )
    repo.eat(jobs=1)
    assert edges(repo, "bus") == [("pay", "ship")]
    repo.write("handlers.py", handlers.format("order lost"))
    assert repo.eat(jobs=1).rebound == {"handlers.py", "shop.py"}
    assert edges(repo, "bus") == []


def test_a_rule_adds_a_node(project, bus):
    repo = project({"jobs.py": "import bus\ndef sweep(): ...\nbus.schedule('nightly', sweep)\n"})
    repo.eat(jobs=1)
    assert edges(repo, "bus") == [("nightly", "sweep")]
    assert "nightly" in [row["name"] for row in repo.open().blast("sweep").rows]


def test_a_rule_gives_a_call_its_type(project, bus):
    text = "import bus\nclass Order:\n    def pay(self): ...\ndef run(): bus.receive(Order).pay()\n"
    repo = project({"shop.py": text})
    repo.eat(jobs=1)
    assert edges(repo, "receiver") == [("run", "pay")]


def test_rules_are_not_loaded_in_a_repo_that_does_not_import_the_framework(project, monkeypatch):
    absent = Framework("bus", "python", ("bus",), rules=Lazy("no_such_module:RULES"))
    monkeypatch.setattr(plugins, "frameworks", lambda: [absent])
    repo = project({"shop.py": "import business\ndef pay(): business.publish('paid')\n"})
    repo.eat(jobs=1)
    assert repo.column("SELECT status FROM files") == ["ok"]


def test_editing_a_string_or_a_helper_beside_a_fixture_rebinds_no_test(project):
    conftest = "import pytest\n@pytest.fixture\ndef url():\n    print('/a/b')\n"
    repo = project({"conftest.py": conftest, "test_a.py": "def test_a(url): ...\n"})
    repo.eat()
    repo.write("conftest.py", conftest.replace("/a/b", "/c/d") + "def helper(): ...\n")
    assert repo.eat().rebound == {"conftest.py"}


FIXTURES = "import pytest, shop\n@pytest.fixture{}\ndef db():\n    return shop.{}()\n"
# The versions of each file. None is its absence.
VERSIONS = {
    "schema.sql": [None, "CREATE TABLE orders (id int);", "CREATE TABLE items (id int);"],
    "names.py": ["TABLE = 'orders'\n", "TABLE = 'items'\n", "OTHER = 'orders'\nTABLE = OTHER\n"],
    "orm.py": [
        "from sqlalchemy import Table\nfrom sqlalchemy.orm import DeclarativeBase as Base\n",
        "class Table: ...\nclass Base: ...\n",
        "import sqlalchemy\nclass Table(sqlalchemy.Table): ...\nBase = make()\n",
    ],
    "models.py": [
        "import names, orm\nclass Order(orm.Base):\n    __tablename__ = names.TABLE\n"
        "items = orm.Table('items', None)\n"
        "def load(client): client.table(names.TABLE).select()\n"
    ],
    "remote.py": [None, "import supabase\n"],
    "shop.py": ["class A:\n    def go(self): ...\nclass B:\n    def go(self): ...\n"],
    "conftest.py": [
        None,
        FIXTURES.format("", "A"),
        FIXTURES.format("(autouse=True)", "B"),
        FIXTURES.format("(name='a_name_too_long_for_the_summary_1')", "A"),
        FIXTURES.format("(name='a_name_too_long_for_the_summary_2')", "A"),
    ],
    "tests/kit.py": ["from pytest import fixture\n", "def fixture(function): return function\n"],
    "tests/conftest.py": [None, "", "from kit import fixture\n@fixture\ndef db(db): return db\n"],
    "tests/test_a.py": [
        "def test_a(db, a_name_too_long_for_the_summary_1):\n    db.go()\ndef test_b(): ...\n"
    ],
}


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_around_frameworks_equal_a_cold_build(project, tmp_path, seed):
    random, repo = Random(seed), project()
    rules_seen, paths = set(), list(VERSIONS)
    for _ in range(20):
        for path in paths:
            if (text := random.choice(VERSIONS[path])) is None:
                (repo.root / path).unlink(missing_ok=True)
            else:
                repo.write(path, text)
        repo.eat(jobs=1)
        cold = tmp_path / "cold" / "repo"
        shutil.rmtree(cold, ignore_errors=True)
        shutil.copytree(repo.root, cold, ignore=shutil.ignore_patterns(".graphy"))
        Repo(cold).eat(jobs=1)
        assert repo.rows() == Repo(cold).rows(), paths
        rules_seen.update(repo.column("SELECT DISTINCT rule FROM adj"))
        paths = random.sample(list(VERSIONS), 2)
    assert {"bridge", "fixture"} <= rules_seen
