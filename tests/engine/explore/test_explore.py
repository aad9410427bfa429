"""What a view holds, and in which order."""

import os
import re
import shutil

import pytest

import graphy
import samples

RETRY = """\
    {prefix}def {name}(request, attempts):
        for attempt in range(attempts):
            response = {wait}request.send(timeout=attempt + 1)
            if response.status < 500 and not response.is_throttled:
                return response
        raise TimeoutError(request.url)
    """


def levels(result):
    return {row["name"]: row["level"] for row in result.rows}


def eaten(repo):
    repo.eat()
    return repo.open()


def test_source_is_whole_numbered_and_begins_at_its_decorators(project):
    text = "import functools\n\n@functools.wraps(\n    print,\n)\n@functools.cache\ndef follow_links():\n    return 1\n"
    reply = eaten(project({"web.py": text})).explore("how are links followed").text
    numbered = "".join(f"{number} {line}\n" for number, line in enumerate(text.splitlines()[2:], 3))
    assert reply.startswith(f"web.py:7-8 follow_links\n{numbered}")


def test_a_doc_above_a_definition_is_summarised_in_its_heading(project):
    repo = project(
        {
            "a.ts": "/** Rounds a price down. Never up. */\nexport function floorPrice(x: number) {}\n"
        }
    )
    assert (
        "a.ts:2-2 floorPrice # Rounds a price down.\n2 export"
        in eaten(repo).explore("rounding").text
    )


@pytest.mark.parametrize(
    "query", ["parse", "what calls `parse`", "parse()", "where is lib.parse defined"]
)
def test_an_exact_symbol_beats_lookalikes(project, query):
    lookalike = 'def parse_parser(parse):\n    """Parse what calls lib, to parse it as defined."""\n    return parse(parse)\n'
    assert (
        eaten(project({"lib.py": f"{lookalike}def parse(): ...\n"})).explore(query).rows[0]["name"]
        == "parse"
    )


def test_product_code_comes_first_unless_the_query_asks_for_tests_or_a_dependency(project, install):
    body = "    value = 1\n    return value\n"
    install({"oven.py": f"def bake_bread():\n{body}"})
    files = {
        "app.py": f"import oven\ndef bake_bread():\n{body}",
        "tests/test_app.py": f"def test_bake_bread():\n{body}",
    }
    estate = eaten(project(files))
    first = {
        query: estate.explore(f"{query} bake bread").rows[0]["file"]
        for query in ("how to", "tests of", "oven")
    }
    assert first == {"how to": "app.py", "tests of": "tests/test_app.py", "oven": "oven.py"}
    assert "[dependency" in estate.explore("oven bake bread").text


def test_the_graph_brings_in_a_neighbour_that_shares_no_word_but_never_a_namesake(project):
    repo = project({
        "a.py": "from b import shuffle\ndef deal_cards(x):\n    shuffle()\n    return x.cut()\n",
        "b.py": "def shuffle():\n    n = 1\n    return n\ndef cut():\n    n = 1\n    return n\n",
    })  # fmt: skip
    result = eaten(repo).explore("deal cards")
    assert "shuffle [used by deal_cards]" in result.text and "cut" not in levels(result)


def test_boilerplate_is_marked_down(project):
    method = "class {}:\n    def {}(self):\n        text = self.wombat\n        return text\n"
    repo = project({"a.py": method.format("A", "__repr__"), "z.py": method.format("Z", "show")})
    assert eaten(repo).explore("wombat").rows[0]["name"] == "Z.show"


def test_a_near_duplicate_is_dropped_and_named(project):
    twins = {
        "sync.py": RETRY.format(prefix="", name="retry", wait=""),
        "tasks.py": RETRY.format(prefix="async ", name="retry", wait="await "),
    }
    estate = eaten(project(twins))
    result = estate.explore("throttled requests")
    assert result.text.count("TimeoutError") == 1 and re.search(
        r"near-duplicates: retry \w+.py:1", result.text
    )
    assert (
        estate.explore("throttled", pin=["sync.retry", "tasks.retry"]).text.count("TimeoutError")
        == 2
    )


