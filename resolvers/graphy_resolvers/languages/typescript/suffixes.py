"""The suffixes of TypeScript and JavaScript files, and which of them an import prefers."""

from __future__ import annotations

import re

from graphy_producers.typescript import COMPONENT_SUFFIXES

TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
# Among files with one stem, the first is the one that an import means and that has the plain ids.
OWN_ORDER = (*TYPESCRIPT, *JAVASCRIPT, *DECLARATIONS)
RING_ORDER = (*DECLARATIONS, *TYPESCRIPT, *JAVASCRIPT)
# What a suffix in an import may stand for: `./a.js` is how `a.ts` is imported.
MEANINGS = {
    ".js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    ".jsx": (".ts", ".tsx", ".d.ts", ".jsx"),
    ".ts": (".ts", ".d.ts"),
    ".tsx": (".tsx", ".d.ts"),
    ".mts": (".mts", ".d.mts"),
    ".cts": (".cts", ".d.cts"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
# The JavaScript that a declaration file describes.
IMPLEMENTATIONS = {".d.ts": (".js", ".jsx"), ".d.mts": (".mjs",), ".d.cts": (".cjs",)}

_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_ASSET = re.compile(
    r"\.(?:css|s[ac]ss|less|styl|json5?|ya?ml|toml|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf"
    r"|html|mdx?|txt|graphql|gql|wasm|mp[34])$"
    r"|\?\w"  # a bundler's query, as in `./shader?raw`
)


def is_asset(specifier: str) -> bool:
    return bool(_ASSET.search(specifier))


def split_suffix(path: str) -> tuple[str, str]:
    """`lib/a.d.ts` is `lib/a` and `.d.ts`."""
    found = _SUFFIX.search(path)
    return (path[: found.start()], found[0]) if found else (path, "")


def stem_of(path: str) -> str:
    return _SUFFIX.sub("", path)


def module_stem_of(path: str) -> str:
    """What names its module. Unlike an import, that leaves out the suffix of a component too."""
    return path.rpartition(".")[0] if is_component(path) else stem_of(path)


def is_component(path: str) -> bool:
    return path.endswith(COMPONENT_SUFFIXES)


def suffix_of(path: str) -> str:
    found = _SUFFIX.search(path)
    return found[0] if found else ""


def is_declaration(path: str) -> bool:
    return suffix_of(path).startswith(".d.")


def language_of(path: str) -> str:
    if is_component(path):
        return path.rpartition(".")[2]
    return "typescript" if path.endswith(TYPESCRIPT) else "javascript"
