"""Every link in the manual leads somewhere, and every source file that it names exists."""

import re

import pytest

from support import CHECKOUT

PAGES = [
    "README.md",
    "RECON.md",
    "tenants/README.md",
    "tests/bench/README.md",
    *sorted(f"docs/{page.name}" for page in CHECKOUT.glob("docs/*.md")),
]
PACKAGES = ["engine/graphy", "resolvers/graphy_resolvers", "producers/graphy_producers"]
FENCED_CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
INLINE_CODE = re.compile(r"`[^`]*`")
PATH = re.compile(r"(?<![\w./-])(?:[\w-]+/)+(?:[\w.-]*\w)?")
# These begin like the project's own files, but belong to the repos of the examples.
EXAMPLES = {"tests/api.rs", "tests/test_basic.py", "tests/test_cart.py"}


def prose(path):
    return FENCED_CODE.sub("", path.read_text("utf-8"))


def anchors(path):
    """As GitHub makes them: "## `blast(id)` and more" gives `blastid-and-more`."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def places_of(path):
    """Where a path may lie, if it is one of ours. `build/pool.py` leaves out its package."""
    path = path.partition("NAME")[0]  # a placeholder: only the folder before it must exist
    top_folder = path.partition("/")[0]
    if top_folder in ("engine", "resolvers", "producers", "tenants", "tests"):
        return [CHECKOUT / path]
    if not path.endswith(".py"):
        return []
    packages = [CHECKOUT / package for package in PACKAGES]
    return [package / path for package in packages if (package / top_folder).is_dir()]


@pytest.mark.parametrize("name", PAGES)
def test_each_relative_link_and_its_anchor_resolve(name):
    page = CHECKOUT / name
    links = re.findall(r"\]\(([^)\s]+)\)", INLINE_CODE.sub("", prose(page)))
    assert [link for link in links if "://" not in link and not resolves(link, page)] == []


@pytest.mark.parametrize("name", PAGES)
def test_each_source_path_exists(name):
    missing = []
    for path in set(PATH.findall((CHECKOUT / name).read_text("utf-8"))) - EXAMPLES:
        places = places_of(path)
        if places and not any(place.exists() for place in places):
            missing.append(path)
    assert missing == []
