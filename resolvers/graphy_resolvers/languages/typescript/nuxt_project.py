"""A Nuxt project's folders, aliases and auto-imports, as Nuxt would work them out."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from graphy_producers import typescript as t
from graphy_producers.typescript.config_values import REPO, Script
from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import below, joined
from graphy_resolvers.languages.typescript import presets
from graphy_resolvers.languages.typescript.manifests import NO_PACKAGE, Manifests
from graphy_resolvers.languages.typescript.offers import Offers, OwnFiles, as_list, bare_name

_IN_SOURCE_FOLDER = (
    *("app.vue", "App.vue", "error.vue", "assets", "components", "composables", "layouts"),
    *("middleware", "pages", "plugins"),
)
_VERSION_2 = re.compile(r"\D*2\b")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


class Layer:
    """A folder with a `nuxt.config`: an application, or what applications extend."""

    def __init__(self, folder: str, script: Script, manifests: Manifests, files: OwnFiles) -> None:
        self.folder = folder
        self._script = script
        self._manifests = manifests
        self._files = files
        self.source = self._source_folder()
        self.server = self._path("serverDir") or joined(folder, "server")
        self._shared = self._path("dir", "shared") or joined(folder, "shared")
        package = next(manifests.packages_around(folder), NO_PACKAGE)
        self._dependencies = package.dependencies()
        self._is_nuxt_2 = bool(_VERSION_2.match(self._dependencies.get("nuxt", "")))

    def setting(self, *keys: str) -> Any:
        return next(
            (each.value for each in self._script.settings(keys[-1]) if each.keys == keys), None
        )

    def _source_folder(self) -> str:
        if isinstance(written := self.setting("srcDir"), str):
            return _in_repo(self.folder, written)
        app = joined(self.folder, "app")
        for path in (joined(app, name) for name in _IN_SOURCE_FOLDER):
            if self._manifests.is_file(path) or self._manifests.is_folder(path):
                return app
        return self.folder

    def _path(self, *keys: str) -> str:
        written = self.setting(*keys)
        return _in_repo(self.folder, written) if isinstance(written, str) else ""

    def located(self, written: str, start: str | None = None) -> str:
        """A path of the settings, which may begin with an alias."""
        first, _, rest = written.partition("/")
        if first in ("~", "@", "~~", "@@"):
            return joined(self.source if len(first) == 1 else self.folder, rest)
        return _in_repo(self.source if start is None else start, written)

    def aliases(self) -> dict[str, str]:
        found = {
            **dict.fromkeys(("~", "@"), self.source),
            **dict.fromkeys(("~~", "@@"), self.folder),
            "#shared": self._shared,
            "#server": self.server,
        }
        for name, target in table(self.setting("alias")).items():
            if isinstance(target, str) and target.startswith(("~", "@/", "@@/")):
                found[name] = self.located(target)
        return found

    def extended(self) -> Iterator[str]:
        """The folders of the layers that it names, or the names of their packages."""
        for entry in as_list(self.setting("extends")):
            written = next(iter(as_list(entry)), None)
            if isinstance(written, str):
                is_path = written.startswith((".", "/", "~"))
                yield self.located(written, self.folder) if is_path else written

    def _folder_of(self, kind: str) -> str:
        written = self.setting("dir", kind)
        return self.located(written if isinstance(written, str) else kind)

    def _strings(self, *keys: str) -> list[str]:
        firsts = [next(iter(as_list(each)), None) for each in as_list(self.setting(*keys))]
        return [each for each in firsts if isinstance(each, str)]

    def offer_to_server(self, offers: Offers) -> None:
        patterns = [
            self.located(each, self.server) for each in self._strings("nitro", "imports", "dirs")
        ]
        offers.scan(self._scanned([joined(self.server, "utils/**"), *patterns]))
        offers.presets |= presets.NITRO | presets.EVERYWHERE_IN_NUXT

    def offer_to_app(self, offers: Offers) -> None:
        self._offer_components(offers)
        for kind, folder in ((t.LAYOUT, "layouts"), (t.MIDDLEWARE, "middleware")):
            home = self._folder_of(folder)
            for path in self._files.below(home):
                name = bare_name(below(home, path)).removesuffix("/index")
                offers.register(kind, name, path)
                offers.register(kind, _kebab_case(name), path)
        offers.plugins += self._files.below(self._folder_of("plugins"))
        offers.built_in_components |= presets.NUXT_COMPONENTS
        if not self._is_nuxt_2:
            self._offer_imports(offers)

    def _offer_imports(self, offers: Offers) -> None:
        additions = [*self._strings("modules"), *self._dependencies]
        folders = ["composables", "utils", *self._strings("imports", "dirs")]
        if "@pinia/nuxt" in additions:
            folders += self._strings("pinia", "storesDirs") or ["stores"]
        offers.scan(self._scanned([self.located(folder) for folder in folders]))
        for entry in map(table, as_list(self.setting("imports", "imports"))):
            _list(offers, entry.get("from"), [entry])
        for entry in map(table, as_list(self.setting("imports", "presets"))):
            _list(offers, entry.get("from"), as_list(entry.get("imports")))
        for module in ("@pinia/nuxt", "@nuxtjs/i18n", "@vueuse/nuxt"):
            if module in additions:
                offers.presets |= presets.OF_ADDITIONS[module]
        if "@vueuse/nuxt" in additions:
            offers.packages.append("@vueuse/core")
        offers.presets |= presets.VUE | presets.NUXT | presets.EVERYWHERE_IN_NUXT

    def _scanned(self, patterns: Sequence[str]) -> list[str]:
        shared = [joined(self._shared, "utils"), joined(self._shared, "types")]
        found = [path for each in (*patterns, *shared) for path in self._files.named_by(each)]
        return list(dict.fromkeys(found))

    def _offer_components(self, offers: Offers) -> None:
        """A file in two of the folders is named by the deeper one."""
        setting = self.setting("components")
        if setting is False or (self._is_nuxt_2 and setting is None):
            return
        entries = setting.get("dirs", setting) if isinstance(setting, dict) else setting
        if (
            entries is None
            or entries is True
            or (isinstance(entries, dict) and "path" not in entries)
        ):
            entries = ["components/islands", "components/global", "components"]
        entries = as_list(entries)
        if "@nuxt/content" in self._dependencies:
            entries = [*entries, {"path": "components/content", "pathPrefix": False}]
        options = [{"path": each} if isinstance(each, str) else table(each) for each in entries]
        by_folder = {
            self.located(each["path"]): each
            for each in options
            if isinstance(each.get("path"), str)
        }
        taken: set[str] = set()
        for folder in sorted(by_folder, key=lambda folder: -folder.count("/")):
            prefix, files = by_folder[folder].get("prefix"), self._files.below(folder)
            offers.register_components(
                [path for path in files if path not in taken],
                folder,
                prefix if isinstance(prefix, str) else "",
                with_path=by_folder[folder].get("pathPrefix") is not False,
            )
            taken.update(files)


def _list(offers: Offers, specifier: Any, entries: list[Any]) -> None:
    """One that is offered under another name is left out."""
    for entry in entries:
        name = entry if isinstance(entry, str) else table(entry).get("name")
        if (
            isinstance(specifier, str)
            and isinstance(name, str)
            and table(entry).get("as", name) == name
        ):
            offers.listed.setdefault(name, specifier)


def _in_repo(start: str, written: str) -> str:
    if f"{written}/".startswith(f"{REPO}/"):
        return joined("", written[len(REPO) + 1 :])
    return joined(start, written)


def _kebab_case(path: str) -> str:
    """`desktop/DesktopWide` is `desktop-wide`."""
    folder, name = posixpath.split(_WORD_START.sub("-", path).lower())
    prefix = folder.replace("/", "-")
    return name if not prefix or f"{name}-".startswith(f"{prefix}-") else f"{prefix}-{name}"
