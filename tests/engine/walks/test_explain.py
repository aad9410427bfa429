def test_a_definition_comes_with_its_source_and_neighbours(shop):
    result = shop.open().explain("rate")
    (row,) = result.rows
    assert row["signature"] == 'def rate(country: str = "DE") -> int'
    assert row["doc"] == "The rate in percent.\n\nIt is the same everywhere."
    assert row["source"].splitlines()[-1] == "    return RATE"
    assert [
        (each["name"], each["edge_type"], each["rule"], each["site_line"])
        for each in result.callers
    ] == [
        ("total", "calls", "import", 13),
        ("cart", "imports", "import", 5),
    ]
    assert [each["name"] for each in result.callees] == ["RATE"]


def test_a_class_lists_its_members_up_to_the_limit(shop):
    result = shop.open().explain("Cart", limit=2)
    assert ([member["name"] for member in result.members], result.members_total) == (
        ["__init__", "items"],
        5,
    )
    assert "2 of 5; --limit 0" in shop.run("explain", "Cart", "--limit", "2").stdout


def test_the_text_places_each_neighbour_at_its_site(shop):
    lines = [line.split() for line in shop.run("explain", "rate").stdout.splitlines()]
    assert lines[0] == ["shop://func/shop.tax.rate", "src/shop/tax.py:4-9"]
    assert ["calls", "shop.cart.Cart.total", "src/shop/cart.py:13", "[import]"] in lines


def test_source_that_may_have_moved_is_not_shown(project):
    repo = project({"app.py": "def work(): ...\n"})
    repo.eat()
    repo.write("app.py", "SOMETHING = 'else'\ndef work(): ...\n")
    result = repo.open(on_stale="warn").explain("work")
    assert (result.stale, result.rows[0]["source"]) == (True, None)
