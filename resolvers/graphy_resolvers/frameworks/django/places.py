"""The files that Django finds by where they lie, such as an application's models and commands."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Final

from graphy_resolvers.binding.layout import OWN, Module, Place

if TYPE_CHECKING:
    from graphy_resolvers.binding.rule_file import SourceFile

SETTINGS: Final = "settings"
MODELS: Final = "models"
URLS: Final = "urls"
ADMIN: Final = "admin"
SIGNALS: Final = "signals"
VIEWS: Final = "views"
COMMAND: Final = "command "  # followed by its name, or alone for them all
TAGS: Final = "tags "  # followed by the library's name

_KEY = "/django"
_CONNECTING = frozenset({"apps", "handlers", "models", "receivers", "signals"})


def scopes(places: Mapping[str, Place]) -> dict[str, Module]:
    holders: dict[str, list[str]] = {}
    for key, place in places.items():
        if place.origin == OWN and key.endswith(".py"):
            for kind in _kinds_of(_names_in(key)):
                holders.setdefault(f"{place.member}/{kind}", []).append(key)
    files = {name: tuple(sorted(keys)) for name, keys in holders.items()}
    return {_KEY: Module(_KEY, (), {}, files)} if files else {}


def _kinds_of(names: list[str]) -> Iterator[str]:
    folder, stem = ["", *names][-2:]
    if stem.startswith("test_") and "settings" not in stem:
        return
    if "settings" in stem or folder in ("settings", "conf", "config"):
        yield SETTINGS
    if "models" in names:
        yield MODELS
    if "urls" in stem or folder == "urls":
        yield URLS
    if "admin" in (stem, folder):
        yield ADMIN
    if "views" in (stem, folder):
        yield VIEWS
    if stem in _CONNECTING or folder == "signals":
        yield SIGNALS
    if names[-3:-1] == ["management", "commands"]:
        yield from (COMMAND + stem, COMMAND)
    if folder == "templatetags":
        yield TAGS + stem


def files(asker: SourceFile, kind: str) -> list[SourceFile]:
    return asker.files(asker.ev.holder_keys(_KEY, f"{asker.unit.place.member}/{kind}"))


def has(file: SourceFile, kind: str) -> bool:
    return kind in _kinds_of(_names_in(file.unit.key))


def _names_in(key: str) -> list[str]:
    return key.removesuffix(".py").removesuffix("/__init__").split("/")
