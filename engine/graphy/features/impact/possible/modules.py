"""The links by which a module is loaded, and those that loading it sets off."""

from __future__ import annotations

import posixpath

from graphy.build.languages import family_of, is_template
from graphy.features.impact.possible.links import Guess, Hub, Links
from graphy.features.impact.possible.usage import Usage
from graphy.query import routes
from graphy.store.own import Definition
from graphy_resolvers.binding.roles import EXAMPLE

_FOR_DEVELOPERS = ("dev/", "doc/", "docs/")


def link_loading(usage: Usage, links: Links, module: Definition) -> None:
    """What else runs once it is loaded."""
    language = usage.conventions[module.language]
    contents = Hub.CONTENTS.of(module.id)
    links.add(contents, module.id, Guess.NONE)
    for member in usage.own.members.get(module.id, ()):
        if member.kind != routes.KIND:
            links.add(contents, member.id, Guess.BY_REFLECTION)
        if language.reflection.catch_alls.holds(member.name):
            for receiver in (module.name, ""):
                links.add(Hub.CATCH_ALL.of(receiver), member.id, Guess.BY_NAME, given=module.id)
        if language.callbacks.import_hooks.holds(member.name):
            links.add(module.id, member.id, Guess.BY_FRAMEWORK)
    if unit := language.unit_of(module):
        links.add(Hub.UNIT.of(unit), module.id, Guess.AT_IMPORT)
    for earlier in language.loaded_before(module):
        links.add(module.id, earlier.id, Guess.AT_IMPORT)


def link_unseen_loaders(usage: Usage, links: Links, module: Definition) -> None:
    """What may load it without an import that names it."""
    language = usage.conventions[module.language]
    file_name = posixpath.basename(module.file)
    if language.testing.runner_files.holds(file_name):
        return
    contents = Hub.CONTENTS.of(module.id)
    if not module.is_test:
        links.add(Hub.ANY_SCRIPT, contents, Guess.LOADED)
    if module.id in usage.used_by_product:
        return
    if is_template(
        module.file
    ):  # a library renders `404.html`, and the pages that it lets us replace
        links.add(Hub.ANY_TEMPLATE, contents, Guess.LOADED)
    any_module = Hub.ANY_MODULE.of(family_of(module.language))
    if language.reflection.only_loaded.holds(f"/{module.file}"):
        links.add(any_module, module.id, Guess.LOADED)
        return
    # What is no part of the product is loaded only if something spells its name.
    is_apart = (
        module.is_test
        or language.task_scripts.holds(file_name)
        or module.role == EXAMPLE
        or "/scripts/" in f"/{module.file}"
        or module.file.startswith(_FOR_DEVELOPERS)
    )
    links.add(any_module, contents, Guess.LOADED, Hub.WORD.of(module.name) if is_apart else "")
    if module.is_test and module.id not in usage.used:
        links.add(Hub.SETUP_FILES.of(family_of(module.language)), contents, Guess.LOADED)
