"""Leads one member's import to the member that offers the package.

If `shop` imports `billing.tax`, and two members have a package `billing`, the first of these tests
that any of them meets decides: `shop` requires its distribution; it is `shop`'s own; it is
published under that name; it is declared, and nothing of that name is installed. If both meet it,
the import is ambiguous.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import Module, Neighbour, Offer, Target, no_module

_MARK = "\0"  # no key that a locator makes holds one


class Abroad(NamedTuple):
    """A module outside the importer's member. It passes through a locator as a key."""

    member: str  # empty for a namespace that several members share
    key: str

    def as_target(self) -> str:
        return f"{_MARK}{self.member}{_MARK}{self.key}"

    @staticmethod
    def from_target(target: str) -> Abroad | None:
        if not target.startswith(_MARK):
            return None
        member, _, key = target.removeprefix(_MARK).partition(_MARK)
        return Abroad(member, key)


class Offers:
    """The packages that the members declare, on one platform."""

    def __init__(self, platform: str) -> None:
        self._platform = platform
        self._offers: dict[str, list[tuple[str, Offer]]] = {}  # by package, each with its member
        self._namespaces: dict[str, set[str]] = {}  # the children of each, such as `acme`
        self._locators: dict[str, Neighbour] = {}

    def add(self, member: str, locator: Neighbour) -> None:
        self._locators[member] = locator
        for offer in locator.offers():
            self._offers.setdefault(offer.package, []).append((member, offer))
            package = offer.package
            while offer.is_in_namespace and "." in package:
                package, _, last = package.rpartition(".")
                self._namespaces.setdefault(package, set()).add(last)

    def find(
        self,
        asker: str,
        names: Sequence[str],
        specifier: str,
        required: Container[str],
        is_installed: bool,
    ) -> Target | None:
        """With its first argument given, this is a locator's `Elsewhere`."""
        package = next((name for name in names if name in self._offers), "")
        if not package:
            if specifier in self._namespaces and not is_installed:
                return Abroad("", self._key_of(specifier)).as_target()
            return None
        tests: list[Callable[[str, Offer], bool]] = [
            lambda member, offer: offer.distribution in required,
            lambda member, offer: member == asker and offer.is_declared,
            lambda member, offer: offer.is_namesake,
            lambda member, offer: offer.is_declared and not is_installed,
        ]
        for is_met in tests:
            members = {member for member, offer in self._offers[package] if is_met(member, offer)}
            if len(members) > 1:
                return None if is_installed else no_module(reasons.AMBIGUOUS_MODULE, specifier)
            if members:
                return self._entry(members.pop(), package, specifier)
        return None

    def namespaces(self) -> dict[str, Module]:
        """By key, a module for each namespace whose parts lie in several members."""
        modules = {}
        for namespace, names in self._namespaces.items():
            children = {}
            for name in sorted(names):
                dotted = f"{namespace}.{name}"
                if target := self.find("", [dotted], dotted, required=(), is_installed=False):
                    children[name] = target
            modules[self._key_of(namespace)] = Module(namespace, (), children)
        return modules

    def _entry(self, member: str, package: str, specifier: str) -> Target:
        found = self._locators[member].entry(package, specifier)
        return Abroad(member, found).as_target() if isinstance(found, str) else found

    def _key_of(self, namespace: str) -> str:
        return f"{self._platform} {namespace}"
