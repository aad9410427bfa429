"""`blast` and `descend`."""

import pytest

import graphy
from support import names


def hops(result):
    return {row["dotted"].removeprefix("shop."): row["hop"] for row in result.rows}


def row_of(result, dotted):
    (row,) = (row for row in result.rows if row["dotted"] == dotted)
    return row


def test_a_blast_lists_dependents_nearest_first(shop):
    assert list(hops(shop.open().blast("rate")).items()) == [
        ("cart", 1),
        ("cart.Cart.total", 1),
        ("cart.Cart.checkout", 2),
        ("tests.test_cart.TestCart.test_total", 2),
        ("web.buy", 3),
    ]


def test_each_row_has_its_chain_and_the_site_of_its_last_hop(shop):
    row = row_of(shop.open().blast("rate"), "shop.cart.Cart.checkout")
    assert row["chain"] == [
        "shop://func/shop.tax.rate",
        "shop://method/shop.cart.Cart.total",
        row["id"],
    ]
    assert (row["via"], row["edge_type"], row["certainty"]) == (row["chain"][1], "calls", "sure")
    assert (row["file"], row["line"], row["site_line"]) == ("src/shop/cart.py", 15, 16)


def test_depth_and_limit_cut_the_answer(shop):
    assert set(hops(shop.open().blast("rate", depth=2)).values()) == {1, 2}
    cut = shop.open().blast("rate", limit=2)
    assert (len(cut.rows), cut.total, cut.truncated) == (2, 5, True)
    assert not shop.open().blast("rate", limit=5).truncated


@pytest.mark.parametrize(
    ("symbols", "options"), [([], {}), (["rate"], {"depth": 0}), (["rate"], {"limit": -1})]
)
def test_bad_arguments_are_refused(shop, symbols, options):
    with pytest.raises(graphy.GraphyError) as error:
        shop.open().blast(*symbols, **options)
    assert error.value.exit_code == 2


def test_several_seeds_give_one_answer(shop):
    each = [hops(shop.open().blast(seed)) for seed in ("rate", "authorize")]
    assert hops(shop.open().blast("rate", "authorize")).keys() == each[0].keys() | each[1].keys()


def test_an_override_may_reach_the_callers_of_its_base_unless_their_receiver_rules_it_out(shop):
    result = shop.open().blast("Card.charge")
    row = row_of(result, "shop.cart.Cart.checkout")
    assert (row["certainty"], row["through"]) == ("may", "shop://method/shop.pay.Method.charge")
    assert row_of(result, "shop.web.buy")["certainty"] == "may"
    assert "pay.at_the_till" not in hops(result)


def test_a_base_method_reaches_its_overrides(shop):
    assert {"pay.Card.charge", "pay.Cash.charge"} <= hops(shop.open().blast("Method.charge")).keys()


def test_a_class_or_module_as_seed_means_its_members_too(shop):
    assert hops(shop.open().blast("shop.tax"))["cart.Cart.total"] == 1
    assert hops(shop.open().descend("shop.cart.Cart"))["tax.rate"] == 1


def test_only_a_module_as_seed_goes_from_module_to_module(shop):
    assert hops(shop.open().blast("shop.tax"))["tests.test_cart"] == 2
    assert "tests.test_cart" not in hops(shop.open().blast("rate"))


def test_a_blast_crosses_from_the_ring_through_a_constructor_and_its_re_exports(shop):
    result = shop.open().blast("lick")
    assert {"postal._core.Parcel.__init__", "postal", "shop", "shop.web.buy"} <= set(names(result))
    assert result.packages.keys() == {"postal", "shop"}
    assert [
        (each["from_corpus"], each["to_corpus"], each["chain"][-1]) for each in result.crossings
    ] == [
        ("stamps", "postal", "postal://method/postal._core.Parcel.__init__"),
        ("postal", "shop", "shop://method/shop.cart.Cart.checkout"),
    ]


def test_the_text_opens_with_counts_by_package_and_a_chain_for_each_crossing(shop):
    first, *rest = shop.run("blast", "lick").stdout.splitlines()
    assert first == "5 dependents of stamps.lick: shop 3, postal 2"
    assert "  shop uses postal (2): Cart.checkout -> Parcel.__init__ -> stamps.lick" in rest


def test_a_crossing_that_only_dispatch_makes_is_marked(project):
    repo = project({
        "app.py": "class Port:\n    def send(self): ...\ndef main(port: Port): port.send()\n",
        "fakes.py": "from app import Port\nclass Fake(Port):\n    def send(self): ...\n",
    })  # fmt: skip
    repo.eat()
    assert "app uses fakes (1): app.main -> Fake.send [may]" in repo.run("descend", "main").stdout


def test_descend_follows_dispatch_and_goes_into_the_ring(shop):
    result = shop.open().descend("checkout")
    assert row_of(result, "shop.pay.authorize")["certainty"] == "may"
    assert row_of(result, "stamps.lick")["certainty"] == "sure"
    assert "web.buy" not in hops(result)


def test_leads_stand_apart_from_the_answer(shop):
    result = shop.open().blast("reverse")
    assert result.rows == []
    assert [(lead["id"], lead["text"]) for lead in result.leads] == [
        ("shop://func/shop.pay.refund", "anything.reverse")
    ]
    assert "but 1 lead" in shop.run("blast", "reverse").stdout
    assert shop.run("blast", "unused").stdout.startswith("No dependents of shop.tax.unused\n")


@pytest.mark.parametrize(
    ("literal", "user"),
    [
        ("subprocess.run", "shop.cart.Cart.print_receipt"),
        ("subprocess", "shop.cart.Cart.print_receipt"),
        ("absent.notify", "shop.web.send"),
        ("len", "shop.cart.Cart.total"),
    ],
)
def test_a_name_outside_the_graph_starts_from_its_labels(shop, literal, user):
    assert row_of(shop.open().blast(literal), user)["hop"] == 1


def test_recursion_ends(project):
    repo = project({"app.py": "def ping(): pong()\ndef pong(): ping(); pong()\n"})
    repo.eat()
    assert names(repo.open().blast("ping")) == names(repo.open().descend("ping")) == ["app.pong"]


def test_a_cut_answer_says_how_much_there_is_and_how_to_get_it(project):
    repo = project(
        {"app.py": "def core(): ...\n" + "".join(f"def user{n}(): core()\n" for n in range(25))}
    )
    repo.eat()
    assert "20 of 25; --limit 0 shows all" in repo.run("blast", "core", "--limit", "20").stdout
    assert " of 25" not in repo.run("blast", "core", "--limit", "0").stdout


def test_the_reply_is_bounded_however_much_depends_on_the_seed(project):
    users = "from core import log\n" + "".join(
        f"def user{n}(x): log(); x.log()\n" for n in range(20)
    )
    repo = project({"core.py": "def log(): ...\n"} | {f"package{n}.py": users for n in range(100)})
    repo.eat()
    assert len(repo.run("blast", "log").stdout) < 8000
    assert len(repo.run("blast", "log", "--json").stdout) < 30_000
    assert len(repo.run("explain", "log").stdout) < 8000
    assert repo.open().blast("log").total == 2100
