"""The repo's Nuxt, SvelteKit and Vite projects, and the modules that their tools would write.

None of those is in a fresh clone. So `#imports` and `./$types` become modules without files, whose
children lead to the repo's own.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from graphy_producers import typescript as t
from graphy_producers.typescript.config_values import Script
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import Module, Request, Target, no_module
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.languages.typescript import page_types, presets, project_scope
from graphy_resolvers.languages.typescript.manifests import Manifests, Package
from graphy_resolvers.languages.typescript.nuxt_project import Layer
from graphy_resolvers.languages.typescript.offers import Offers, OwnFiles, as_list
from graphy_resolvers.languages.typescript.project_scope import child_key
from graphy_resolvers.languages.typescript.sveltekit_project import SvelteKit

_NO_PROJECT = no_module(reasons.FRAMEWORK, "")
_OF_SVELTEKIT = ("$app/", "$env/", "$service-worker")
_OF_PLUGINS = ("astro:", "~icons/")
_OF_NUXT = ("#app/", "#build/", "#head", "#vue-router", "#internal/", "#nitro", "#i18n", "#ui/")


class Linker(NamedTuple):
    """What the locator lends for making modules."""

    modules: dict[str, Module]
    module_of: Mapping[str, str]  # by the file's path
    target: Callable[[str, str], Target]  # of a specifier, from a folder


class Projects:
    def __init__(
        self,
        request: Request,
        manifests: Manifests,
        workspaces: Mapping[str, Package],
        linker: Linker,
    ) -> None:
        self._manifests = manifests
        self._workspaces = workspaces
        self._linker = linker
        self._files = OwnFiles(request.files)
        self._layers: dict[str, Layer] = {}
        self._kits: dict[str, SvelteKit] = {}
        self._with_unplugin: dict[str, Script] = {}
        self._unplugins: dict[str, str] = {}  # the text of the settings that name one
        self._scopes: dict[str, Target] = {}  # by a file's folder
        for path in request.manifests:
            self._add(path, request)

    def _add(self, path: str, request: Request) -> None:
        folder, name = posixpath.split(path)
        if (
            name == "package.json"
            and "@sveltejs/kit" in self._manifests.package_in(folder).dependencies()
        ):
            self._kits.setdefault(folder, SvelteKit(folder, Script("", path, folder), self._files))
        if not name.startswith(("nuxt.config.", "svelte.config.", "vite.config.", "vue.config.")):
            return
        text = request.disk.text(path) or ""
        if name.startswith("nuxt."):
            script = Script(text, path, folder)
            self._layers[folder] = Layer(folder, script, self._manifests, self._files)
        elif name.startswith("svelte.") and (folder in self._kits or "kit" in text):
            self._kits[folder] = SvelteKit(folder, Script(text, path, folder), self._files)
        elif "unplugin-auto-import" in text or "unplugin-vue-components" in text:
            self._with_unplugin[folder] = Script(text, path, folder)
            self._unplugins[folder] = text

    def aliases(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each project's folder, and the paths that its aliases stand for."""
        for folder, kit in self._kits.items():
            yield folder, kit.aliases()
        for folder, layer in self._layers.items():
            named = {
                f"#layers/{posixpath.basename(each.folder)}": each.folder
                for each in self._stack(layer)
            }
            yield folder, named | layer.aliases()

    def link(self, file: str, specifier: str) -> Target | None:
        """None for a specifier that no project's tools give a meaning."""
        folder = posixpath.dirname(file)
        if specifier == t.PROJECT_SCOPE:
            return self._scope(folder)
        if specifier.startswith("#") and self._around(folder) in self._layers:
            return self._in_nuxt(folder, specifier)
        if specifier.startswith(t.PAGE_AT):
            return self._actions(folder, specifier.removeprefix(t.PAGE_AT))
        if specifier.removesuffix(".js").endswith("/$types"):
            return self._page_types(joined(folder, posixpath.dirname(specifier)))
        is_virtual = specifier.startswith(_OF_PLUGINS) or (
            specifier.startswith(_OF_SVELTEKIT) and self._around(folder) in self._kits
        )
        return no_module(reasons.FRAMEWORK, specifier) if is_virtual else None

    def _around(self, folder: str) -> str | None:
        """The folder of its project. A package inside a project is no part of that."""
        for above in upward(folder):
            if above in self._layers or above in self._kits or above in self._with_unplugin:
                return above
            if self._manifests.package_in(above).dependencies():
                break
        return None

    # Nuxt

    def _in_nuxt(self, folder: str, specifier: str) -> Target | None:
        if specifier in ("#imports", "#components"):
            return self._scope(folder)
        if specifier == "#app":
            return self._linker.target(folder, "nuxt/app")
        if specifier.startswith(_OF_NUXT):
            return no_module(reasons.FRAMEWORK, "nuxt/app" if "#app/" in specifier else specifier)
        return None

    def _stack(self, app: Layer) -> list[Layer]:
        """It, and all that it extends. The strongest comes first."""
        stack = [app]
        for layer in stack:  # which grows meanwhile
            inside = joined(layer.folder, "layers")
            folders = [each for each in self._layers if posixpath.dirname(each) == inside]
            for name in (*sorted(folders, reverse=True), *layer.extended()):
                folder = self._workspaces[name].folder if name in self._workspaces else name
                if folder in self._layers and self._layers[folder] not in stack:
                    stack.append(self._layers[folder])
        return stack

    def _application_of(self, layer: Layer) -> Layer:
        """A layer's files see the names of the application, if only one extends it."""
        stacks = [self._stack(each) for each in self._layers.values()]
        extended = {each for stack in stacks for each in stack[1:]}
        apps = [app for app, *rest in stacks if app not in extended and layer in rest]
        return apps[0] if len(apps) == 1 else layer

    def _scope(self, folder: str) -> Target:
        if not self._layers and not self._with_unplugin:
            return _NO_PROJECT
        if folder not in self._scopes:
            self._scopes[folder] = self._find_scope(folder)
        return self._scopes[folder]

    def _find_scope(self, folder: str) -> Target:
        root = self._around(folder)
        if root is not None and root in self._layers:
            is_server = f"{folder}/".startswith(f"{self._layers[root].server}/")
            return self._nuxt_scope(self._application_of(self._layers[root]), is_server)
        if root is not None and root in self._with_unplugin:
            key = f"npm:{root}\t#imports"
            return (
                key if key in self._linker.modules else self._publish(key, self._of_unplugin(root))
            )
        return _NO_PROJECT

    def _nuxt_scope(self, app: Layer, is_server: bool) -> Target:
        key = f"npm:{app.folder}\t#imports{' of the server' if is_server else ''}"
        if key in self._linker.modules:
            return key
        offers = Offers(app.folder)
        for layer in self._stack(app):
            (layer.offer_to_server if is_server else layer.offer_to_app)(offers)
        return self._publish(key, offers)

    def _of_unplugin(self, root: str) -> Offers:
        """Both plugins call their folders `dirs`. One takes scripts, and the other components."""
        script, text, offers = self._with_unplugin[root], self._unplugins[root], Offers(root)
        written = [each for setting in script.settings("dirs") for each in as_list(setting.value)]
        folders = [joined(root, each) for each in written if isinstance(each, str)]
        if "unplugin-auto-import" in text:
            offers.scan([path for folder in folders for path in self._files.named_by(folder)])
            for setting in script.settings("imports"):
                for name in filter(lambda each: isinstance(each, str), as_list(setting.value)):
                    offers.presets |= presets.OF_ADDITIONS.get(name, {})
                    offers.packages += [name] if name == "@vueuse/core" else []
        if "unplugin-vue-components" in text:
            with_path = any(each.value for each in script.settings("directoryAsNamespace"))
            for folder in (*folders, joined(root, "src/components")):
                files = [path for path in self._files.below(folder) if path.endswith(".vue")]
                offers.register_components(files, folder, with_path=with_path)
        return offers

    def _publish(self, key: str, offers: Offers) -> str:
        modules, module_of, target = self._linker
        children: dict[str, Target] = {}
        files = {project_scope.DEFAULT: offers.defaults, **offers.registered}
        for name, package in offers.built_in_components.items():
            children[child_key(t.COMPONENT, name)] = no_module(reasons.FRAMEWORK, package)
        for kind, by_name in files.items():
            wanted = {name: module_of[file] for name, file in by_name.items() if file in module_of}
            children |= {child_key(kind, name): module for name, module in wanted.items()}
        for kind, names in (
            (project_scope.LISTED, offers.listed),
            (project_scope.PRESET, offers.presets),
        ):
            children |= {
                child_key(kind, name): target(offers.folder, names[name]) for name in names
            }
        plugins = [module_of[file] for file in offers.plugins if file in module_of]
        children |= {child_key(project_scope.PLUGIN, n): each for n, each in enumerate(plugins)}
        for number, group in enumerate(offers.scanned):
            children[child_key(project_scope.SCANNED, number)] = group_key = f"{key} {number}"
            modules[group_key] = Module("", tuple(filter(module_of.__contains__, group)), {})
        for number, package in enumerate(offers.packages):
            children[child_key(project_scope.PACKAGE, number)] = target(offers.folder, package)
        modules[key] = Module(project_scope.NAME, (), children)
        return key

    # SvelteKit

    def _page_types(self, folder: str) -> Target:
        kit = self._kits.get(self._around(folder) or "")
        if not kit or not kit.has_route_folder(folder):
            return no_module(reasons.FRAMEWORK, t.PAGE_TYPES)
        key, module_of = f"npm:{folder}\t{t.PAGE_TYPES}", self._linker.module_of
        if key not in self._linker.modules:
            scripts = {stem: kit.script_in(folder, stem) for stem in page_types.SCRIPTS}
            children: dict[str, Target] = {
                stem: module_of[file]
                for stem, file in scripts.items()
                if file and file in module_of
            }
            if folder != kit.routes:
                children[page_types.PARENT] = self._page_types(posixpath.dirname(folder))
            self._linker.modules[key] = Module(t.PAGE_TYPES, (), children)
        return key

    def _actions(self, folder: str, path: str) -> Target:
        kit = self._kits.get(self._around(folder) or "")
        file = kit and (kit.actions_at(path) if path else kit.script_in(folder, "+page.server"))
        return self._linker.module_of.get(file or "", _NO_PROJECT)
