from itertools import pairwise

from support import names


def test_the_rows_are_the_path_from_seed_to_target(shop):
    result = shop.open().walk("buy", "lick")
    assert names(result) == [
        "shop.web.buy",
        "shop.cart.Cart.checkout",
        "postal._core.Parcel.__init__",
        "stamps.lick",
    ]
    assert [row["hop"] for row in result.rows] == [0, 1, 2, 3]
    assert all(row["via"] == before["id"] for before, row in pairwise(result.rows))


def test_a_walk_is_directed(shop):
    done = shop.run("walk", "lick", "buy")
    assert (done.returncode, done.stdout.split(".")[0]) == (1, "No path from stamps")
    assert shop.open().walk("lick", "buy").rows == []


def test_the_shortest_of_several_paths_is_taken(project):
    repo = project(
        {
            "app.py": "def a(): b(); z()\ndef b(): c()\ndef c(): end()\ndef z(): end()\ndef end(): ...\n"
        }
    )
    repo.eat()
    assert names(repo.open().walk("a", "end")) == ["app.a", "app.z", "app.end"]
    assert repo.open().walk("a", "end", depth=1).rows == []


def test_modules_are_joined_by_their_imports(shop):
    assert names(shop.open().walk("shop", "stamps")) == ["shop", "postal", "postal._core", "stamps"]


def test_a_class_as_seed_starts_from_its_members(shop):
    rows = shop.open().walk("Cart", "rate").rows
    assert [(row["name"], row["edge_type"]) for row in rows] == [
        ("Cart", None),
        ("total", "contains"),
        ("rate", "calls"),
    ]


def test_a_module_as_target_is_reached_in_a_member(shop):
    assert names(shop.open().walk("total", "shop.tax"))[-1] == "shop.tax.rate"


def test_the_ends_may_be_flags_or_arguments(shop):
    by_flags = shop.run("walk", "--target", "rate", "--seed", "buy")
    assert (
        by_flags.stdout.splitlines()[:5] == shop.run("walk", "buy", "rate").stdout.splitlines()[:5]
    )
    assert by_flags.stdout.startswith("shop.web.buy reaches shop.tax.rate in 3 hops")
