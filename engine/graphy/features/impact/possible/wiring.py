"""The links around routes and templates, where a framework's rule has said what runs when.

Naming a view in a URLconf does not run it, and building a route's URL does not request it. So such
edges give narrower links than others do, and what they explain needs no guess.
"""

from __future__ import annotations

from graphy.build.languages import family_of
from graphy.build.stored_layout import layout_of
from graphy.features.impact.possible.links import Guess, Hub, Links
from graphy.query.routes import KIND, title_of
from graphy.store.index import kind_of
from graphy.store.own import Label, Own, Use
from graphy_resolvers.binding import edge_rules, reasons

_OF_ROUTES = (edge_rules.ROUTE, edge_rules.BEFORE_ROUTE)
_TO_TEMPLATE_CODE = ("filter", "tag")
_ABOUT_REQUESTS = (reasons.UNKNOWN_ROUTE, reasons.PASSED_URL, reasons.REDIRECT)
_MADE_BY_RULES = (
    *(*_ABOUT_REQUESTS, reasons.NO_SUCH_ROUTE, reasons.UNKNOWN_URL),
    *(reasons.UNKNOWN_TEMPLATE, reasons.UNSET_VARIABLE),
)


def renderers_of_any_template(own: Own) -> set[str]:
    """What renders one whose name is not known.

    Where that is a helper, and some callers are seen to give it a name, it is its other callers.
    """
    found = {
        label.src
        for label in own.labels
        if label.reason == reasons.UNKNOWN_TEMPLATE and "…" in label.text
    }
    if not found:
        return found
    named = {(use.file, use.line) for use in own.uses if use.rule == edge_rules.RENDER}
    uses = [use for use in own.uses if use.dst in found and use.edge_type != "imports"]
    helpers = {
        use.dst for use in uses if use.rule != edge_rules.RENDER and (use.file, use.line) in named
    }
    others = {use.src for use in uses if use.dst in helpers and (use.file, use.line) not in named}
    return (found - helpers) | others


