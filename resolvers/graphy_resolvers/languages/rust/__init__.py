"""Rust: Cargo packages and their module trees, and how names, methods and traits are found."""

from graphy_resolvers.plugins.language import Language, Platform, Prelude, Remedies
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.packages import Listings, Packages
from graphy_resolvers.plugins.spelling import Quoting, Spelling

LANGUAGE = Language(
    name="rust",
    title="Rust",
    suffixes=(".rs",),
    producer=Lazy("graphy_producers.rust.produce:produce"),
    shapes=Lazy("graphy_producers.rust.style:shapes"),
    semantics=Lazy(f"{__name__}.semantics:SEMANTICS"),
    conventions=Lazy(f"{__name__}.conventions:CONVENTIONS"),
    arity=Lazy(f"{__name__}.arity:ARITY"),
    spelling=Spelling(
        rewrites={"^crate::": ""},
        # A lone `'` begins a lifetime, and `'"'` is a character.
        quoting=Quoting(
            comments=(*Quoting().comments, r"""'\\?"'"""), quotes=('"',), spanning_lines=('"',)
        ),
    ),
    prelude=Prelude(__name__, ".rs"),
    platform=Platform(
        name="rust",
        locator=Lazy(f"{__name__}.locator:Locator"),
        project_files=("Cargo.toml",),
        packages=Packages(
            markers=(".cargo-checksum.json",),
            variables=("CARGO_HOME",),
            listings=Listings(
                Lazy(f"{__name__}.inventory:INVENTORY"),
                manifests=("Cargo.toml",),
                locks=("Cargo.lock",),
            ),
        ),
        remedies=Remedies(not_installed="`cargo fetch` brings the sources for Rust"),
    ),
)