def test_one_module_does_not_take_the_whole_view(project):
    def function(name):
        return f"def {name}():\n    return wombat({', '.join(f'{name}_{part}' for part in 'abcdefgh')})\n"

    repo = project({"a.py": "".join(function(f"a{n}") for n in range(30)), "z.py": function("z10")})
    assert levels(eaten(repo).explore("wombat", tokens=400))["z10"] == "source"


def test_a_body_that_does_not_fit_is_downgraded_and_omissions_are_counted(project):
    others = "".join(f"def small_{number}():\n    return 'invoice'\n" for number in range(60))
    estate = eaten(
        project({"a.py": "def invoice(customer):\n" + "    customer.bill()\n" * 200 + others})
    )
    result = estate.explore("invoice", tokens=300)
    assert "a.py:1-201 def invoice(customer) [body omitted]" in result.text
    assert (
        result.truncated
        and f"Omitted {result.omitted} of {result.total}" in result.text
        and result.omitted > 30
    )
    assert levels(estate.explore("invoice", tokens=3000))["invoice"] == "source"


def test_a_long_signature_keeps_its_names(project):
    parameters = ", ".join(
        f"option_{number}: dict[str, Callable[[int], str]] = {{'a': ')'}}" for number in range(5)
    )
    result = eaten(project({"a.py": f"def tune({parameters}) -> None: ...\n"})).explore(
        "tune", level="structure"
    )
    assert (
        result.rows[0]["signature"]
        == "def tune(option_0, option_1, option_2, option_3, option_4) -> None"
    )


@pytest.mark.parametrize("level", ["map", "structure", "source"])
@pytest.mark.parametrize("query", ["", "charge the card"])
def test_a_level_gives_that_resolution_alone(shop, level, query):
    assert set(levels(shop.open().explore(query, level=level, tokens=5000)).values()) == {level}


def test_structure_shows_relations_and_marks_none_that_is_not_an_edge(shop):
    rows = {row["name"]: row for row in shop.open().explore("Cart.total", level="structure").rows}
    assert (rows["Cart.total"]["uses"], rows["Cart.total"]["used_by"]) == (
        ["rate"],
        ["Cart.checkout"],
    )


def test_a_pin_is_kept_whatever_the_query_and_the_budget(shop):
    assert levels(shop.open().explore("card", pin="tax.rate"))["rate"] == "source"
    assert levels(shop.open().explore("zzzz", pin=["Cart"], tokens=80))["Cart"] == "structure"
    with pytest.raises(graphy.UnknownSymbol):
        shop.open().explore(pin=["nothing"])


def test_focus_zooms_on_a_definition_or_a_package(shop):
    near = levels(shop.open().explore(focus="Cart.total"))
    assert (
        near["Cart.total"] == "source"
        and {"rate", "Cart.checkout"} <= near.keys()
        and "Cash" not in near
    )
    assert "test_cart" not in shop.open().explore(focus="src/shop/", level="map").text


def test_why_shows_the_scores(shop):
    assert re.search(r"score [\d.]+, text [\d.]+", shop.run("explore", "percent", "--why").stdout)
    assert "score" not in shop.run("explore", "percent").stdout


def test_an_orientation_covers_the_repo_at_any_size(project):
    files = {
        f"app/{part}/m{n}.py": "from app.core import Engine\ndef f(): Engine()\n"
        for part in "abc"
        for n in range(40)
    }
    estate = eaten(
        project(
            files
            | {"app/core.py": "class Engine: ...\n", "tests/test_a.py": "", "tests/test_b.py": ""}
        )
    )
    for tokens in (150, 600, 6000):
        result = estate.explore(tokens=tokens)
        assert (
            result.about.startswith("repo: 123 python files (2 of tests)")
            and "Engine" in result.text
        )
        assert sum(row.get("files", 1) for row in result.rows if row["level"] == "map") == 123


def test_no_match_exits_1_and_an_empty_repo_is_no_error(shop, project):
    done = shop.run("explore", "zzzz")
    assert done.returncode == 1 and done.stdout.startswith("Nothing matches.")
    assert eaten(project()).explore().rows == []


