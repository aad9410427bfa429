"""The repo's decorators that copy a function's name to a wrapper, and so seem only to wrap.

Such a decorator runs when a module is loaded. Its wrapper runs only with what it wraps.
"""

from __future__ import annotations

from collections.abc import Callable

from graphy.features.impact.possible.links import Guess, Hub, Links
from graphy.query.conventions import ByLanguage
from graphy.store.own import FUNCTIONS, Own, Use


class Wrappers:
    def __init__(self, own: Own, conventions: ByLanguage) -> None:
        self._own = own
        makers = [
            label
            for label in own.labels
            if label.literal
            and conventions.of(label.src).callbacks.wrapper_makers.holds(label.literal)
        ]
        wrappers = {label.src for label in makers if label.edge_type == "decorates"}
        self.decorators = {label.src for label in makers if label.edge_type != "imports"} - wrappers
        self._outermost: dict[str, str] = {}
        """For each wrapper: its decorator, or the function that makes that."""
        for wrapper in wrappers:
            around = own.parent(wrapper)
            while around and around.kind in FUNCTIONS:
                self.decorators.add(around.id)
                self._outermost[wrapper] = around.id
                around = own.parent(around.id)
        self._with_wrapper = set(self._outermost.values())

    def link_all(self, links: Links) -> None:
        for id in self._with_wrapper:
            name = self._own.nodes[id].name
            for by_name in (Hub.NAME.of(name), Hub.MEMBER.of(name)):
                links.add(by_name, Hub.WRAPPED.of(id), Guess.BY_NAME)

    def condition_of(self, use: Use) -> str:
        """What must be reached too, for a use to run its target."""
        is_returned = use.edge_type == "references" and use.dst in self._outermost
        return Hub.WRAPPED.of(self._outermost[use.dst]) if is_returned else ""

    def link_use(self, links: Links, use: Use, definer_of: Callable[[str], str]) -> None:
        if use.dst not in self._with_wrapper:
            return
        links.add(use.src, Hub.WRAPPED.of(use.dst), Guess.NONE)
        if self._own.nodes[use.src].kind == "var":  # which may be read unseen
            links.add(definer_of(use.src), Hub.WRAPPED.of(use.dst), Guess.AT_IMPORT)
