"""An update redoes only what an edit can have changed."""

import pytest

from support import names

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": "class Tax:\n    def due(self): ...\n"
    "def rate() -> int:\n    return 19\ndef make():\n    return Tax()\n",
    "shop/cart.py": "from shop.tax import rate\ndef total(): return rate()\n",
    "shop/till.py": "from shop.tax import make\ndef ring(): return make().due()\n",
    "shop/shelf.py": "def stock(): ...\n",
}


@pytest.fixture
def shop(project):
    repo = project(SHOP)
    repo.eat()
    return repo


def edit(repo, path, old, new):
    text = (repo.root / path).read_text()
    assert old in text
    repo.write(path, text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "others"),
    [
        ("return 19", "return 7", set()),
        ("class Tax:", "\n\n# Moved down.\nclass Tax:", set()),
        ("    return 19", '    """In percent."""\n    return 19', set()),
        ("def make():", "def extra(): ...\ndef make():", set()),
        ("return Tax()", "return None", {"shop/till.py"}),
        ("def due(", "def owed(", {"shop/till.py"}),
        ("def rate(", "def percent(", {"shop/cart.py"}),
    ],
)
def test_an_edit_rebinds_the_file_and_those_that_read_what_changed(shop, old, new, others):
    edit(shop, "shop/tax.py", old, new)
    result = shop.eat()
    assert result.parsed == {"shop/tax.py"}
    assert result.rebound == {"shop/tax.py", *others}
    assert shop.rows() == shop.rows_from_scratch()


def test_nothing_is_redone_when_nothing_changed(shop):
    before = shop.open().check().generation
    result = shop.eat()
    assert (result.changed, result.parsed, result.rebound, result.generation) == (
        False,
        set(),
        set(),
        before,
    )


def test_adding_a_missing_name_or_module_rebinds_whoever_looked_for_it(project):
    repo = project(
        {
            "a.py": "from b import later\nimport c\ndef go():\n    later()\n    c.work()\n",
            "b.py": "",
            "d.py": "",
        }
    )
    repo.eat()
    repo.write("b.py", "def later(): ...\n")
    assert repo.eat().rebound == {"a.py", "b.py"}
    repo.write("c.py", "def work(): ...\n")
    assert repo.eat().rebound == {"a.py", "c.py"}
    assert names(repo.open().descend("a.go")) == ["b.later", "c.work"]


def test_what_a_memoised_answer_read_counts_for_every_file_that_used_it(project):
    user = "from middle import build\ndef use(): build().run()\n"
    repo = project(
        {
            "deep.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\ndef pick() -> A: ...\n",
            "middle.py": "from deep import pick\ndef build(): return pick()\n",
            "one.py": user,
            "two.py": user,
        }
    )
    repo.eat()
    edit(repo, "deep.py", "-> A", "-> B")
    assert repo.eat().rebound == {"deep.py", "one.py", "two.py"}
    assert names(repo.open().blast("B.run")) == ["one.use", "two.use"]


def test_a_new_subclass_rebinds_no_caller_and_is_still_reached(project):
    repo = project(
        {
            "base.py": "class Base:\n    def run(self): ...\n",
            "use.py": "from base import Base\ndef use(b: Base): b.run()\n",
        }
    )
    repo.eat()
    repo.write("sub.py", "from base import Base\nclass Sub(Base):\n    def run(self): ...\n")
    assert repo.eat().rebound == {"sub.py"}
    assert names(repo.open().blast("Sub.run")) == ["use.use"]


def test_old_generations_are_removed_once_nobody_reads_them(shop):
    def stored():
        return sum(path.is_file() for path in (shop.root / ".graphy").rglob("*"))

    counts = []
    for number in range(4):
        shop.write("shop/shelf.py", f"def stock_{number}(): ...\n")
        shop.eat()
        counts.append(stored())
    assert len(set(counts)) == 1
    reader = shop.open()
    reader.hunt("stock")
    shop.write("shop/shelf.py", "def last(): ...\n")
    shop.eat()
    assert stored() > counts[0]
    del reader
    shop.eat()
    assert stored() == counts[0]


def test_answers_hold_when_so_many_files_change_that_the_index_is_built_again(project):
    repo = project(
        {"lib.py": "def old(): ...\ndef new(): ...\n"}
        | {f"m{n}.py": "import lib\ndef f(): lib.old()\n" for n in range(200)}
    )
    repo.eat()
    for changed in (3, 200):
        for number in range(changed):
            repo.write(f"m{number}.py", "import lib\ndef f(): lib.new()\n")
        estate = repo.open()
        assert (estate.blast("lib.old").total, estate.blast("lib.new").total) == (
            200 - changed,
            changed,
        )
