"""What JavaScript and its tools call where no edge shows it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from graphy_producers.facts import TOP, Defined, Summary
from graphy_resolvers.binding import reasons
from graphy_resolvers.languages.typescript import runner_settings
from graphy_resolvers.languages.typescript.loading import Loading
from graphy_resolvers.languages.typescript.runners import Cypress, JavaScriptRunner, Playwright
from graphy_resolvers.plugins.behaviour import Callbacks, Reflection
from graphy_resolvers.plugins.codebase import Definition, Label, Use
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.names import Names

_COMPUTED_IMPORT = re.compile(
    r"""\b(import|require)\(\s*([^\s"'`)/]|`[^`]*\$\{|["'][^"']*["']\s*\+)"""
    r"|\bimport\.meta\.glob|\brequire\.context\("
)
_COMPONENT = re.compile(r"\.mdx$|\.(vue|svelte|astro)\?|\?worker")
_SCRIPT_SUFFIXES = ("[jt]s", "[cm][jt]s")


class TypeScriptConventions(Conventions):
    runners = (JavaScriptRunner(), Playwright(), Cypress())
    ecosystem = Lazy(f"{__package__}.ecosystem:NPM")

    standard_callbacks = Callbacks(
        plain_bases=Names("Error", "RangeError", "ReferenceError", "SyntaxError", "TypeError"),
        special_methods=Names("__*__"),
        protocol_methods=Names(
            *("constructor", "handleEvent", "return", "then", "throw"),
            *("toJSON", "toString", "valueOf"),
        ),
        # Hosts of functions and of extensions look these up, and are never imported.
        entry_points=Names("default", "handler", "setup"),
        loaded_files=Names("*.d.ts", "*.d.[cm]ts", "*.config.*", "*.stories.*", "index.*"),
    )
    standard_reflection = Reflection(
        member_readers=Names("Reflect.get"),
        spawners=Names("child_process", "child_process[./]*", "execa*", "cross-spawn*", "zx[./]*"),
        clients=Names("fetch", "*.fetch", "http.get", "http.request", "axios*", "supertest*")
        | Names("@types/supertest*", "got[./]*", "undici*", "puppeteer*"),
        renderers=Names.under("ejs", "handlebars", "mustache", "nunjucks", "pug"),
    )

    tool_scripts = Names(
        *(f"*.{role}.{end}" for role in ("config", "conf", "setup") for end in _SCRIPT_SUFFIXES),
        "setupTests.*",
    )
    task_scripts = Names("Gruntfile.*")
    routine_members = Names("toString")
    artifacts = Names("node_modules")

    @cached_property
    def _loading(self) -> Loading:
        return Loading(self.code, self.nodes)

    def is_of_application(self, module: Definition) -> bool:
        return self._loading.is_of_application(module.file)

    def is_loaded_by_path(self, module: Definition) -> bool:
        return self._loading.is_loaded_by_path(module.file)

    def may_be_entry(self, module: Definition) -> bool:
        return self._loading.may_be_entry(module.file)

    def is_sealed(self, module: Definition) -> bool:
        return self._loading.is_es_module(module.file)

    def exported_names(self, summary: Summary) -> set[str]:
        terms = (summary.terms[index] for index in summary.scopes[TOP].values())
        return {summary.definitions[each.key].name for each in terms if isinstance(each, Defined)}

    def only_exports(self, use: Use) -> bool:
        return (use.line, self.code.nodes[use.dst].name) in self._loading.default_exports(use.file)

    def may_lead_anywhere(self, unresolved_import: Label) -> bool:
        """A bundler or a runner can give any specifier a meaning in the repo."""
        specifier, reason = unresolved_import.literal or "", unresolved_import.reason
        if reason == reasons.ASSET:
            return bool(_COMPONENT.search(specifier))
        if reason == reasons.NOT_INSTALLED:
            package = re.match(r"(@[^/]*/)?[^/.]*", specifier)
            folder = posixpath.dirname(unresolved_import.file)
            return not package or not runner_settings.declares(self.code, folder, package[0])
        return reason == reasons.NO_SUCH_MODULE or super().may_lead_anywhere(unresolved_import)

    def computed_imports(self) -> Iterator[Definition]:
        for module in (node for node in self.nodes if node.kind == "module"):
            text = self.code.text(module.file) or ""
            for found in _COMPUTED_IMPORT.finditer(text):
                yield self.code.at(module.file, text.count("\n", 0, found.start()) + 1)


CONVENTIONS = TypeScriptConventions