class Wiring:
    def __init__(self, own: Own) -> None:
        self._own = own
        self.served = {use.dst for use in own.uses if use.rule in _OF_ROUTES}
        """What routes run."""
        self.handlers = {use.dst for use in own.uses if use.rule == edge_rules.ROUTE}
        self._views = {own.parents[id] for id in self.handlers if id in own.parents}
        routes = [node for node in own.nodes.values() if node.kind == KIND]
        self.has_routes = not all(route.is_test for route in routes)
        self._files_of_routes = {route.file for route in routes}
        self.used_by_templates = {use.dst for use in own.uses if use.rule in _TO_TEMPLATE_CODE}
        self.explained_lines = {
            (use.file, use.line) for use in own.uses if use.rule in edge_rules.OF_STRINGS
        }
        """Where a string has an edge, which says all that it may reach."""
        self.request_lines = {
            *((use.file, use.line) for use in own.uses if use.rule == edge_rules.REQUEST),
            *((each.file, each.line) for each in own.labels if each.reason in _ABOUT_REQUESTS),
        }
        self._url_lines = {(u.file, u.line) for u in own.uses if u.rule == edge_rules.URL_NAME}
        self._helpers = {
            each.src
            for each in own.labels
            if each.reason == reasons.PASSED_URL and self._is_test(each)
        }
        self._helpers_by_name = {own.nodes[id].name: id for id in sorted(self._helpers)}
        self._templates = {use.dst for use in own.uses if use.rule == edge_rules.RENDER}

    def link_all(self, links: Links) -> None:
        for node in self._own.nodes.values():
            if node.kind == KIND:
                links.add(node.id, self._own.modules[node.file].id, Guess.AT_IMPORT)
                links.add(node.id, Hub.ANY_REQUEST, Guess.NONE)
                links.add(Hub.ANY_SCRIPT, node.id, Guess.BY_REQUEST)
                self._link_as_page(links, node.id)
        # A handler without a name is part of its file, which is all that a test is seen to load.
        inline = {
            use.src
            for use in self._own.uses
            if kind_of(use.src) == KIND and use.rule not in _OF_ROUTES
        }
        for id in sorted(inline):
            links.add(self._own.modules[self._own.nodes[id].file].id, id, Guess.BY_REQUEST)
        for id in renderers_of_any_template(self._own):
            links.add(id, Hub.ANY_PAGE_TEMPLATE, Guess.BY_STRING)
        for id in self._templates:
            links.add(Hub.ANY_PAGE_TEMPLATE, id, Guess.BY_STRING)
        for id in self.used_by_templates:
            links.add(Hub.ANY_TEMPLATE_TEXT, id, Guess.IN_UNREAD_TEXT)

    def _link_as_page(self, links: Links, route: str) -> None:
        method, _, path = title_of(route).partition(" ")
        node = self._own.nodes[route]
        record = layout_of(self._own.generation).records.get(node.file)
        # A front end's page does not run when a test of the back end is redirected to it.
        is_front_end = record and record.place.served_as
        given = Hub.REDIRECTS_IN.of(family_of(node.language)) if is_front_end else ""
        if method in ("GET", "*"):
            links.add(Hub.ANY_PAGE, route, Guess.BY_REDIRECT, given)
        if "login" in path:  # a library's guard sends strangers there
            links.add(Hub.REDIRECTS, route, Guess.BY_REDIRECT, given)

    def link_use(self, links: Links, use: Use) -> bool:
        """Gives whether that is all the use needs."""
        if use.dst in self._helpers and use.edge_type == "references":
            links.add(use.src, Hub.ANY_SCRIPT, Guess.BY_REQUEST)
        if self._views and kind_of(use.dst) == "class" and use.rule not in _OF_ROUTES:
            self._link_view_in_hand(links, use)
        if use.rule == edge_rules.URL_NAME:
            links.add(use.src, Hub.ANY_REQUEST, Guess.NONE)
            if use.src not in self._templates:
                links.add(use.src, use.dst, Guess.BY_REDIRECT, given=Hub.REDIRECTS)
            return True
        if use.dst in self.served and use.edge_type == "references" and self._lists_routes(use):
            return True
        if use.rule == edge_rules.PATCH and use.dst in self._own.nodes:
            # What is replaced does not run, but its module is loaded.
            links.add(use.src, self._own.modules[self._own.nodes[use.dst].file].id, Guess.AT_IMPORT)
            return True
        return False

    def _link_view_in_hand(self, links: Links, use: Use) -> None:
        """Whoever builds a view, or a test that names it, may call its methods directly."""
        if use.edge_type == "calls" or self._own.nodes[use.src].is_test:
            for view in self._views.intersection(self._own.lineage(use.dst)):
                links.add(use.src, Hub.VALUE.of(view), Guess.NONE)

    def link_redirect(self, links: Links, src: str, file: str, line: int) -> None:
        """A redirect to a URL that is not given by its name may lead to any page."""
        if (file, line) not in self._url_lines:
            links.add(src, Hub.ANY_PAGE, Guess.BY_REDIRECT, given=Hub.REDIRECTS)

    def link_label(self, links: Links, label: Label) -> bool:
        """Gives whether it is one of those that rules make."""
        is_of_unknown_object = label.reason == reasons.UNKNOWN_RECEIVER
        if is_of_unknown_object and label.name in self._helpers_by_name and self._is_test(label):
            # It may be a call of that helper, with any URL.
            owner = self._own.parents[self._helpers_by_name[label.name]]
            links.add(label.src, Hub.ANY_SCRIPT, Guess.BY_REQUEST, given=owner)
        if label.reason == reasons.REDIRECT:
            language = family_of(self._own.nodes[label.src].language)
            links.add(label.src, Hub.REDIRECTS, Guess.NONE)
            links.add(label.src, Hub.REDIRECTS_IN.of(language), Guess.NONE)
        elif label.reason == reasons.UNKNOWN_ROUTE:
            is_request = label.edge_type == "calls"
            links.add(
                label.src, Hub.ANY_SCRIPT if is_request else Hub.ANY_REQUEST, Guess.BY_REQUEST
            )
        return label.reason in _MADE_BY_RULES

    def _lists_routes(self, use: Use) -> bool:
        return use.file in self._files_of_routes and self._own.nodes[use.src].kind == "var"

    def _is_test(self, label: Label) -> bool:
        return self._own.nodes[label.src].is_test
