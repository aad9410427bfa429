"""How TypeScript and JavaScript find modules, and what their types mean."""

from typing import Final

from graphy_resolvers.plugins.language import (
    BY_PROVISIONING,
    Dialect,
    Language,
    Platform,
    Prelude,
    Reader,
)
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.packages import Listings, Packages
from graphy_resolvers.plugins.spelling import Spelling

# Fed by every file that declares a global or an ambient module.
GLOBAL_MODULE: Final = "/globals"

# The configuration scripts that may declare aliases, without their suffixes.
_WITH_ALIASES = (
    *("vite.config*", "vite.*.config", "vitest.config*", "vitest.*.config", "electron.vite.config"),
    *("jest.config*", "jest.*.config", "webpack.*", "rspack.config*", "rsbuild.config"),
    *("astro.config", "babel.config", "craco.config", "next.config", "nuxt.config", "vue.config"),
    "svelte.config",
)

_COMPONENT_FILES = Reader(
    producer=Lazy("graphy_producers.typescript.components.produce:produce"),
    shapes=Lazy("graphy_producers.typescript.components.produce:shapes"),
)

ANGULAR_TEMPLATE: Final = "angular-template"  # a file is one if a component names it
_ANGULAR_TEMPLATES = Reader(
    producer=Lazy("graphy_producers.typescript.components.angular_files:produce"),
    shapes=Lazy("graphy_producers.typescript.components.angular_files:shapes"),
)

LANGUAGE = Language(
    name="typescript",
    title="TypeScript",
    suffixes=(".ts", ".tsx", ".mts", ".cts"),
    interpreters=("node", "nodejs", "zx", "deno", "bun", "tsx", "ts-node", "ts-node-esm"),
    producer=Lazy("graphy_producers.typescript.components.scripts:produce"),
    shapes=Lazy("graphy_producers.typescript.style:shapes"),
    semantics=Lazy(f"{__name__}.semantics:SEMANTICS"),
    conventions=Lazy(f"{__name__}.conventions:CONVENTIONS"),
    arity=Lazy(f"{__name__}.arity:ARITY"),
    compatibility=Lazy(f"{__name__}.compatibility:COMPATIBILITY"),
    spelling=Spelling(index_file="index", stub_mark=".d", standard_scheme="node:"),
    prelude=Prelude(__name__, ".d.ts"),
    platform=Platform(
        name="typescript",
        locator=Lazy(f"{__name__}.locator:Locator"),
        project_files=(
            "package.json",
            "tsconfig*.json",
            "jsconfig*.json",
            "pnpm-workspace.yaml",
            "lerna.json",
            "jest*.json",
            *(f"{name}.{suffix}" for name in _WITH_ALIASES for suffix in ("[jt]s", "[cm][jt]s")),
        ),
        installs_for_each_repo=True,
        packages=Packages(
            folders=("node_modules",),
            listings=Listings(
                Lazy(f"{__name__}.inventory:INVENTORY"),
                manifests=("package.json",),
                locks=(
                    *("package-lock.json", "npm-shrinkwrap.json"),
                    *("pnpm-lock.yaml", "yarn.lock", "bun.lock"),
                ),
            ),
            provision=Lazy(f"{__name__}.provision:provision"),
            releases=Lazy(f"{__name__}.releases:RELEASES"),
        ),
        remedies=BY_PROVISIONING,
    ),
    dialects=(
        Dialect("javascript", "JavaScript", (".js", ".jsx", ".mjs", ".cjs")),
        Dialect("vue", "Vue", (".vue",), _COMPONENT_FILES),
        Dialect("svelte", "Svelte", (".svelte",), _COMPONENT_FILES),
        Dialect("astro", "Astro", (".astro",), _COMPONENT_FILES),
        Dialect(ANGULAR_TEMPLATE, "Angular template", (), _ANGULAR_TEMPLATES),
    ),
)
