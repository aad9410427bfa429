"""`--own`, `--no-tests`, `--sure` and `--sites`, and a long answer that can be read."""

import pytest

from support import names

FILES = {
    "tax.py": "def rate(): ...\ndef other(): ...",
    "cart.py": """
        from tax import other, rate
        def twice():
            rate()
            rate()
        def either(flag): (rate if flag else other)()
        def nearest_by_chance(flag):
            chosen = twice if flag else other
            chosen()
    """,
    "tests/test_cart.py": "import cart\ndef test_twice(): cart.twice()",
}


@pytest.fixture
def shop(project):
    repo = project(FILES)
    repo.eat()
    return repo


def test_tests_can_be_left_out(shop):
    every, without = (shop.open().blast("rate", no_tests=flag) for flag in (False, True))
    (left_out,) = set(names(every)) - set(names(without))
    assert (left_out.endswith("test_twice"), without.total) == (True, every.total - 1)


def test_an_answer_that_flags_have_emptied_says_so(project):
    repo = project({"tax.py": "def rate(): ...", "test_tax.py": "from tax import rate"})
    repo.eat()
    answer = repo.run("blast", "rate", "--no-tests", "--sure", "--own").stdout
    assert answer == "No sure dependents of tax.rate in the repo outside tests\n"


def test_dependencies_can_be_left_out_and_are_still_walked_through(project, install):
    install({"lib.py": "def low(): ...\ndef high(): low()"})
    repo = project({"app.py": "import lib\ndef main(): lib.high()"})
    repo.eat()
    assert names(repo.open().blast("lib.low", own=True)) == ["app.main"]
    assert names(repo.open().descend("main", own=True)) == []
    assert repo.run("walk", "main", "lib.low").returncode == 0
    assert repo.run("walk", "main", "lib.low", "--own").returncode == 1


def test_sure_finds_a_longer_way_where_the_shortest_is_uncertain(project):
    code = """
        class Base:
            def run(self): ...
        class Job(Base):
            def run(self): ...
        def direct(): Job().run()
        def only_may(base: Base): base.run()
        def both(base: Base):
            base.run()
            direct()
    """
    repo = project({"a.py": code})
    repo.eat()
    estate = repo.open()
    hops = {row["name"]: row["hop"] for row in estate.blast("Job.run", sure=True).rows}
    assert hops == {"direct": 1, "both": 2}
    assert estate.blast("Job.run").uncertain == 2
    assert estate.walk("both", "Job.run", sure=True).total == 3


def test_sites_gives_a_row_for_each_use(shop):
    rows = shop.json("blast", "rate", "--sites", "--depth", "1")["rows"]
    assert [row["site_line"] for row in rows if row["name"] == "twice"] == [4, 5]
    assert " uses of tax.rate" in shop.run("blast", "rate", "--sites").stdout


def test_flags_that_cannot_narrow_tests_are_refused(shop):
    done = shop.run("blast", "rate", "--tests", "--sure")
    assert (done.returncode, "--tier" in done.stderr) == (2, True)


def test_text_puts_sure_product_code_first_and_counts_the_rest(project):
    tests = "".join(f"def test_{number}(): rate()\n" for number in range(40))
    repo = project(
        {
            "tax.py": "def rate(): ...\ndef near(): rate()\ndef far(): near()",
            "tests/test_tax.py": f"from tax import rate\n{tests}",
        }
    )
    repo.eat()
    lines = repo.run("blast", "rate").stdout.splitlines()
    shown = [line.split()[1] for line in lines if line[:2] in ("1 ", "2 ")]
    assert shown[:2] == ["tax.near", "tax.far"]
    assert lines[-2:] == ["Not shown: 33 in tests", "10 of 43; --limit 0 shows all"]
    assert [row["hop"] for row in repo.json("blast", "rate")["rows"]] == [1] * 30