def test_a_receipt_frees_the_budget_until_the_body_changes(project):
    def function(name, value=1):
        return f"def wombat_{name}():\n" + "".join(
            f"    {name}_{n} = {name}.{name}{n}({value})\n" for n in range(9)
        )

    repo = project({"a.py": function("one") + function("two") + function("six")})
    estate = eaten(repo)

    def sent(result):
        return {name for name, level in levels(result).items() if level == "source"}

    first = estate.explore("wombat", tokens=260)
    second = repo.json("explore", "wombat", "--tokens", "2000", "--have", first.receipt)
    assert first.receipt == estate.explore("wombat", tokens=260).receipt != second["receipt"]
    assert (
        sent(first)
        == {"wombat_one"}
        == {row["name"] for row in second["rows"] if row["level"] == "held"}
    )
    assert sent(estate.explore("wombat", tokens=260, have=[first.receipt])) == {"wombat_six"}
    repo.write("a.py", "\n\n" + function("one") + function("two", 2) + function("six"))
    assert sent(estate.explore("wombat", have=f"{first.receipt},{second['receipt']}")) == {
        "wombat_two"
    }


def test_a_class_and_its_methods_are_not_sent_twice(shop):
    estate = shop.open()
    whole, part = (
        estate.explore(name, tokens=tokens, level="source")
        for name, tokens in (("Cart", 220), ("Cart.total", 70))
    )
    assert whole.text.count("len(self.items)") == part.text.count("len(self.items)") == 1
    assert "len(self.items)" not in estate.explore("Cart.total", have=whole.receipt).text
    assert "len(self.items)" not in estate.explore("Cart", have=part.receipt).text


def test_an_unknown_or_damaged_receipt_is_said_and_hides_nothing(project):
    repo = project(samples.SHOP)
    first = eaten(repo).explore("rate")
    (path,) = (repo.root / ".graphy/receipts").iterdir()
    path.write_text(path.read_text()[:20])
    again = repo.open().explore("rate", have=[first.receipt, "../../x"])
    assert again.rows == first.rows and "Unknown receipts: 2." in again.text


def test_the_index_follows_edits_and_equals_a_new_one(project):
    repo = project(samples.SHOP)
    estate = eaten(repo)
    assert not (repo.root / ".graphy/search").exists() and not estate.explore("wombat").rows
    repo.write(
        "src/shop/tax.py",
        (repo.root / "src/shop/tax.py").read_text().replace("RATE\n", "RATE  # wombat\n"),
    )
    updated = estate.explore("wombat rate", why=True)
    assert "# wombat" in updated.text and len(os.listdir(repo.root / ".graphy/search")) == 1
    shutil.rmtree(repo.root / ".graphy")
    assert eaten(repo).explore("wombat rate", why=True).text == updated.text


@pytest.mark.parametrize("size", [0, 100])
def test_a_damaged_index_is_made_again(project, size):
    repo = project(samples.SHOP)
    before = eaten(repo).explore("rate").text
    for path in (repo.root / ".graphy/search").iterdir():
        os.truncate(path, size)
    assert repo.run("explore", "rate").stdout == before


def test_a_stale_estate_shows_no_lines_that_may_have_moved(project):
    repo = project(samples.SHOP)
    repo.eat()
    original = (repo.root / "src/shop/tax.py").read_text()
    repo.write("src/shop/tax.py", f"import os\n{original}")
    result = repo.open(on_stale="warn").explore("tax.rate")
    assert levels(result)["rate"] == "structure" and "The estate is stale." in result.text
    repo.write("src/shop/tax.py", original)
    assert "return RATE" in repo.open().explore("return").text


def test_it_works_where_nothing_can_be_written(project, tmp_path):
    repo = project(samples.SHOP)
    estate = eaten(repo)
    (outside := tmp_path / "outside").mkdir()
    for name in ("search", "receipts"):
        (repo.root / ".graphy" / name).symlink_to(outside)
    first = estate.explore("tax.rate")
    assert levels(estate.explore("tax.rate", have=first.receipt))["rate"] == "held"
    assert os.listdir(outside) == []


def test_users_of_one_name_are_told_apart_by_their_files(project):
    user = "from ledger import record_entry\ndef add():\n    record_entry()\n"
    repo = project({"ledger.py": "def record_entry(): ...\n", "cart.py": user, "wish.py": user})
    rows = eaten(repo).explore("record_entry add").rows
    (row,) = [row for row in rows if row["name"] == "record_entry"]
    assert sorted(row["used_by"]) == ["add in cart.py", "add in wish.py"]
