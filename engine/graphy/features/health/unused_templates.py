"""Templates that nothing is seen to render, extend or include."""

from __future__ import annotations

import posixpath

from graphy.build import languages
from graphy.features.health import mentions
from graphy.features.impact.possible.wiring import renderers_of_any_template
from graphy.store.own import Definition, Own
from graphy_resolvers.binding import edge_rules


def unused(own: Own, used: set[str]) -> list[Definition]:
    """Libraries render `404.html`, and all in folders such as `admin/`, by names of their own.

    So only a folder counts from which the repo's code renders something.
    """
    if renderers_of_any_template(own):
        return []
    folders = {
        posixpath.dirname(own.nodes[use.dst].file)
        for use in own.uses
        if use.rule == edge_rules.RENDER and not languages.is_template(use.file)
        if use.dst in own.nodes
    }
    suspects = [
        module
        for file, module in own.modules.items()
        if languages.is_template(file) and posixpath.dirname(file) in folders
        if module.id not in used and not module.is_test and _stem(module).isidentifier()
    ]
    mentioned = mentions.mentioned(own, set(map(_stem, suspects)))
    return [module for module in suspects if _stem(module) not in mentioned]


def _stem(template: Definition) -> str:
    return posixpath.basename(template.file).partition(".")[0]
