import pytest

import graphy
from support import names


def test_exact_names_come_first_and_the_repo_before_its_dependencies(shop):
    assert names(shop.open().hunt("send")) == ["shop.web.send", "postal._core.send"]
    assert [(row["name"], row["match"]) for row in shop.open().hunt("Cart").rows] == [
        ("Cart", "exact"),
        ("cart", "case"),
        ("GiftCart", "part"),
        ("test_cart", "part"),
        ("TestCart", "part"),
    ]


@pytest.mark.parametrize("text", ["Card.charge", "card.ch", "Card.*"])
def test_a_dotted_text_matches_the_end_of_the_path(shop, text):
    assert names(shop.open().hunt(text)) == ["shop.pay.Card.charge"]


def test_wildcards_match_whole_names(shop):
    assert names(shop.open().hunt("re*se")) == ["shop.pay.reverse"]


def test_case_is_folded_in_any_script(project):
    repo = project({"app.py": "def Überblick(): ...\ndef 数据(): ...\n"})
    repo.eat()
    assert names(repo.open().hunt("über")) == ["app.Überblick"]
    assert names(repo.open().hunt("数")) == ["app.数据"]


def test_no_hit_offers_near_names(shop):
    result = shop.open().hunt("authorise")
    assert (result.rows, result.near) == ([], ["shop://func/shop.pay.authorize"])


def test_an_empty_text_is_refused(shop):
    with pytest.raises(graphy.GraphyError, match="give a name"):
        shop.open().hunt(" ")
