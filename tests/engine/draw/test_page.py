"""The page, in a real browser."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

import samples
from browser import CHROMIUM, launched, load, search
from support import Repo, make_environment

HOSTILE = "</script><img src=x onerror=alert(1)> {{data}} \"'"


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    repo = Repo(
        folder / "<b>shop",
        samples.SHOP | {"odd.py": f'def odd(x="</script>"):\n    """{HOSTILE} end"""\n'},
    )
    repo.write(
        "supabase/functions/mail/index.ts", "function deliver() {}\nDeno.serve(() => deliver());\n"
    )
    repo.write("web.ts", 'export function order() { client.functions.invoke("mail"); }\n')
    repo.commit()
    repo.eat(site_packages=make_environment(folder / "env", samples.INSTALLED))
    repo.file = repo.json("showcase")["rows"][0]["file"]
    return repo


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH; .ci/run installs it")
    with launched() as browser:
        yield browser


@pytest.fixture
def page(browser, repo):
    """No test may cause an error or a request."""
    page, troubles = browser.new_page(reduced_motion="reduce"), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: troubles.append(str(what)))
    page.on(
        "request",
        lambda request: (
            request.url.partition("#")[0] == Path(repo.file).as_uri()
            or troubles.append(request.url)
        ),
    )
    load(page, repo.file)
    yield page
    page.close()
    assert troubles == []


def picture(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.getElementById('map').toDataURL()")


def test_the_overview_has_pillars_dependencies_health_settings_and_questions(page):
    for text in (
        "Pillars",
        "postal",
        "probably dead",
        '"mcpServers"',
        "What breaks if",
        "Who uses",
        "How does",
    ):
        expect(page.locator("#panel")).to_contain_text(text)
    page.click("text=How does")
    expect(page.locator("h1")).to_contain_text("reaches")


@pytest.mark.parametrize(
    "symbol", ["tax.rate", "Card.charge", "stamps.lick", "cart.Cart", "shop.tax", "deliver"]
)
def test_a_blast_on_the_page_is_that_of_the_verb(page, repo, symbol):
    search(page, symbol)
    expect(page.locator("#panel")).to_contain_text(
        f"Blast radius: {repo.open().blast(symbol).total} dependent"
    )


def test_search_select_zoom_share_and_go_back(page, repo):
    whole = picture(page)
    search(page, "rate")
    for text in (
        'def rate(country: str = "DE")',
        "The rate in percent.",
        "src/shop/tax.py:4",
        "Cart.total",
        "Test: Save",
    ):
        expect(page.locator("#panel")).to_contain_text(text)
    chosen = picture(page)
    page.mouse.move(300, 300)
    page.mouse.wheel(0, -400)
    page.wait_for_url("**view=**")
    assert len({whole, chosen, picture(page)}) == 3
    address = page.url
    page.click("#panel >> text=Cart.total")
    expect(page.locator("h1")).to_have_text("Cart.total")
    page.go_back()
    expect(page.locator("h1")).to_have_text("rate")
    page.reload()
    expect(page.locator("h1")).to_have_text("rate")
    assert page.url == address
    page.go_back()
    expect(page.locator("h1")).to_have_text("<b>shop")
    assert picture(page) == whole


def test_two_symbols_show_the_chain_between_them_in_either_order(page):
    search(page, "lick")
    expect(page.locator("h1")).to_have_text("lick")
    search(page, "buy", "Shift+Enter")
    expect(page.locator("#panel ol a")).to_have_text(
        ["buy", "Cart.checkout", "Parcel.__init__", "lick"]
    )


def test_the_map_can_be_clicked_and_used_by_keyboard_in_the_dark_and_in_a_narrow_window(page):
    page.set_viewport_size({"width": 380, "height": 700})
    page.keyboard.press("0")
    light = picture(page)
    page.click("#theme")
    assert picture(page) != light and page.evaluate("document.documentElement.scrollWidth") == 380
    page.focus("#map")
    for key in ("+", "+", "ArrowUp", "ArrowLeft"):
        page.keyboard.press(key)
    picture(page)
    page.keyboard.press("Enter")
    page.wait_for_url("**#symbol=**")
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_have_text("<b>shop")
    picture(page)
    page.mouse.click(100, 200)
    page.wait_for_url("**#symbol=**")


def test_text_stays_text_and_a_bad_address_shows_the_overview(page, repo):
    search(page, "odd.odd")
    expect(page.locator(".doc")).to_contain_text(HOSTILE)
    assert page.locator("img, b").count() == 0
    load(page, repo.file, "#symbol=nope&view=a,b&pillar=99&folder=-1")
    expect(page.locator("h1")).to_have_text("<b>shop")


def test_a_url_is_cloned_and_eaten_and_nothing_of_it_is_run_or_believed(project):
    source = project(
        {
            "setup.py": "open('ran', 'w')\n",
            "a.py": "def f(): ...\n",
            ".graphy/tenant.json": '{"options": {"packages": ["x"]}}',
        },
        name="far",
    )
    source.commit()
    here = project(name="here")
    for _ in range(2):
        (row,) = here.json("showcase", source.root.as_uri())["rows"]
    assert (row["definitions"], here.git("status", "--porcelain", cwd="far")) == (3, "")
    assert os.path.isfile(row["file"])
    assert not list(here.root.rglob("ran"))
    assert here.json("showcase", f"{source.root.as_uri()}-absent")["error"]["code"] == "no-git"
    assert project(name="empty").json("showcase")["rows"][0]["definitions"] == 0
