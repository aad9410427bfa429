"""Which templates a file may name, so that a template can find the code that renders it."""

from __future__ import annotations

import re

from graphy_producers.python import ANY_TEMPLATE, NAMES_TEMPLATE

_END_OF_NAME = re.compile(r"\.(?:html?|txt|xml|md|svg|mjml|j2|jinja2?|djhtml)(?=[\"'])")
_LONGEST_NAME = 100
_LAST_PART = re.compile(r"[^/\"']*$")
_WHOLE_NAME = re.compile(r"\w[\w.-]*")


def declared_by(text: str) -> dict[str, None]:
    """`"shop/cart.html"` declares `cart.html`. `f"{page}.html"` may name any template."""
    found: dict[str, None] = {}
    for end in _END_OF_NAME.finditer(text):
        last_part = _LAST_PART.search(text[max(0, end.start() - _LONGEST_NAME) : end.end()])
        name = last_part[0] if last_part else ""
        if " " not in name:
            found[NAMES_TEMPLATE + (name if _WHOLE_NAME.fullmatch(name) else ANY_TEMPLATE)] = None
    return found
