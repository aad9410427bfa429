"""Every way of naming a definition, and what happens when a name fits several or none."""

import pytest

import graphy

TOTAL = "shop://method/shop.cart.Cart.total"


@pytest.mark.parametrize(
    ("symbol", "id"),
    [
        (TOTAL, TOTAL),
        ("total", TOTAL),
        ("Cart.total", TOTAL),
        ("shop.cart.Cart.total", TOTAL),
        ("shop.Cart.total", TOTAL),
        ("GiftCart.total", TOTAL),
        (" `Cart.total()` ", TOTAL),
        ("shop.cart:Cart.total", TOTAL),
        ("src/shop/cart.py:Cart.total", TOTAL),
        ("src/shop/cart.py:13", TOTAL),
        ("src/shop/cart.py:13:16:", TOTAL),
        ("cart.py:12", TOTAL),
        ("src/shop/cart.py:10", "shop://method/shop.cart.Cart.__init__"),
        ("src/shop/cart.py:1", "shop://module/shop.cart"),
        ("./src/shop/cart.py", "shop://module/shop.cart"),
        ("src\\shop\\cart.py", "shop://module/shop.cart"),
        ("src/shop/", "shop://module/shop"),
        ("shop", "shop://module/shop"),
        (
            "tests/test_cart.py::TestCart::test_total[a.b]",
            "tests://method/tests.test_cart.TestCart.test_total",
        ),
        ("send", "shop://func/shop.web.send"),
        ("postal.send", "postal://func/postal._core.send"),
        ("shop.Parcel", "postal://class/postal._core.Parcel"),
        ("postal/_core.py:9", "postal://func/postal._core.send"),
        ("RATE", "shop://var/shop.tax.RATE"),
    ],
)
def test_a_symbol_names_one_node(shop, symbol, id):
    assert shop.open().explain(symbol).rows[0]["id"] == id


def test_a_file_may_be_given_as_the_shell_completes_it(shop):
    for symbol in ("../src/shop/cart.py:13", f"{shop.root}/src/shop/cart.py:13"):
        assert shop.json("explain", symbol, cwd="tests")["rows"][0]["id"] == TOTAL


def test_several_matches_are_listed_and_none_is_chosen(shop):
    with pytest.raises(graphy.AmbiguousSymbol) as error:
        shop.open().blast("charge")
    assert error.value.candidates == [
        f"shop://method/shop.pay.{name}.charge" for name in ("Method", "Card", "Cash")
    ]


@pytest.mark.parametrize(
    "symbol", ["totl", "Total", "Crat.total", "Card.total", "shop://func/shop.cart.Cart.total"]
)
def test_a_near_name_is_offered_and_never_answered_for(shop, symbol):
    with pytest.raises(graphy.UnknownSymbol) as error:
        shop.open().blast(symbol)
    assert error.value.candidates[0] == TOTAL


@pytest.mark.parametrize(
    "symbol",
    ["", " ", ".", "..", "/", ":", "://", "::", "a::", "rt.total", "art.py", "\udcff", "\0"],
)
def test_nonsense_and_parts_of_names_are_unknown(shop, symbol):
    with pytest.raises(graphy.UnknownSymbol):
        shop.open().blast(symbol)


def test_a_line_past_the_end_and_a_plain_folder_are_explained(shop):
    with pytest.raises(graphy.UnknownSymbol, match="lines 1 to 12"):
        shop.open().explain("tax.py:99")
    with pytest.raises(graphy.UnknownSymbol, match="folder") as error:
        shop.open().explain("tests")
    assert error.value.candidates == ["tests://module/tests.test_cart"]


def test_a_long_list_of_candidates_is_cut_and_says_so(project):
    repo = project({f"m{number}.py": "def run(): ...\n" for number in range(50)})
    repo.eat()
    with pytest.raises(graphy.AmbiguousSymbol, match=r"50 definitions \(30 shown") as error:
        repo.open().explain("run")
    assert len(error.value.candidates) == 30


def test_awkward_names_are_found_as_they_are_typed(project):
    repo = project(
        {"my-tool.py": "def größe(): ...\n", "my scripts/run it.py": "def work(): ...\n"}
    )
    repo.eat()
    for symbol in (
        "größe",
        "my-tool.größe",
        "my-tool.py:1",
        "my scripts/run it.py:1",
        "my scripts/run it.py:work",
    ):
        assert repo.open().explain(symbol).rows[0]["kind"] == "func"
