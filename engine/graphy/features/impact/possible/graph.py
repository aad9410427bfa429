"""Puts all kinds of link together, and joins the tests to them."""

from __future__ import annotations

from collections.abc import Sequence

from graphy.build.languages import family_of
from graphy.features.impact.possible import modules
from graphy.features.impact.possible.definitions import DefinitionLinker
from graphy.features.impact.possible.links import Guess, Hub, Links
from graphy.features.impact.possible.reflection import ReflectionLinker
from graphy.features.impact.possible.unread import UnreadLinker
from graphy.features.impact.possible.usage import Usage
from graphy.features.impact.possible.uses import UseLinker
from graphy.store.own import Own
from graphy_resolvers.plugins.runner import Test


def links_of(own: Own, tests: Sequence[Test]) -> Links:
    """The hub of each test has its position among `tests`."""
    usage, links = Usage(own), Links()
    UseLinker(usage, links).link_all()
    usage.wiring.link_all(links)
    usage.wrappers.link_all(links)
    reflection = ReflectionLinker(usage, links)
    reflection.link_all()
    UnreadLinker(usage, links, reflection.spelled_by).link_all()
    definitions = DefinitionLinker(usage, links)
    only_for_runners = _only_for_runners(usage, tests)
    test_files = {test.module.file for test in tests if test.module.is_test}
    any_code = {name: Hub.ANY_CODE.of(family_of(name)) for name in usage.conventions}
    for node in own.nodes.values():
        if node.file not in test_files and node.id not in only_for_runners:
            links.add(any_code[node.language], node.id, Guess.NONE)
        if node.kind == "module":
            modules.link_loading(usage, links, node)
            if node.id not in only_for_runners:
                modules.link_unseen_loaders(usage, links, node)
        elif node.id not in only_for_runners and (parent := own.parent(node.id)):
            definitions.link(node, parent)
    for number, test in enumerate(tests):
        _link_test(usage, links, Hub.TEST.of(str(number)), test)
    return links


def _only_for_runners(usage: Usage, tests: Sequence[Test]) -> set[str]:
    """What needs no guesses, since it is known what runs it."""
    found = {test.node.id for test in tests if test.node.is_test or not test.is_opaque}
    for test in tests:
        if usage.conventions[test.node.language].is_statically_typed:
            found.update(test.around)
    return found


def _link_test(usage: Usage, links: Links, hub: str, test: Test) -> None:
    for id in (test.node.id, *test.around):
        links.add(hub, id, Guess.NONE)
    if test.holder:
        links.add(hub, test.holder.id, Guess.NONE)
    if test.node.kind == "module":
        links.add(hub, Hub.CONTENTS.of(test.node.id), Guess.NONE)
        for id in test.loads:  # no edge says which of their fixtures or mocks it takes
            links.add(hub, Hub.CONTENTS.of(id), Guess.LOADED)
    if test.is_opaque:
        links.add(hub, Hub.ANY_CODE.of(family_of(test.module.language)), Guess.OPAQUE)
        if test.runner.sends_requests:
            links.add(hub, Hub.ANY_SCRIPT, Guess.BY_REQUEST)
    for id in (test.module.id, *test.loads):
        links.add(hub, id, Guess.AT_IMPORT)
    if unit := usage.conventions[test.module.language].unit_of(test.module):
        links.add(hub, Hub.UNIT.of(unit), Guess.AT_IMPORT)
    if test.runner.loads_unused_test_files:
        links.add(hub, Hub.SETUP_FILES.of(family_of(test.module.language)), Guess.LOADED)
