"""The walks are written twice, in Python over the index and in SQL over the shards. They must agree."""

import pytest

import graphy

DISPATCH = """\
    class Shape:
        def __init__(self): self.area()
        def area(self): ...
        @property
        def name(self): ...
    class Round(Shape):
        def area(self): return super().area()
    class Circle(Round):
        def area(self): pi()
        name = "circle"
    class Flat:
        def area(self): ...
    class Square(Flat, Shape): ...
    def pi(): pi()
    def any_shape(shape: Shape): shape.area(), shape.name
    def round_only(shape: Round): shape.area()
    def exact(): Shape().area()
    def either(x): (any_shape if x else exact)()
    """
COLUMNS = ("id", "hop", "via", "edge_type", "certainty", "file", "line")


def assert_walks_agree(repo, verb):
    estate = repo.open()
    seeds = repo.column("SELECT id FROM nodes")
    walks = [f"(SELECT '{id}' AS seed, {', '.join(COLUMNS)} FROM {verb}('{id}'))" for id in seeds]
    # The time to plan a query grows faster than the number of walks in it.
    queries = [" UNION ALL ".join(walks[start : start + 8]) for start in range(0, len(walks), 8)]
    rows = [
        (id, *map(row.get, COLUMNS))
        for id in seeds
        for row in getattr(estate, verb)(id, limit=0).rows
    ]
    assert len(rows) > len(seeds)
    assert sorted(row for query in queries for row in repo.select(query)) == sorted(rows)


@pytest.mark.parametrize("verb", ["blast", "descend"])
def test_the_macros_equal_the_verbs_across_packages(shop, verb):
    assert_walks_agree(shop, verb)


@pytest.mark.parametrize("verb", ["blast", "descend"])
def test_the_macros_equal_the_verbs_through_dispatch(project, verb):
    repo = project(
        {
            "geo/shapes.py": DISPATCH,
            "geo/__init__.py": "from geo.shapes import *\n",
            "app.py": "import geo",
        }
    )
    repo.eat()
    assert_walks_agree(repo, verb)


def test_a_macro_refuses_what_is_not_an_id(shop):
    with pytest.raises(graphy.GraphyError, match="no node has the id rate"):
        shop.open().sql("FROM blast('rate')")
