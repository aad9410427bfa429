"""Each release's surface still stands, and what it stored opens whole. See `record_release.py`."""

import json

import pytest

from released import commands, stores, surface
from support import CHECKOUT

RELEASES = sorted(path.parent for path in CHECKOUT.glob("tests/formats/*/surface.json"))


def recorded(release, name):
    return json.loads((release / name).read_bytes())


def as_released(today, released):
    """Today's answer, less the fields that were added since."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: as_released(today[key], released[key]) for key in released if key in today}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(as_released, today, released))
    return today


def test_the_surface_of_every_release_still_stands(tmp_path):
    today = surface.measure(tmp_path)
    assert RELEASES
    for release in RELEASES:
        broken = surface.breaks(recorded(release, "surface.json"), today)
        assert not broken, "\n".join([f"{release.name} promised otherwise:", *broken])


@pytest.mark.parametrize("stored", stores.READERS)
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_what_a_release_stored_opens_whole(tmp_path, release, stored):
    contents = recorded(release, "contents.json")
    if stored not in contents:
        pytest.skip("the format is newer than this release")
    today = stores.READERS[stored](stores.restored(tmp_path, release), release)
    assert as_released(today, contents[stored]) == contents[stored]


@pytest.mark.parametrize(
    ("later", "complaint"),
    [
        (lambda self, seed, target, *, depth=None, more=1: ..., None),
        (lambda self, seed, target=None, depth=None: ..., None),
        (lambda self, seed, target: ..., "lost `takes depth`"),
        (lambda self, start, target, *, depth=None: ..., "lost `takes seed`"),
        (lambda self, target, seed, *, depth=None: ..., "lost `position 1 is seed`"),
        (lambda self, seed, *, target, depth=None: ..., "lost `position 2 is target`"),
        (lambda self, seed, target, *, depth=None, more: ..., "now requires more"),
        (lambda self, seed, target, *, depth=3: ..., "lost `depth defaults to None`"),
    ],
)
def test_a_signature_may_only_grow(later, complaint):
    subject = "python graphy.Estate.walk"
    released = {subject: recorded(CHECKOUT / "tests/formats/06d19ad", "surface.json")[subject]}
    broken = surface.breaks(released, {subject: [*surface.parameters(later)]})
    assert f"{subject}: {complaint}" in broken if complaint else not broken


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({"rows": [{"line": 2, "via": "a", "more": 1}]}, []),
        ({"rows": [{"line": "2", "via": None}]}, ["answer: lost `.rows[].line: number`"]),
        ({"rows": [{"line": 2}]}, ["answer: lost `has .rows[].via`"]),
    ],
)
def test_an_answer_may_only_gain_fields(later, expected):
    released = {"answer": [*commands.fields({"rows": [{"line": 1, "via": None}]})]}
    assert surface.breaks(released, {"answer": [*commands.fields(later)]}) == expected
    assert surface.breaks(released, {}) == ["answer: is gone"]
